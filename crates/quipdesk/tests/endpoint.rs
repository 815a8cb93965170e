//! `satire --endpoint`, against a mock and, through `.ci/endpoint`, against llama.cpp.

#![cfg(feature = "satire")]

#[path = "bot/mock/wire.rs"]
#[allow(dead_code, reason = "the bot's tests use the rest")]
mod wire;

use std::{
    collections::BTreeSet,
    net::TcpListener,
    process::{Command, Output},
    sync::{Arc, Mutex},
    thread,
    time::Duration,
};

use serde_json::{Value, json};
use tempfile::TempDir;
use wire::{Request, Response};

const STORY: &str = "Council closes library to save money";
const GOOD: &str = "Library fined for returning books late";
const KEY: &str = "sk-hunter2";

fn require(holds: bool, fault: &'static str) -> Result<(), &'static str> {
    holds.then_some(()).ok_or(fault)
}

/// A chat server that keeps the requests for completions that it answers.
struct Mock {
    url: String,
    asked: Arc<Mutex<Vec<Request>>>,
}

impl Mock {
    /// `answer` is told how many requests came before. Without `models` there is no list.
    fn new(
        models: &'static [&str],
        answer: impl Fn(usize, &Value) -> Response + Send + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mock = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            asked: Arc::default(),
        };
        let asked = Arc::clone(&mock.asked);
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let Some(request) = Request::read(&stream) else { continue };
                let response = match request.path.as_str() {
                    "/v1/models" if !models.is_empty() => {
                        let data: Value = models.iter().map(|id| json!({"id": id})).collect();
                        Response::json(200, json!({"data": data}))
                    }
                    "/v1/chat/completions" => {
                        let mut asked = asked.lock().unwrap();
                        let response = answer(asked.len(), &request.json().unwrap());
                        asked.push(request);
                        response
                    }
                    _ => Response::empty(404),
                };
                response.write(&stream);
            }
        });
        mock
    }

    fn saying(content: &'static str) -> Self {
        Self::new(&["only"], move |_, _| says(content))
    }

    fn bodies(&self) -> Vec<Value> {
        self.asked.lock().unwrap().iter().map(|request| request.json().unwrap()).collect()
    }

    fn run(&self, options: &[&str]) -> Run {
        satire(&self.url, KEY, &[&[STORY, "--plain-judge"], options].concat())
    }
}

fn choice(message: Value, finish: &str) -> Response {
    Response::json(200, json!({"choices": [{"message": message, "finish_reason": finish}]}))
}

fn says(content: &str) -> Response {
    choice(json!({"content": content}), "stop")
}

fn complains(status: u16, message: &str) -> Response {
    Response::json(status, json!({"error": {"message": message}}))
}

#[derive(Debug)]
struct Run {
    status: Option<i32>,
    lines: Vec<String>,
    messages: String,
}

impl Run {
    #[track_caller]
    fn failed(&self, status: i32, message: &str) {
        assert!(
            self.status == Some(status) && self.messages.contains(message),
            "{message}: {self:?}"
        );
    }
}

/// Runs the command where no model can be had, and checks that the [`KEY`] is never printed.
fn satire(endpoint: &str, key: &str, options: &[&str]) -> Run {
    let home = TempDir::new().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_quipdesk"));
    command
        .args(["satire", "--endpoint", endpoint, "--format=jsonl", "--case=sentence"])
        .args(options);
    command.env("QUIPDESK_API_KEY", key).env("HF_HUB_OFFLINE", "1");
    command.env("QUIPDESK_HOME", home.path()).env("HF_HUB_CACHE", home.path());
    let Output { status, stdout, stderr } = command.output().unwrap();
    let [output, messages] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(!output.contains(KEY) && !messages.contains(KEY), "{output}{messages}");
    let report: Value = serde_json::from_str(&output).unwrap_or_default();
    let lines = report["suggestions"].as_array().into_iter().flatten();
    let lines = lines.map(|line| line["text"].as_str().unwrap().into()).collect();
    Run { status: status.code(), lines, messages }
}

