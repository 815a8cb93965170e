//! `quipdesk train` and `quipdesk satire`, on tiny models and, where ignored, on the shipped writer.

#![cfg(feature = "satire")]

use std::{fs, path::Path, process::Output};

use assert_cmd::cargo::cargo_bin_cmd;
use quipdesk::{
    Brief, Desk, Story,
    satire::{Archive, Draft, Drafter, Judge, Pitch, Result, SatireOptions, Satirist},
};
use serde_json::Value;
use tempfile::TempDir;

const TINY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../quipdesk-neural/tests/fixtures/tiny");
const PAIRS: &str =
    "headline,context\nBus sorry,Fares rise\nDuck glad,Rain falls\nCat naps,Sun is out\n";
const NASA: &str = "NASA delays Moon landing again";

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("pairs.csv"), PAIRS).unwrap();
        Self(folder)
    }

    fn run(&self, args: &[&str]) -> Output {
        let mut command = cargo_bin_cmd!("quipdesk");
        command.args(args).current_dir(&self.0).env("QUIPDESK_HOME", self.0.path());
        command.output().unwrap()
    }

    fn train(&self, recipe: &str, base: &str, out: &str, steps: &str) -> Output {
        let base = format!("{TINY}/{base}");
        let model = ["--recipe", recipe, "--base", &base, "--summarizer", &base, "--out", out];
        let length = ["--max-steps", steps, "--epochs", "6"];
        self.run(&[&["train", "--data", "pairs.csv"], &model[..], &length].concat())
    }

    fn read(&self, file: &str) -> Vec<u8> {
        fs::read(self.0.path().join(file)).unwrap()
    }

    fn lines(&self, args: &[&str]) -> Vec<String> {
        let output = self.run(&[&["satire", "--format", "jsonl"], args].concat());
        assert!(output.status.success(), "{args:?}: {}", message(&output));
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        let lines = report["suggestions"].as_array().unwrap().iter();
        lines.map(|line| line["text"].as_str().unwrap().into()).collect()
    }
}

fn message(output: &Output) -> &str {
    std::str::from_utf8(&output.stderr).unwrap()
}

#[test]
fn every_recipe_trains_and_leaves_its_card_and_plot() {
    let folder = Folder::new();
    for (recipe, base) in [
        ("house", "llama"),
        ("e-context", "t5"),
        ("d-context", "bart"),
        ("a-context", "t5"),
        ("unfun", "bart"),
        ("gpt2-satire", "gpt2"),
        ("gpt2-news", "gpt2"),
    ] {
        let output = folder.train(recipe, base, recipe, "2");
        assert!(message(&output).contains("trained: 2 steps"), "{recipe}: {}", message(&output));
        let card: Value =
            serde_json::from_slice(&folder.read(&format!("{recipe}/quipdesk.json"))).unwrap();
        assert_eq!(card["recipe"], recipe);
        assert!(folder.read(&format!("{recipe}/loss.svg")).starts_with(b"<svg"));
    }
}

#[test]
fn a_resumed_run_ends_where_an_unbroken_one_does() {
    let folder = Folder::new();
    for (recipe, base, weights) in
        [("house", "llama", "adapter_model.safetensors"), ("a-context", "t5", "model.safetensors")]
    {
        let [whole, parts] = ["whole", "parts"].map(|name| format!("{recipe}-{name}"));
        folder.train(recipe, base, &whole, "4");
        folder.train(recipe, base, &parts, "2");
        let halfway = folder.read(&format!("{parts}/{weights}"));
        assert!(
            message(&folder.train(recipe, base, &parts, "4")).contains("resumed: after step 2")
        );
        let [whole, parts] = [whole, parts].map(|out| folder.read(&format!("{out}/{weights}")));
        assert!(whole == parts && parts != halfway, "{recipe}");
    }
}

#[test]
fn a_base_of_the_wrong_kind_or_a_bad_row_is_refused_before_training() {
    let folder = Folder::new();
    let output = folder.train("e-context", "gpt2", "out", "1");
    assert!(message(&output).contains("needs a T5 or BART model"), "{}", message(&output));
    assert_eq!(output.status.code(), Some(2));
    fs::write(folder.0.path().join("pairs.csv"), format!("{PAIRS}Man waits,\n")).unwrap();
    let output = folder.train("e-context", "t5", "out", "1");
    assert!(message(&output).contains("pairs.csv, line 5"), "{}", message(&output));
    assert_eq!((output.status.code(), folder.0.path().join("out").exists()), (Some(2), false));
}

#[test]
fn a_finished_model_is_never_trained_over() {
    let folder = Folder::new();
    folder.train("house", "llama", "out", "1");
    let finished = folder.read("out/adapter_model.safetensors");
    fs::remove_file(folder.0.path().join("out/training-state.safetensors")).unwrap();
    let output = folder.train("house", "llama", "out", "2");
    assert!(message(&output).contains("already holds a finished model"), "{}", message(&output));
    assert!(folder.read("out/adapter_model.safetensors") == finished);
}

