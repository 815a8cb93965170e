//! Who gets in.

use serde_json::json;
use tempfile::TempDir;

use crate::served::{HEADLINE, JSON, Served, WORDPLAY, quipdesk};

const TOKEN: &str = "a-token-for-these-tests";

#[test]
fn it_listens_on_loopback_and_shares_only_with_a_token() {
    assert!(Served::start().origin.starts_with("http://127.0.0.1:"));
    let home = TempDir::new().unwrap();
    for sharing in [["--host", "0.0.0.0"], ["--name", "desk.test"]] {
        let output = quipdesk(home.path()).arg("serve").args(sharing).output().unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains("QUIPDESK_TOKEN"));
    }
}

#[test]
fn a_token_guards_everything_but_the_empty_page() {
    let served = Served::with(|command| command.env("QUIPDESK_TOKEN", TOKEN));
    assert_eq!(served.get("/").status, 200);
    served.post(WORDPLAY, json!({"text": HEADLINE})).assert_refused(401, "token");
    served.post("/api/desk/stories", json!({})).assert_refused(401, "token");
    for list in ["stars", "stars.csv", "expressions", "expressions.csv"] {
        let path = format!("/api/desk/{list}");
        let with = |token: &str| {
            served.send("GET", &path, &[("authorization", &format!("Bearer {token}"))], "")
        };
        served.get(&path).assert_refused(401, "token");
        with(&TOKEN[1..]).assert_refused(401, "token");
        assert_eq!(with(TOKEN).status, 200);
    }
    #[cfg(feature = "bot")]
    served.get("/api/desk/outbox").assert_refused(401, "token");
}

#[test]
fn it_answers_only_to_its_own_names() {
    let served =
        Served::with(|command| command.env("QUIPDESK_TOKEN", TOKEN).args(["--name", "desk.test"]));
    let under = |host| served.send("GET", "/", &[("host", host)], "");
    for host in ["localhost:8642", "127.0.0.1", "[::1]:80", "Desk.test"] {
        assert_eq!(under(host).status, 200, "{host}");
    }
    for host in ["other.test", "localhost.other.test", "127.0.0.1.other.test"] {
        under(host).assert_refused(403, "--name");
    }
}

#[test]
fn other_sites_are_turned_away() {
    let (served, body) = (Served::start(), json!({"text": HEADLINE}).to_string());
    let from = |origin| served.send("POST", WORDPLAY, &[JSON, ("origin", origin)], &body);
    assert_eq!(from(&served.origin).status, 200);
    for origin in ["https://other.test", "http://127.0.0.1:1", "null"] {
        from(origin).assert_refused(403, "other sites");
    }
    let policy = &served.get("/").headers["content-security-policy"];
    assert!(policy.to_str().unwrap().contains("frame-ancestors 'none'"));
}
