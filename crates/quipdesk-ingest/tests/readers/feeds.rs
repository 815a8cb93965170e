//! RSS, Atom and article pages.

use jiff::civil::date;
use quipdesk_core::Story;

use crate::{outline, refusal, stories};

const RSS: &str = r#"<?xml version="1.0" encoding="ISO-8859-1"?>
<rss><channel><title>Gazeta da Lontra</title>
<item><title>&lt;b&gt;Pão&lt;/b&gt; &amp;amp; queijo sobem - Gazeta da Lontra</title>
<link>https://example.com/pao</link><pubDate>Ter, 24 Set 2024 23:42:40 -0300</pubDate>
<description><![CDATA[<img src="a.jpg"><p>Preços já não são o que eram.</p>]]></description></item>
<item><title>Sem data</title><guid isPermaLink="false">n2</guid><pubDate>ontem</pubDate></item>
</channel></rss>"#;

#[test]
fn rss_keeps_its_accents_whatever_it_declares() {
    let bread = Story {
        url: Some("https://example.com/pao".into()),
        body: "Preços já não são o que eram.".into(),
        date: Some(date(2024, 9, 24)),
        ..Story::new("Pão & queijo sobem")
    };
    let expected = [bread, Story { id: Some("n2".into()), ..Story::new("Sem data") }];
    assert_eq!(stories("feed", RSS), expected);
    assert_eq!(stories("feed", encoding_rs::WINDOWS_1252.encode(RSS).0), expected);
    assert_eq!(outline("feed", RSS), ["3 Pão & queijo sobem", "6 Sem data"]);
}

#[test]
fn atom_links_to_the_article_not_its_comments() {
    let atom = r#"<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>a1</id>
        <title type="html">Otters &lt;em&gt;win&lt;/em&gt;</title><updated>2024-03-25T10:00:00Z</updated>
        <link rel="replies" href="https://example.com/c"/><link href="https://example.com/a"/>
        </entry></feed>"#;
    let expected = Story {
        id: Some("a1".into()),
        url: Some("https://example.com/a".into()),
        date: Some(date(2024, 3, 25)),
        ..Story::new("Otters win")
    };
    assert_eq!(stories("feed", atom), [expected]);
}

#[test]
fn a_cut_or_endless_feed_is_refused() {
    let cut = &RSS[..RSS.rfind("<item>").unwrap()];
    assert!(refusal("a", cut).starts_with("a: not a valid feed"));
    let endless = format!("<rss><channel>{}</channel></rss>", "<item/>".repeat(60_000));
    assert_eq!(refusal("a", endless), "a: the feed has more than 50000 items");
}

#[test]
fn a_page_gives_its_article_without_menus_or_adverts() {
    let [story] = &stories("saved", include_str!("fixtures/article.html"))[..] else { panic!() };
    assert_eq!(story.headline, "Otters take over the town marina");
    assert_eq!(story.date, Some(date(2024, 3, 25)));
    let openings: Vec<_> = story.body.lines().map(|paragraph| &paragraph[..9]).collect();
    assert_eq!(openings, ["A family ", "Owners ha", "The café", "A spokesm"]);
}
