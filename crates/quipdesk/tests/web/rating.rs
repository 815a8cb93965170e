//! What a rater's link opens, and what it does not.

use std::fs;

use serde_json::json;

use crate::served::{Answer, JSON, Served, WORDPLAY, quipdesk};

const TURN: &str = "/api/rater/turn";
const TOKEN: &str = "the-desks-own-long-token";

/// Runs `quipdesk survey` beside a server.
fn survey(desk: &Served, call: &str) -> String {
    let mut command = quipdesk(desk.home.path());
    let output = command.current_dir(desk.home.path()).arg("survey").args(call.split(' '));
    let output = output.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Makes a survey of one line, and returns its rater's key.
fn create(desk: &Served, name: &str, line: &str) -> String {
    let lines = format!("story,system,line\nFees rise,secret-system,{line}");
    fs::write(desk.home.path().join("lines.csv"), lines).unwrap();
    survey(desk, &format!("create {name} lines.csv --form retrieval --raters 2"));
    key(&survey(desk, &format!("links {name} ana")))
}

fn key(link: &str) -> String {
    link.split(['#', '\t']).nth(2).unwrap().into()
}

fn ask(desk: &Served, key: &str, path: &str, body: &str) -> Answer {
    let method = if body.is_empty() { "GET" } else { "POST" };
    desk.send(method, path, &[JSON, ("authorization", &format!("Bearer {key}"))], body)
}

#[test]
fn a_link_opens_its_survey_and_nothing_else() {
    let desk = Served::with(|command| command.env("QUIPDESK_TOKEN", TOKEN));
    let (one, two) = (create(&desk, "secret-one", "One"), create(&desk, "secret-two", "Two"));
    for (key, line) in [(&one, "One"), (&two, "Two")] {
        let turn = ask(&desk, key, TURN, "");
        assert_eq!(turn.json()["item"]["line"], line);
        assert!(!turn.text.contains("secret"), "{}", turn.text);
    }
    ask(&desk, &one, "/api/desk/stars", "").assert_refused(401, "token");
    ask(&desk, &one, WORDPLAY, r#"{"text": "Fees rise"}"#).assert_refused(401, "token");

    let renewed = key(&survey(&desk, "links secret-one ana --renew"));
    for key in ["", TOKEN, &one] {
        ask(&desk, key, TURN, "").assert_refused(404, "opens no survey");
    }
    assert_eq!(ask(&desk, &renewed, TURN, "").json()["left"], 1);
}

#[test]
fn answers_are_checked_survive_a_kill_and_reach_no_other_rater() {
    let desk = Served::start();
    let ana = create(&desk, "trial", "One");
    let [rui, eva] = ["rui", "eva"].map(|name| key(&survey(&desk, &format!("links trial {name}"))));
    let answer = |item: u32, answers: &[u8]| json!({"item": item, "answers": answers}).to_string();
    ask(&desk, &ana, TURN, &answer(1, &[2])).assert_refused(422, "should be 0 to 1");
    ask(&desk, &ana, TURN, &answer(1, &[1, 1])).assert_refused(422, "expected 1");
    ask(&desk, &ana, TURN, &answer(2, &[1])).assert_refused(422, "no item 2");

    let before = ask(&desk, &rui, TURN, "").json();
    assert_eq!(ask(&desk, &ana, TURN, &answer(1, &[1])).json()["done"], 1);
    let desk = desk.killed_and_restarted();
    assert_eq!(ask(&desk, &ana, TURN, "").json()["done"], 1);
    assert_eq!(ask(&desk, &rui, TURN, "").json(), before);
    ask(&desk, &eva, TURN, &answer(1, &[1])).assert_refused(409, "others have rated");
}
