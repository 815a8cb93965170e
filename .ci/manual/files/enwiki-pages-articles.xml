<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.10/" version="0.10">
  <page>
    <title>NASA</title>
    <ns>0</ns>
    <id>1</id>
    <revision><text>'''NASA''' is the space agency of the United States. It plans another [[Moon]] landing.</text></revision>
  </page>
</mediawiki>
