//! `index`, `context` and `dataset`, run as a user would run them.

#![cfg(feature = "context")]

use std::{
    fs,
    io::{ErrorKind, Write},
    net::TcpListener,
    process::{Command, Output, Stdio},
};

use serde_json::{Value, json};
use tempfile::TempDir;

const NASA: &str = "NASA delays Moon landing again";
const DOCUMENTS: &str = r#"{"id": "n1", "title": "Moon landing slips", "date": "2024-03-09", "text": "NASA said that its Moon landing faces a new delay."}
{"title": "NASA", "paragraphs": ["NASA is a space agency.", "Its canteen is large."]}"#;

/// A working folder whose own index holds the [`DOCUMENTS`].
struct Newsroom(TempDir);

impl Newsroom {
    fn new() -> Self {
        let room = Self(TempDir::new().unwrap());
        room.save("documents.jsonl", DOCUMENTS);
        assert!(room.succeed("index add documents.jsonl").contains("(1 news, 1 reference)"));
        room
    }

    fn save(&self, name: &str, contents: &str) {
        fs::write(self.0.path().join(name), contents).unwrap();
    }

    /// The word `STORY` stands for the [`NASA`] headline.
    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_quipdesk"));
        command.args(line.split(' ').map(|word| word.replace("STORY", NASA)));
        command.current_dir(&self.0).env("QUIPDESK_HOME", "home").env_remove("NEWSAPI_KEY");
        command
    }

    /// The exit status, the output and the messages.
    fn run(&self, line: &str) -> (Option<i32>, String, String) {
        let Output { status, stdout, stderr } = self.command(line).output().unwrap();
        (status.code(), String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap())
    }

    #[track_caller]
    fn succeed(&self, line: &str) -> String {
        let (status, output, messages) = self.run(line);
        assert_eq!(status, Some(0), "{line}: {messages}");
        output
    }

    fn save_satire(&self, count: usize) {
        let article = |n| {
            let lede = "NASA has delayed its Moon landing again, sources said on Monday.";
            format!("Zorp{n} Blames Quux{n} For Moon Delay,\"{lede}\",2024-03-10\n")
        };
        let rest = "Man Enjoys Soup,A man enjoyed a bowl of soup.,2024-03-10\nNo Lede Here,,\n";
        let rows: String = (0..count).map(article).collect();
        self.save("satire.csv", &format!("headline,lede,date\n{rows}{rest}"));
    }
}

#[test]
fn context_shows_entities_documents_and_where_each_part_came_from() {
    let room = Newsroom::new();
    let output = room.succeed("context STORY --no-models --date 2024-03-10 -n 1 --format jsonl");
    let report: Value = serde_json::from_str(&output).unwrap();
    let nasa = json!({"text": "NASA", "kind": "name", "field": "headline", "start": 0, "end": 4});
    assert_eq!(report["entities"][0], nasa);
    let [document] = &report["documents"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_eq!(
        [&document["id"], &document["source"], &document["date"]],
        ["n1", "index", "2024-03-09"]
    );
    let start = report["parts"][1]["start"].as_u64().unwrap() as usize;
    assert_eq!(&report["synthetic"].as_str().unwrap()[start..], "NASA is a space agency.");

    let later = room.succeed("context STORY --no-models --date 2024-06-01");
    assert!(later.contains("NASA is a space agency. [1]") && !later.contains("slips"), "{later}");
}

#[test]
fn adding_reports_repeats_and_bad_rows_and_keeps_the_rest() {
    let room = Newsroom::new();
    room.save("more.jsonl", &format!("{DOCUMENTS}\n{{oops\n{{\"text\": \"Undated.\"}}"));
    let (status, output, messages) = room.run("index add more.jsonl");
    assert_eq!(status, Some(1));
    assert_eq!(
        output,
        "added 1 documents (0 news, 1 reference), replaced 0, already there 2, failed 1\n"
    );
    assert!(messages.contains("more.jsonl, line 3"), "{messages}");
    assert!(
        room.succeed("index add documents.jsonl --kind news --index other").contains("(2 news")
    );
}

#[test]
fn a_kill_midway_leaves_the_index_as_it_was() {
    let room = Newsroom::new();
    let before = room.succeed("index info");
    let rows: String = (0..60_000)
        .map(|n| format!("{{\"text\": \"Row number {n} of a very long file of rows.\"}}\n"))
        .collect();
    let mut adding = room.command("index add -").stdin(Stdio::piped()).spawn().unwrap();
    // A pipe holds little, so this returns only once most rows have been taken.
    adding.stdin.as_mut().unwrap().write_all(rows.as_bytes()).unwrap();
    adding.kill().unwrap();
    adding.wait().unwrap();
    assert_eq!(room.succeed("index info"), before);
    room.save("rows.jsonl", &rows);
    assert!(room.succeed("index add rows.jsonl").starts_with("added 60000 "));
}

#[test]
fn nothing_is_asked_without_online() {
    let room = Newsroom::new();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let line = format!("context STORY --no-models --wikipedia-url {url} --newsapi-url {url}");
    assert!(room.command(&line).env("NEWSAPI_KEY", "k").output().unwrap().status.success());
    let (status, _, messages) = room.run(&format!("{line} --feed {url}"));
    assert!(status == Some(2) && messages.contains("needs --online"), "{messages}");
    listener.set_nonblocking(true).unwrap();
    assert_eq!(listener.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
}

#[test]
fn wrong_calls_say_what_is_wrong() {
    let room = Newsroom::new();
    room.save_satire(1);
    room.save("headlines.txt", "Only A Headline");
    let calls = [
        ("context STORY --index nowhere", "no index here"),
        ("context STORY --date 01/02/2024", "expected a date"),
        ("context STORY --online --wikipedia-url ftp://localhost", "not an http"),
        ("index add missing.csv", "missing.csv: no such file"),
        ("dataset --input headlines.txt", "no row has a headline and a lede"),
        ("dataset --input satire.csv --output satire.csv", "refusing to overwrite"),
    ];
    for (line, cause) in calls {
        let (status, _, messages) = room.run(line);
        assert!(status == Some(2) && messages.contains(cause), "{line}: {messages}");
    }
}

#[test]
fn a_data_set_is_split_by_its_seed_and_has_no_empty_context() {
    let room = Newsroom::new();
    room.save_satire(20);
    let build =
        |options| room.succeed(&format!("dataset --input satire.csv --no-models {options}"));
    let output = build("--seed 1");
    let pairs: Vec<Value> =
        output.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!((pairs.len(), pairs.iter().filter(|pair| pair["split"] == "test").count()), (20, 3));
    assert!(pairs.iter().all(|pair| pair["context"].as_str().unwrap().starts_with("NASA said")));
    assert_eq!(output, build("--seed 1"));
    assert_ne!(output, build("--seed 2"));
    assert_eq!(build("--keep-empty").lines().count(), 21);
}

#[test]
fn a_data_set_resumes_with_the_articles_that_are_not_done() {
    let room = Newsroom::new();
    room.save_satire(3);
    let done = fs::read_to_string(room.0.path().join("satire.csv")).unwrap();
    room.save("satire.csv", &format!("{done}Xqzv Wkjp,Zzxq vvkj qqpw.,\n"));
    let line = "dataset --input satire.csv --no-models";
    let (first, second) = (room.run(line), room.run(line));
    assert_eq!((first.0, first.1.lines().count()), (Some(1), 3));
    assert!(second.2.contains("4 of 5 articles are done"), "{}", second.2);
    assert_eq!(first.1, second.1);
}