#[test]
fn a_damaged_or_newer_model_folder_is_named() {
    let folder = Folder::new();
    folder.train("unfun", "t5", "out", "1");
    for (file, contents, cause) in [
        ("seen.bin", "x", "seen.bin: the file is damaged"),
        ("quipdesk.json", r#"{"version": 9}"#, "it has version 9"),
    ] {
        fs::write(folder.0.path().join("out").join(file), contents).unwrap();
        let output = folder.run(&["satire", "--model", "out", NASA]);
        assert!(message(&output).contains(cause), "{}", message(&output));
    }
}

#[test]
fn a_run_that_was_killed_says_how_to_finish_it() {
    let folder = Folder::new();
    folder.train("unfun", "t5", "out", "1");
    fs::remove_file(folder.0.path().join("out/config.json")).unwrap();
    let output = folder.run(&["satire", "--model", "out", NASA]);
    assert!(message(&output).contains("run the same train command again"), "{}", message(&output));
    folder.train("unfun", "t5", "out", "1");
    assert!(folder.0.path().join("out/config.json").exists());
}

#[test]
fn a_model_of_format_version_one_still_opens() {
    let folder = Folder::new();
    folder.train("gpt2-satire", "gpt2", "out", "1");
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/model-v1");
    for file in ["quipdesk.json", "seen.bin"] {
        fs::copy(stored.join(file), folder.0.path().join("out").join(file)).unwrap();
    }
    let output = folder.run(&["satire", "--model", "out", "Six dead in bus crash"]);
    assert!(output.status.success() && output.stdout.ends_with(b"overrides this.\n"), "{output:?}");
}

#[test]
fn portuguese_without_an_endpoint_says_so() {
    let output =
        Folder::new().run(&["satire", "-f", "jsonl", "Governo adia outra vez o novo aeroporto"]);
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(report["error"].as_str().unwrap().contains("--endpoint"), "{report}");
    assert!(message(&output).contains("Portuguese needs a chat server"), "{}", message(&output));
    assert_eq!(output.status.code(), Some(1));
}

#[test]
fn hopeless_steering_is_refused_before_a_model_is_opened() {
    let (long, many) = ("é".repeat(101), ["moon"; 21].join(","));
    for (option, value, cause) in [
        ("--start", &*long, "length of start should be 100 at most"),
        ("--about", &long, "length of a word in about"),
        ("--about", &many, "number of words in about should be 20 at most"),
        ("--about", "moon,", "about takes words"),
    ] {
        let output = Folder::new().run(&["satire", NASA, "--model", "pairs.csv", option, value]);
        assert!(message(&output).contains(cause), "{}", message(&output));
        assert_eq!(output.status.code(), Some(2));
    }
    let options = SatireOptions { start: long, ..SatireOptions::default() };
    let satirist = Satirist::new(Scripted(&[]), None);
    let outcome = Desk::default().satire(&satirist, &Story::new(NASA), &options);
    assert!(matches!(outcome, Err(quipdesk::Error::OverLimit(..))), "{outcome:?}");
}

struct Scripted(&'static [&'static str]);

impl Drafter for Scripted {
    fn method(&self) -> &'static str {
        "script"
    }

    fn draft(&self, _: &Pitch) -> Result<Vec<Draft>> {
        Ok(self
            .0
            .iter()
            .map(|&text| Draft { text: text.into(), angle: None, fluency: None })
            .collect())
    }
}

#[test]
fn drafts_are_sifted_cased_labelled_and_flagged() {
    let drafts = Scripted(&[
        "NASA delays the Moon landing yet again",
        "Obama offers NASA a lift to the Moon",
        "NASA texts Moon that traffic is unexpectedly dreadful.",
        "NASA tells Moon that traffic is unexpectedly dreadful",
    ]);
    let run = "NASA Finds Moon Traffic Dreadful";
    let archive: Archive = [run.to_owned()].into_iter().collect();
    let satirist = Satirist::new(drafts, Some(Judge::default())).with_archive(archive);
    let options = SatireOptions { brief: Brief::default(), ..SatireOptions::default() };
    let report = Desk::default().satire(&satirist, &Story::new(NASA), &options).unwrap();
    let [line] = &report.suggestions[..] else { panic!("{report:?}") };
    assert!(line.text.ends_with(" Moon That Traffic Is Unexpectedly Dreadful"), "{line:?}");
    assert!(line.why.starts_with("Satire, not news."), "{line:?}");
    assert_eq!(line.close_to.as_deref(), Some(run));
}

#[test]
#[ignore = "downloads a model"]
fn the_shipped_writer_is_topical_repeatable_and_steerable() {
    let folder = Folder::new();
    let lines = folder.lines(&[NASA]);
    assert_eq!((lines.len(), &folder.lines(&[NASA])), (5, &lines));
    assert!(
        lines.iter().filter(|it| it.contains("NASA") || it.contains("Moon")).count() >= 4,
        "{lines:?}"
    );
    assert_ne!(folder.lines(&[NASA, "--seed", "1"]), lines);
    let steered = folder.lines(&[NASA, "--about", "parking", "--start", "Moon", "--drafts", "40"]);
    assert!(steered.iter().all(|it| it.starts_with("Moon") && it.contains("Park")), "{steered:?}");
}

#[test]
#[ignore = "downloads two models"]
fn real_models_train_and_then_write() {
    let folder = Folder::new();
    for (recipe, base) in [("house", &[][..]), ("e-context", &["--base", "facebook/bart-base"])] {
        let call = [
            "train",
            "--data",
            "pairs.csv",
            "--max-steps",
            "2",
            "--recipe",
            recipe,
            "--out",
            recipe,
        ];
        let output = folder.run(&[&call[..], base].concat());
        assert!(output.status.success(), "{recipe}: {}", message(&output));
        assert!(!folder.lines(&[NASA, "--model", recipe, "--drafts", "12"]).is_empty());
    }
}