#[test]
fn a_servers_lines_pass_the_same_sieve_and_screen() {
    let mock = Mock::saying(
        "<think>1. Library told to think about shelves</think>Here you go:\n\
         1. Obama offers library his spare bookshelf\n\
         2. **\"Library fined for returning books late.\"**\n\
         3. Council admits it never read this shit anyway\n\
         4. Council saves money by closing the library again\n\
         5. Once-in-a-lifetime comet to be enjoyed by top side of clouds",
    );
    assert_eq!(mock.run(&[]).lines, [GOOD]);
    assert_eq!(mock.asked.lock().unwrap()[0].bearer(), KEY);
    assert!(mock.bodies().iter().all(|body| body["model"] == "only" && body.get("n").is_none()));
    mock.run(&["--start", "Area man"]).failed(1, "no headline of the kind asked for");
}

#[test]
fn each_request_has_its_own_seed_and_a_second_run_repeats_them() {
    let mock = Mock::saying(GOOD);
    for seed in ["1", "1", "2"] {
        mock.run(&["--seed", seed, "--drafts", "16"]);
    }
    let bodies = mock.bodies();
    assert_eq!((bodies.len(), &bodies[..2]), (6, &bodies[2..4]));
    let seeds: BTreeSet<_> = bodies.iter().map(|body| body["seed"].as_i64().unwrap()).collect();
    assert_eq!(seeds.len(), 4);
}

#[test]
fn portuguese_is_asked_for_by_region_and_needs_no_download() {
    let line = "Padaria passa a vender fatias em doze prestações";
    let (mock, story) = (Mock::saying(line), "Preço do pão volta a subir em janeiro");
    for (options, dialect) in [
        (&[story, "--summarize"][..], "in Portuguese"),
        (&[story, "--lang=pt-PT"], "in European Portuguese"),
        (&[story, "--lang=pt-BR"], "in Brazilian Portuguese"),
    ] {
        assert_eq!(satire(&mock.url, "", options).lines, [line]);
        assert!(mock.bodies().pop().unwrap().to_string().contains(dialect));
    }
    assert_eq!(mock.asked.lock().unwrap()[0].header("authorization"), "");
    assert_eq!(satire(&mock.url, "", &[STORY]).status, Some(2), "English needs the judge's model");
}

#[test]
fn a_withheld_story_is_not_sent() {
    let mock = Mock::saying(GOOD);
    let run = satire(&mock.url, "", &["Three children killed in house fire", "--plain-judge"]);
    assert_eq!((run.status, mock.bodies().len()), (Some(0), 0));
}

#[test]
fn the_model_is_named_or_the_choice_is_explained() {
    let mock = Mock::new(&["large", "small"], |_, body| match body["model"].as_str() {
        Some("small:latest") => says(GOOD),
        _ => complains(404, "model 'tiny' not found"),
    });
    mock.run(&[]).failed(2, "name one with --model: large, small");
    mock.run(&["--model=tiny"]).failed(1, "no model named tiny; it has: large, small");
    assert_eq!(mock.run(&["--model=small:latest"]).lines, [GOOD]);

    let unlisted = Mock::new(&[], |_, _| says(GOOD));
    assert_eq!(unlisted.run(&[]).lines, [GOOD]);
    assert!(unlisted.bodies()[0].get("model").is_none());
}

#[test]
fn a_setting_that_the_server_refuses_is_not_sent_again() {
    let mock = Mock::new(&["only"], |_, body| {
        let refused =
            ["seed", "chat_template_kwargs"].into_iter().find(|it| body.get(it).is_some());
        refused.map_or_else(
            || says(GOOD),
            |name| complains(400, &format!("Unknown parameter: '{name}'")),
        )
    });
    assert_eq!(mock.run(&["--drafts=24"]).lines, [GOOD]);
    assert_eq!(mock.bodies().len(), 2 + 3);
}

