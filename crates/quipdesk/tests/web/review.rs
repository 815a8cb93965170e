//! Reviewing the lines of a real bot.

use serde_json::{Value, json};

use crate::{
    served::{Answer, Served, column, quipdesk},
    site::Site,
};

const OUTBOX: &str = "/api/desk/outbox";

/// A desk beside a bot that has chosen two lines.
fn with_waiting_lines() -> Served {
    let (served, site) = (Served::start(), Site::start());
    let (config, server) = (served.home.path().join("bot.toml"), site.url(""));
    let settings = format!(
        "feeds = [{{ url = '{server}/feed' }}]
        accounts = [{{ service = 'mastodon', server = '{server}', token_env = 'TOKEN' }}]
        post = {{ min_score = 0, min_gap_minutes = 0 }}"
    );
    std::fs::write(&config, settings).unwrap();
    // The first pass only marks the backlog as seen.
    for _ in 0..3 {
        let mut bot = quipdesk(served.home.path());
        let pass = bot.args(["bot", "--once", "--config"]).arg(&config).env("TOKEN", "t").output();
        assert!(pass.as_ref().unwrap().status.success(), "{pass:?}");
    }
    served
}

fn review(served: &Served, post: u32, decision: Value) -> Answer {
    served.post(&format!("{OUTBOX}/{post}"), decision)
}

#[test]
fn lines_are_edited_approved_and_rejected() {
    let served = with_waiting_lines();
    assert_eq!(column(&served.get(OUTBOX).json()["posts"], "state"), ["waiting"; 2]);
    let edited = review(&served, 1, json!({"action": "edit", "line": "Scot fee"})).json();
    assert_eq!(column(&edited["posts"], "state"), ["waiting"; 2]);
    review(&served, 1, json!({"action": "approve", "line": "Scot fee"})).json();
    let queue = review(&served, 2, json!({"action": "reject"})).json();
    assert_eq!(column(&queue["posts"], "state"), ["approved"]);
    assert_eq!(column(&queue["posts"], "line"), ["Scot fee"]);
}

#[test]
fn a_decision_on_an_outdated_view_is_refused() {
    let served = with_waiting_lines();
    let seen = &served.get(OUTBOX).json()["posts"][0]["line"];
    review(&served, 1, json!({"action": "edit", "line": "Something else"})).json();
    review(&served, 1, json!({"action": "approve", "line": seen})).assert_refused(409, "edited");
    review(&served, 1, json!({"action": "edit", "line": ""})).assert_refused(422, "characters");
    review(&served, 1, json!({"action": "reject"})).json();
    review(&served, 1, json!({"action": "reject"})).assert_refused(409, "already rejected");
    review(&served, 9, json!({"action": "reject"})).assert_refused(404, "no post 9");
}

#[test]
fn looking_makes_no_outbox() {
    let served = Served::start();
    served.get(OUTBOX).assert_refused(404, "no bot");
    assert!(!served.home.path().join("bot").exists());
}
