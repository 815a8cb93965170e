//! JSON Lines, JSON Feed and NewsAPI.

use jiff::civil::date;
use quipdesk_core::Story;

use crate::{open, outline, refusal, stories};

#[test]
fn rows_may_differ_and_break() {
    let lines = r#"{"headline": "Cats win"}
{"Title": "Dogs win", "id": 2}
{"title": "Cut
{"text": "Hens win\nThey ran."}
[1]"#;
    let expected = [
        "1 Cats win",
        "2 Dogs win",
        "a.jsonl, line 3: not a valid JSON row: EOF while parsing a string",
        "4 Hens win",
        "a.jsonl, line 5: not a valid JSON row: expected an object or a string",
    ];
    assert_eq!(outline("a.jsonl", lines), expected);
    let mut rows = open("a.jsonl", lines);
    assert_eq!(rows.columns(), ["headline", "Title", "id", "text"]);
    assert_eq!(rows.nth(1).unwrap().cells, ["", "Dogs win", "2", ""]);
}

#[test]
fn a_newsapi_response_loses_its_marks_and_withdrawn_items() {
    let response = r#"{"status": "ok", "totalResults": 2, "articles": [
        {"source": {"id": null, "name": "[Removed]"}, "title": "[Removed]"},
        {"source": {"id": null, "name": "Otter Bugle"}, "title": "Fish is dear - Otter Bugle",
         "description": "Prices doubled.", "content": "Traders blame the… [+2219 chars]",
         "url": "https://example.com/fish", "publishedAt": "2024-03-25T10:00:00Z"}]}"#;
    let expected = Story {
        url: Some("https://example.com/fish".into()),
        body: "Prices doubled.\nTraders blame the…".into(),
        date: Some(date(2024, 3, 25)),
        ..Story::new("Fish is dear")
    };
    assert_eq!(stories("saved", response), [expected]);
}

#[test]
fn a_newsapi_error_is_passed_on() {
    let response = r#"{"status": "error", "code": "apiKeyMissing", "message": "No key."}"#;
    assert_eq!(refusal("a", response), "a: the news service answered with an error: No key.");
}

#[test]
fn a_json_feed_gives_its_items() {
    let feed = r#"{"version": "https://jsonfeed.org/version/1.1", "title": "Bugle",
        "items": [{"id": "7", "title": "Fish", "content_html": "<p>One.</p><p>Two.</p>"}]}"#;
    let expected = Story { id: Some("7".into()), body: "One.\nTwo.".into(), ..Story::new("Fish") };
    assert_eq!(stories("feed.json", feed), [expected]);
}

#[test]
fn deep_nesting_is_a_bad_row() {
    let deep = format!(r#"[{{"title": {}{}}}, "Next"]"#, "[".repeat(50_000), "]".repeat(50_000));
    let expected = ["a.json, line 1: not a valid JSON row: recursion limit exceeded", "1 Next"];
    assert_eq!(outline("a.json", deep), expected);
}