#[test]
fn a_busy_server_is_asked_again_but_not_for_ever() {
    let busy = |status, wait| complains(status, "Slow down").with("retry-after", wait);
    let recovers = Mock::new(&["only"], move |before, _| match before {
        0 => complains(503, "Loading model"),
        1 => busy(429, 0),
        _ => says(GOOD),
    });
    assert_eq!(recovers.run(&[]).lines, [GOOD]);
    for (wait, attempts) in [(0, 5), (3600, 1)] {
        let mock = Mock::new(&["only"], move |_, _| busy(429, wait));
        mock.run(&[]).failed(1, "try again later: Slow down");
        assert_eq!(mock.bodies().len(), attempts);
    }
}

#[test]
fn a_cut_line_and_one_empty_answer_lose_nothing_else() {
    let content = format!("1. {GOOD}\n2. Council promises readers a brand new");
    let mock = Mock::new(&["only"], move |before, _| match before {
        0 => says(""),
        _ => choice(json!({"content": [{"type": "text", "text": content}]}), "length"),
    });
    assert_eq!(mock.run(&[]).lines, [GOOD]);
}

#[test]
fn each_failure_is_explained() {
    type Answer = fn() -> Response;
    let cases: [(Answer, &str); 14] = [
        (|| says(" "), "answer was empty"),
        (|| says("<think>Let me see"), "only thought"),
        (|| choice(json!({"content": "", "reasoning": "Hm"}), "length"), "only thought"),
        (|| choice(json!({"content": null, "reasoning_content": "Hm"}), "stop"), "only thought"),
        (|| choice(json!({"content": "1. Library fined for"}), "length"), "cut off"),
        (|| choice(json!({"content": null}), "content_filter"), "declined"),
        (|| says("I can't help with that."), "it said: I can't help with that."),
        (|| complains(401, "Incorrect key"), "refused the key in QUIPDESK_API_KEY"),
        (|| complains(501, &format!("\x1b[2JNo {KEY} here")), "answered 501: No *** here"),
        (|| complains(200, "Out of credit"), "chat completion: Out of credit"),
        (|| Response { body: "<html>".into(), ..Response::empty(200) }, "chat completion: <html>"),
        (
            || Response::json(400, json!({"error": {"type": "exceed_context_size_error"}})),
            "does not fit",
        ),
        (|| Response::empty(502), "answered 502"),
        (|| says(&"ha ".repeat(2 << 20)), "larger than 4 MiB"),
    ];
    for (answer, message) in cases {
        Mock::new(&["only"], move |_, _| answer()).run(&[]).failed(1, message);
    }
}

#[test]
fn a_silent_server_is_given_up_on() {
    let mock = Mock::new(&["only"], |_, _| {
        thread::sleep(Duration::from_secs(600));
        says(GOOD)
    });
    mock.run(&["--endpoint-timeout=1"]).failed(1, "more than 1 s");
}

#[test]
fn a_server_that_hangs_up_is_reported_before_any_download() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || listener.incoming().for_each(drop));
    satire(&url, KEY, &[STORY]).failed(2, &format!("cannot reach the chat server at {url}/v1"));
}

#[test]
fn a_redirect_carries_neither_the_key_nor_the_story() {
    let elsewhere = Mock::saying(GOOD);
    let target = format!("{}/v1/chat/completions", elsewhere.url);
    let mock = Mock::new(&["only"], move |_, _| Response::empty(307).with("location", &target));
    mock.run(&[]).failed(1, &format!("not followed; if you trust it, use {}", elsewhere.url));
    assert!(elsewhere.bodies().is_empty());
}

#[test]
#[ignore = "needs the server that .ci/endpoint starts"]
fn llama_cpp_writes_lines_and_its_errors_are_understood() {
    let url = std::env::var("QUIPDESK_TEST_ENDPOINT").unwrap();
    let run = |key, option: &str| satire(&url, key, &[STORY, "--plain-judge", option]);
    let written = run(KEY, "--drafts=24");
    println!("{written:#?}");
    assert!(written.status == Some(0) && !written.lines.is_empty());
    assert!(
        written
            .lines
            .iter()
            .all(|line| line.starts_with(char::is_alphabetic) && !line.contains('*'))
    );
    run("", "--seed=0").failed(1, "wants a key");
    run("wrong", "--seed=0").failed(1, "refused the key");
    run(KEY, &format!("--avoid={}", "shelf,".repeat(2000))).failed(1, "does not fit");
}
