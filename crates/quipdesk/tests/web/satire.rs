//! Satire and context: what they answer, what they load and how they queue.

use std::{
    fs,
    io::{Read, Write},
    net::{Shutdown, TcpStream},
    sync::mpsc,
    thread,
};

use serde_json::{Value, json};

use crate::{
    scripted::{ARCHIVED, FEED, LINES, Scripted},
    served::{Client, HEADLINE, Served, WORDPLAY, column, quipdesk},
};

const SATIRE: &str = "/api/v1/satire";
const CONTEXT: &str = "/api/v1/context";
const DOWNLOAD: &str = "/api/desk/download";
const PLACES: u64 = 8;

fn seeded(seed: u64) -> Value {
    json!({"text": HEADLINE, "seed": seed})
}

/// Asks for satire on a connection that the test can close.
fn connect(client: &Client, seed: u64) -> TcpStream {
    let (host, body) = (client.origin.trim_start_matches("http://"), seeded(seed).to_string());
    let mut stream = TcpStream::connect(host).unwrap();
    let head = format!("host: {host}\r\nconnection: close\r\ncontent-type: application/json");
    write!(
        stream,
        "POST {SATIRE} HTTP/1.1\r\n{head}\r\ncontent-length: {}\r\n\r\n{body}",
        body.len()
    )
    .unwrap();
    stream
}

/// All that the server says before it hangs up.
fn last_words(mut stream: &TcpStream) -> String {
    let mut words = String::new();
    stream.read_to_string(&mut words).unwrap();
    words
}

#[test]
fn lines_come_labelled_with_their_angles_flags_and_context() {
    let desk = Scripted::start(0);
    let report = desk.client.post(SATIRE, seeded(7)).json();
    let lines = &report["suggestions"];
    assert_eq!(column(lines, "text").join("|").to_lowercase(), LINES.join("|").to_lowercase());
    assert_eq!(column(lines, "style"), ["satire"; 2]);
    assert_eq!(column(lines, "angle"), ["legroom", "baggage"]);
    assert_eq!([&lines[0]["close_to"], &lines[1]["close_to"]], [&Value::Null, &json!(ARCHIVED)]);
    assert_eq!(column(&report["context"], "url"), ["https://news.test/1"]);

    let steered = json!({"text": HEADLINE, "start": "Report:", "max_chars": 36, "case": "upper"});
    let report = desk.client.post(SATIRE, steered).json();
    assert_eq!(column(&report["suggestions"], "text"), ["REPORT: LEGROOM NOW SOLD BY THE INCH"]);
    assert_eq!(desk.steps(), ["load", "seed 7", "seed 0"]);
}

#[test]
fn nothing_is_loaded_for_a_story_that_gets_no_satire() {
    let desk = Scripted::start(0);
    let portuguese = desk.client.post(SATIRE, json!({"text": "Bancos sobem as comissões"}));
    portuguese.assert_refused(422, "--endpoint");
    assert_eq!(portuguese.code(), "needs_endpoint");
    let grim = desk.client.post(SATIRE, json!({"text": "Dozens killed in bus crash"})).json();
    assert!(grim["withheld"].is_string());
    for (mut request, words) in [
        (json!({"method": "sound"}), "wordplay only"),
        (json!({"start": "é".repeat(101)}), "length of start"),
        (json!({"about": vec!["fee"; 21]}), "words in about"),
        (json!({"model": "gpt2"}), "unknown field"),
        (json!({"endpoint": desk.client.origin}), "unknown field"),
        (json!({"index": "news"}), "unknown field"),
    ] {
        request["text"] = HEADLINE.into();
        desk.client.post(SATIRE, request).assert_refused(422, words);
    }
    assert_eq!(desk.steps(), [""; 0]);
}

#[test]
fn a_download_can_be_watched_and_is_tried_again_after_a_failure() {
    let Scripted { client, steps, gate, .. } = &Scripted::start(1);
    let failed = thread::scope(|threads| {
        let held = gate.lock();
        let asking = threads.spawn(|| client.post(SATIRE, seeded(0)));
        assert_eq!(steps.recv().unwrap(), "load");
        assert_eq!(client.get(DOWNLOAD).json(), json!({"model": "script", "done": 3, "total": 10}));
        drop(held);
        asking.join().unwrap()
    });
    failed.assert_refused(503, "the connection closed");
    assert_eq!(client.get(DOWNLOAD).json(), Value::Null);
    client.post(SATIRE, seeded(0)).json();
}

