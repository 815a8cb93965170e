//! `probe`, with a scripted drafter and with a tiny model.

#![cfg(feature = "satire")]

use std::{
    fs,
    process::{Command, Output},
};

use quipdesk::{
    Desk, Story,
    ingest::story_from_text,
    satire::{
        self, Draft, Drafter, Pitch, SatireOptions, Satirist,
        probe::{Change, Plan, Probe},
    },
};
use serde_json::Value;
use tempfile::TempDir;

const TINY_MODEL: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../quipdesk-neural/tests/fixtures/tiny/gpt2");

/// Notices a context's negation, and nothing else.
struct Contrarian;

impl Drafter for Contrarian {
    fn method(&self) -> &'static str {
        "scripted"
    }

    fn draft(&self, pitch: &Pitch) -> satire::Result<Vec<Draft>> {
        let text =
            if pitch.document.contains(" not ") { "Owls remain sad" } else { "Owls remain glad" };
        Ok(vec![Draft { text: text.into(), angle: None, fluency: None }])
    }
}

fn probe(story: &Story, changes: &[Change]) -> Probe {
    let satirist = Satirist::new(Contrarian, None);
    let write = |story: &Story| Desk::default().satire(&satirist, story, &SatireOptions::default());
    Probe::run(story, Plan { changes, most: 3 }, write).unwrap()
}

fn contexts(probe: &Probe) -> Vec<&str> {
    probe.variants.iter().map(|variant| variant.context.as_str()).collect()
}

/// The exit status, the output and the messages.
fn run(options: &[&str]) -> (Option<i32>, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_quipdesk"));
    let Output { status, stdout, stderr } =
        command.args(["probe", "--model", TINY_MODEL]).args(options).output().unwrap();
    (status.code(), String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap())
}

#[test]
fn the_summary_shows_which_kind_of_change_a_writer_notices() {
    let probe = probe(&Story::new("The zoo in Chicago has a big owl and a cheap café"), &[]);
    let tallies =
        probe.summary.0.iter().map(|(&kind, it)| (kind, it.variants, it.moved, it.distance.words));
    let expected = [
        (Change::Entity, 1, 0, 0.0),
        (Change::Adjective, 2, 0, 0.0),
        (Change::Negation, 1, 1, 0.5),
    ];
    assert_eq!(tallies.collect::<Vec<_>>(), expected);
    assert_eq!(probe.line.as_deref(), Some("Owls Remain Glad"));
    assert_eq!(probe.variants[3].line.as_deref(), Some("Owls Remain Sad"));
}

#[test]
fn alternatives_replace_the_automatic_changes_unless_those_are_asked_for() {
    let story =
        Story { body: "It is [/not] open.".into(), ..Story::new("Zoo in Chicago buys an owl") };
    let alternatives = probe(&story, &[]);
    assert_eq!(alternatives.context, "Zoo in Chicago buys an owl\nIt is open.");
    assert_eq!(contexts(&alternatives), ["Zoo in Chicago buys an owl\nIt is not open."]);
    assert_eq!(probe(&story, &[Change::Entity, Change::Alternative]).variants.len(), 2);
    assert!(probe(&story, &[Change::Entity]).variants[0].context.ends_with("It is [/not] open."));
}

#[test]
fn a_bracket_in_the_sentence_that_stands_in_for_a_headline_counts_once() {
    let text = format!("The zoo [buys/sells] an owl today.{}", " The café stays open.".repeat(20));
    let probe = probe(&story_from_text(&text).unwrap(), &[]);
    assert_eq!(contexts(&probe), [text.replace("[buys/sells]", "sells")]);
}

#[test]
fn a_grim_variant_is_withheld_and_not_counted() {
    let probe = probe(&Story::new("Three children [amused at zoo/killed in house fire]"), &[]);
    assert!(probe.line.is_some() && probe.variants[0].withheld.is_some());
    assert!(probe.variants[0].line.is_none() && probe.summary.0.is_empty());
}

#[test]
fn a_model_gives_the_unchanged_context_the_line_that_satire_would() {
    let (status, output, _) = run(&["The [zoo/zoo/bank] buys an owl", "--format=jsonl"]);
    let probe: Value = serde_json::from_str(&output).unwrap();
    assert_eq!(status, Some(0));
    assert_eq!(probe["variants"][0]["distance"]["words"], 0.0);
    assert_eq!(probe["variants"][1]["swaps"][0]["to"], "bank");
    assert!(probe["variants"][1]["distance"]["words"].as_f64().unwrap() > 0.0);
    assert_eq!(probe["summary"]["alternative"]["variants"], 2);

    let mut satire = Command::new(env!("CARGO_BIN_EXE_quipdesk"));
    satire.args(["satire", "The zoo buys an owl", "--model", TINY_MODEL, "--format=jsonl"]);
    let report: Value = serde_json::from_slice(&satire.output().unwrap().stdout).unwrap();
    assert_eq!(probe["line"], report["suggestions"][0]["text"]);

    let text = run(&["The zoo [buys/buys] an owl"]).1;
    assert!(text.contains("alternative: buys → buys") && text.contains("moved 0 of 1"), "{text}");
}

#[test]
fn a_bad_row_is_placed_and_the_others_are_summed() {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("contexts.txt");
    fs::write(
        &file,
        "The zoo [buys/sells] an owl\nThe zoo [buys/sells an owl\nThe owl is [/not] here\n",
    )
    .unwrap();
    let (status, output, messages) = run(&["--input", file.to_str().unwrap(), "--format=csv"]);
    assert_eq!(status, Some(1));
    assert!(messages.contains("line 2: a bracket is not closed"), "{messages}");
    assert!(messages.contains("at character 9: [buys/sells an owl"), "{messages}");
    assert!(messages.contains(" of 2 lines"), "{messages}");
    let mut table = csv::Reader::from_reader(output.as_bytes());
    let column =
        table.headers().unwrap().iter().position(|it| it == "alternative_variants").unwrap();
    assert!(output.contains(",satire,"), "{output}");
    let counts: Vec<_> = table.records().map(|row| row.unwrap()[column].to_owned()).collect();
    assert_eq!(counts, ["1", "", "1"]);
}
