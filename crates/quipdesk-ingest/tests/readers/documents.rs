//! Documents for an index, and the dumps they often come in.

use std::io::Read;

use bzip2::{Compression, read::BzEncoder};
use quipdesk_ingest::{ReadOptions, Source, read_documents};

use crate::{outline, stories};

const DUMP: &str = "<mediawiki><siteinfo><base>https://wiki.example/wiki/Main</base></siteinfo>
<page><title>Pão &amp; queijo</title><ns>0</ns><id>7</id>
<revision><id>1</id><text>An older text.</text></revision>
<revision><id>2</id><timestamp>2020-01-02T03:04:05Z</timestamp>
<text>It is '''food'''.&lt;ref&gt;A cook.&lt;/ref&gt;

It is [[Baking|baked]].</text></revision></page>
<page><title>Bread</title><ns>0</ns><revision><text>#REDIRECT [[Pão]]</text></revision></page>
<page><title>Talk:Pão</title><ns>1</ns><revision><text>I like it.</text></revision></page>
<page><title>Salt</title><ns>0</ns><revision><text>It is salty.</text></revision></page>
</mediawiki>";

#[test]
fn a_dump_yields_the_last_revision_of_each_article() {
    assert_eq!(outline("wiki.xml", DUMP), ["2 Pão & queijo", "10 Salt"]);
    let bread = &stories("wiki.xml", DUMP)[0];
    assert_eq!(bread.body, "It is food.\nIt is baked.");
    assert_eq!((bread.id.as_deref(), bread.date), (Some("7"), None));
    assert_eq!(bread.url.as_deref(), Some("https://wiki.example/wiki/P%C3%A3o_&_queijo"));
}

#[test]
fn a_multistream_bzip2_dump_is_read_to_its_end() {
    let mut packed = Vec::new();
    for stream in DUMP.as_bytes().chunks(200) {
        BzEncoder::new(stream, Compression::fast()).read_to_end(&mut packed).unwrap();
    }
    assert_eq!(outline("wiki.xml.bz2", packed), outline("wiki.xml", DUMP));
}

#[test]
fn a_cut_dump_yields_what_it_has_and_says_so() {
    let cut = DUMP.split("salty").next().unwrap();
    let error = "wiki.xml, line 10: not a valid MediaWiki dump: it is cut short";
    assert_eq!(outline("wiki.xml", cut), ["2 Pão & queijo", error]);
}

#[test]
fn a_document_keeps_its_title_or_its_lack_of_one() {
    let rows = r#"{"title": "Analysis: a film", "paragraphs": ["One.", "Two."]}
        {"text": "Nobody gave this a title."}
        {"title": "Live: rain", "text": "Live: rain"}"#;
    let rows = read_documents(&Source::memory("a.jsonl", rows), &ReadOptions::default()).unwrap();
    let read: Vec<_> = rows.map(|row| row.story.unwrap()).map(|s| [s.headline, s.body]).collect();
    assert_eq!(
        read,
        [["Analysis: a film", "One.\nTwo."], ["", "Nobody gave this a title."], ["Live: rain"; 2]]
    );
}
