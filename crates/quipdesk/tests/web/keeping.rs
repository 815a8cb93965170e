//! Starred lines and the desk's own expressions.

use quipdesk::{ingest::Source, read_expressions};
use serde_json::json;

use crate::served::{HEADLINE, Served, WORDPLAY, column};

const STARS: &str = "/api/desk/stars";
const EXPRESSIONS: &str = "/api/desk/expressions";

#[test]
fn stars_survive_a_kill_and_export_as_inert_csv() {
    let served = Served::start();
    for line in ["Pão, pão", "=Fee for all", "Pão, pão"] {
        served.post(STARS, json!({"line": line, "headline": HEADLINE})).json();
    }
    let served = served.killed_and_restarted();
    let stars = served.get(STARS).json();
    assert_eq!(column(&stars, "line"), ["=Fee for all", "Pão, pão"]);

    let export = served.get("/api/desk/stars.csv").text;
    let rows = csv::Reader::from_reader(export.as_bytes()).into_records();
    let lines: Vec<_> = rows.map(|row| row.unwrap()[0].to_owned()).collect();
    assert_eq!(lines, ["'=Fee for all", "Pão, pão"]);

    let left = served.send("DELETE", &format!("{STARS}/{}", stars[0]["id"]), &[], "").json();
    assert_eq!(column(&left, "line"), ["Pão, pão"]);
}

#[test]
fn satire_stays_labelled_when_it_is_starred_and_exported() {
    let served = Served::start();
    let star = json!({"line": "Legroom Sold Separately", "style": "satire", "headline": HEADLINE});
    assert_eq!(column(&served.post(STARS, star).json(), "style"), ["satire"]);
    assert!(served.get("/api/desk/stars.csv").text.contains("Legroom Sold Separately,satire,"));
}

#[test]
fn empty_entries_are_refused() {
    let served = Served::start();
    served.post(STARS, json!({"line": " ", "headline": HEADLINE})).assert_refused(422, "a line");
    served.post(EXPRESSIONS, json!({"text": "?!"})).assert_refused(422, "an expression");
}

#[test]
fn an_own_expression_is_used_until_it_is_removed() {
    let own = "Legroom, baggage and airlines wait for nobody";
    let is_offered = |served: &Served| {
        let report = served.post(WORDPLAY, json!({"text": HEADLINE, "method": "jaccard"})).json();
        column(&report["suggestions"], "source").contains(&own)
    };
    let served = Served::start();
    assert!(!is_offered(&served));
    let id = served.post(EXPRESSIONS, json!({"text": own})).json()[0]["id"].clone();
    assert!(is_offered(&served));

    let served = served.killed_and_restarted();
    assert!(is_offered(&served));
    let export = Source::memory("own.csv", served.get("/api/desk/expressions.csv").text);
    assert_eq!(read_expressions(&export).unwrap()[0].text, own);

    served.send("DELETE", &format!("{EXPRESSIONS}/{id}"), &[], "").json();
    assert!(!is_offered(&served));
}
