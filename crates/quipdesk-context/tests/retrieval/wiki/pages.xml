<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.10/" version="0.10">
  <page>
    <title>National Aeronautics and Space Administration</title>
    <ns>0</ns>
    <revision>
      <timestamp>2024-03-01T00:00:00Z</timestamp>
      <contributor><ip>127.0.0.1</ip></contributor>
      <text xml:space="preserve">The '''National Aeronautics and Space Administration''' (NASA) is the space agency of the United States.

== Plans ==
Its next [[Moon]] landing has been delayed several times.

== See also ==
* Rockets</text>
    </revision>
  </page>
  <page>
    <title>NASA</title>
    <ns>0</ns>
    <revision>
      <timestamp>2024-03-01T00:00:00Z</timestamp>
      <contributor><ip>127.0.0.1</ip></contributor>
      <text xml:space="preserve">#REDIRECT [[National Aeronautics and Space Administration]]</text>
    </revision>
  </page>
  <page>
    <title>Mercury</title>
    <ns>0</ns>
    <revision>
      <timestamp>2024-03-01T00:00:00Z</timestamp>
      <contributor><ip>127.0.0.1</ip></contributor>
      <text xml:space="preserve">'''Mercury''' has several meanings.
* [[Mercury (planet)]]
* [[Freddie Mercury]]
* [[Mercury (unwritten)]]
&lt;disambiguation/&gt;</text>
    </revision>
  </page>
  <page>
    <title>Mercury (planet)</title>
    <ns>0</ns>
    <revision>
      <timestamp>2024-03-01T00:00:00Z</timestamp>
      <contributor><ip>127.0.0.1</ip></contributor>
      <text xml:space="preserve">'''Mercury''' is the planet nearest the Sun. Few space probes have reached it.</text>
    </revision>
  </page>
  <page>
    <title>Freddie Mercury</title>
    <ns>0</ns>
    <revision>
      <timestamp>2024-03-01T00:00:00Z</timestamp>
      <contributor><ip>127.0.0.1</ip></contributor>
      <text xml:space="preserve">'''Freddie Mercury''', born Farrokh Bulsara, was the singer of the rock band Queen.</text>
    </revision>
  </page>
  <page>
    <title>São João &amp; Cª</title>
    <ns>0</ns>
    <revision>
      <timestamp>2024-03-01T00:00:00Z</timestamp>
      <contributor><ip>127.0.0.1</ip></contributor>
      <text xml:space="preserve">'''São João &amp; Cª''' is an invented bakery.</text>
    </revision>
  </page>
</mediawiki>