#[test]
fn a_full_queue_stalls_nothing_else_and_writes_for_nobody_who_has_left() {
    let desk = Scripted::start(0);
    let (client, held) = (&desk.client, desk.gate.lock());
    // One loads the model, and one finds no place.
    let streams: Vec<_> = (0..=PLACES).map(|seed| connect(client, seed)).collect();
    assert_eq!(desk.steps.recv().unwrap(), "load");
    let (sender, answers) = mpsc::channel();
    thread::scope(|threads| {
        for stream in &streams {
            threads.spawn(|| sender.send(last_words(stream)));
        }
        let refusal = answers.recv().unwrap();
        let others = [WORDPLAY, CONTEXT].map(|path| client.post(path, seeded(0)).status);
        streams.iter().for_each(|stream| _ = stream.shutdown(Shutdown::Write));
        assert!(
            refusal.starts_with("HTTP/1.1 429") && refusal.contains("retry-after"),
            "{refusal}"
        );
        assert_eq!(others, [200; 2]);
    });
    assert_eq!(answers.try_iter().collect::<String>(), "");
    drop(held);
    client.post(SATIRE, seeded(99)).json();
    assert_eq!(desk.steps(), ["seed 99"]);
}

#[test]
fn context_answers_as_the_command_line_does() {
    let feed = tempfile::NamedTempFile::new().unwrap();
    fs::write(&feed, FEED).unwrap();
    let served = Served::with(|command| command.args(["--no-models", "--feed"]).arg(feed.path()));
    for (mut request, options) in [
        (json!({}), ""),
        (json!({"n": 1, "lang": "en", "max_tokens": 3}), "-n 1 --lang en --max-tokens 3"),
        (
            json!({"min_score": 1, "stochastic": true, "seed": 2}),
            "--min-score 1 --stochastic --seed 2",
        ),
        (json!({"date": "2024-04-25"}), "--date 2024-04-25"),
    ] {
        request["text"] = HEADLINE.into();
        let mut command = quipdesk(served.home.path());
        command
            .args(["context", HEADLINE, "--no-models", "-f", "jsonl", "--feed"])
            .arg(feed.path());
        let printed = command.args(options.split_whitespace()).output().unwrap().stdout;
        let printed: Value = serde_json::from_slice(&printed).unwrap();
        assert_eq!(served.post(CONTEXT, request).json(), printed, "{options}");
    }
    served.post(CONTEXT, json!({"text": HEADLINE, "date": "soon"})).assert_refused(422, "date");
    served.post(CONTEXT, json!({"text": HEADLINE, "online": true})).assert_refused(422, "unknown");
}

#[test]
fn a_missing_source_stops_the_command_and_a_missing_model_only_satire() {
    let served = Served::with(|command| command.args(["--model", "example/absent"]));
    let missing = served.home.path().join("missing");
    for option in ["--index", "--archive"] {
        let refused =
            quipdesk(served.home.path()).args(["serve", "-p", "0", option]).arg(&missing).output();
        assert_eq!(refused.unwrap().status.code(), Some(2), "{option}");
    }
    served.post(SATIRE, seeded(0)).assert_refused(503, "has not been downloaded");
    served.post(WORDPLAY, seeded(0)).json();
}

#[test]
fn the_description_matches_satire_and_context() {
    let desk = Scripted::start(0);
    let [report, context] = [SATIRE, CONTEXT].map(|path| desk.client.post(path, seeded(0)).json());
    assert_eq!(desk.client.described("ContextRequest"), desk.client.accepted(CONTEXT));
    for (schema, value) in [
        ("Suggestion", &report["suggestions"][1]),
        ("Passage", &report["context"][0]),
        ("Context", &context),
        ("Entity", &context["entities"][0]),
        ("Document", &context["documents"][0]),
        ("Part", &context["parts"][0]),
    ] {
        let names: Vec<_> = value.as_object().expect(schema).keys().cloned().collect();
        assert_eq!(desk.client.described(schema), names);
    }
}
