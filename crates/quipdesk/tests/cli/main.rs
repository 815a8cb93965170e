//! The command line, run as a user would run it.

mod batch;
mod lines;
mod methods;
#[cfg(feature = "neural")]
mod models;
mod readme;
#[cfg(feature = "study")]
mod survey;

use std::{fs, path::PathBuf, process::Output};

use assert_cmd::{Command, cargo::cargo_bin_cmd};
use serde_json::Value;
use tempfile::TempDir;

const AIRLINES: &str = "Airlines raise baggage fees again as legroom shrinks";
const BANKS: &str =
    "Bancos dizem que as condições das linhas de crédito foram definidas pelo governo";

/// A working folder that is also quipdesk's home.
struct User(TempDir);

impl User {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn save(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    fn command(&self, args: &[&str]) -> Command {
        let mut command = cargo_bin_cmd!("quipdesk");
        command.args(args).current_dir(self.0.path()).env("QUIPDESK_HOME", self.path("home"));
        command
    }

    fn run(&self, args: &[&str]) -> Output {
        self.command(args).output().unwrap()
    }

    /// The JSON Lines of a call that must succeed.
    fn reports(&self, args: &[&str]) -> Vec<Value> {
        let output = self.run(&[args, &["--format", "jsonl"]].concat());
        assert!(output.status.success(), "{args:?}: {}", text(&output.stderr));
        json_lines(&output)
    }

    /// One field of each line suggested for the first story.
    fn field(&self, name: &str, args: &[&str]) -> Vec<String> {
        field(name, &self.reports(args)[0])
    }

    fn lines(&self, args: &[&str]) -> Vec<String> {
        self.field("text", args)
    }

    /// Checks that a call ends with this status, says why, and prints no result.
    #[track_caller]
    fn is_refused(&self, args: &[&str], status: i32, cause: &str) {
        let output = self.run(args);
        let message = text(&output.stderr);
        assert_eq!(
            (output.status.code(), text(&output.stdout)),
            (Some(status), ""),
            "{args:?}: {message}"
        );
        assert!(message.contains(cause), "{args:?}: {message}");
    }
}

fn text(bytes: &[u8]) -> &str {
    std::str::from_utf8(bytes).unwrap()
}

fn json_lines(output: &Output) -> Vec<Value> {
    text(&output.stdout).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn field(name: &str, report: &Value) -> Vec<String> {
    let lines = report["suggestions"].as_array().unwrap();
    lines.iter().map(|line| line[name].as_str().unwrap().to_owned()).collect()
}
