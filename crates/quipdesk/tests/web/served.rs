//! A running `quipdesk serve`, and a client for it.

use std::{
    io::{BufRead, BufReader},
    ops::Deref,
    path::Path,
    process::{Child, Command, Stdio},
};

use quipdesk::ingest::http::ureq::{
    Agent,
    http::{HeaderMap, Request},
};
use serde_json::{Value, json};
use tempfile::TempDir;

pub const HEADLINE: &str = "Airlines raise baggage fees again as legroom shrinks";
pub const WORDPLAY: &str = "/api/v1/wordplay";
pub const JSON: (&str, &str) = ("content-type", "application/json");

/// The program, with its state in `home`, no token and no way to a model.
pub fn quipdesk(home: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_quipdesk"));
    command.env("QUIPDESK_HOME", home).env_remove("QUIPDESK_TOKEN");
    command.env("HF_HUB_CACHE", home.join("models")).env("HF_HUB_OFFLINE", "1");
    command
}

/// A child process that is killed when it is dropped.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

pub struct Served {
    pub process: Process,
    pub home: TempDir,
    client: Client,
}

impl Deref for Served {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

impl Served {
    pub fn start() -> Self {
        Self::with(|command| command)
    }

    pub fn with(configure: impl FnOnce(&mut Command) -> &mut Command) -> Self {
        Self::at(TempDir::new().unwrap(), configure)
    }

    /// Kills the server, with no chance to tidy up, and starts another on the same state.
    pub fn killed_and_restarted(self) -> Self {
        drop(self.process);
        Self::at(self.home, |command| command)
    }

    fn at(home: TempDir, configure: impl FnOnce(&mut Command) -> &mut Command) -> Self {
        let mut command = quipdesk(home.path());
        command.args(["serve", "--port", "0"]).stdout(Stdio::piped());
        let mut process = Process(configure(&mut command).spawn().unwrap());
        let mut greeting = String::new();
        BufReader::new(process.0.stdout.take().unwrap()).read_line(&mut greeting).unwrap();
        let origin = greeting.split_whitespace().last().unwrap().trim_end_matches('/').into();
        Self { process, home, client: Client::new(origin) }
    }
}

pub struct Client {
    pub origin: String,
    agent: Agent,
}

impl Client {
    pub fn new(origin: String) -> Self {
        let config = Agent::config_builder()
            .proxy(None)
            .http_status_as_error(false)
            .max_idle_connections(64)
            .max_idle_connections_per_host(64);
        Self { origin, agent: config.build().new_agent() }
    }

    pub fn send(&self, method: &str, path: &str, headers: &[(&str, &str)], body: &str) -> Answer {
        let request = Request::builder().method(method).uri(format!("{}{path}", self.origin));
        let request =
            headers.iter().fold(request, |request, &(name, value)| request.header(name, value));
        let answer = match body {
            "" => self.agent.run(request.body(()).unwrap()),
            body => self.agent.run(request.body(body).unwrap()),
        };
        let (head, mut body) = answer.unwrap().into_parts();
        let text = body.read_to_string().unwrap();
        Answer { status: head.status.as_u16(), headers: head.headers, text }
    }

    pub fn get(&self, path: &str) -> Answer {
        self.send("GET", path, &[], "")
    }

    pub fn post(&self, path: &str, body: Value) -> Answer {
        self.send("POST", path, &[JSON], &body.to_string())
    }

    /// The fields that the API's description gives a schema.
    pub fn described(&self, schema: &str) -> Vec<String> {
        let description = self.get("/api/v1/openapi.json").json();
        let fields = &description["components"]["schemas"][schema]["properties"];
        fields.as_object().expect(schema).keys().cloned().collect()
    }

    /// The fields that a route takes. Its refusal of an unknown one lists them, each in backquotes.
    pub fn accepted(&self, path: &str) -> Vec<String> {
        let refusal = self.post(path, json!({"?": 0})).text;
        refusal.split('`').skip(3).step_by(2).filter(|&name| name != "n").map(Into::into).collect()
    }
}

pub struct Answer {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
}

impl Answer {
    /// The JSON of a success.
    #[track_caller]
    pub fn json(&self) -> Value {
        assert_eq!(self.status, 200, "{}", self.text);
        serde_json::from_str(&self.text).unwrap()
    }

    /// The stable name of a failure.
    pub fn code(&self) -> Value {
        serde_json::from_str::<Value>(&self.text).unwrap()["code"].take()
    }

    /// Checks that it is a JSON error with this status, whose message has these words.
    #[track_caller]
    pub fn assert_refused(&self, status: u16, words: &str) {
        assert_eq!(self.status, status, "{}", self.text);
        assert_eq!(self.headers["content-type"], "application/json");
        let body: Value = serde_json::from_str(&self.text).unwrap();
        assert!(body["error"].as_str().unwrap().contains(words), "{}", self.text);
    }
}

/// One field of every object in a list.
pub fn column<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|row| row[field].as_str().unwrap()).collect()
}
