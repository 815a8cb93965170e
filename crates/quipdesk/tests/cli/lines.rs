//! One story in, and the options that shape its lines.

use std::collections::BTreeSet;

use crate::{AIRLINES, BANKS, User, field, text};

#[test]
fn each_language_gets_five_explained_lines_from_different_sources() {
    let user = User::new();
    for (headline, lang) in [(AIRLINES, "en"), (BANKS, "pt")] {
        let report = &user.reports(&[headline])[0];
        let keys: Vec<_> = report.as_object().unwrap().keys().collect();
        assert_eq!(
            keys,
            ["id", "url", "headline", "lang", "withheld", "caution", "error", "suggestions"]
        );
        let keys: Vec<_> = report["suggestions"][0].as_object().unwrap().keys().collect();
        assert_eq!(keys, ["text", "style", "method", "score", "source", "swaps", "why"]);
        assert_eq!(report["lang"], lang);
        assert_eq!(BTreeSet::from_iter(field("source", report)).len(), 5);
        assert!(field("why", report).iter().all(|why| why.ends_with('.')));
    }
    assert!(!user.path("home").exists(), "the default method stores nothing");
}

#[test]
fn a_story_can_be_named_piped_or_given_to_the_subcommand() {
    let user = User::new();
    let direct = user.run(&[AIRLINES]).stdout;
    assert!(text(&direct).starts_with(AIRLINES) && !direct.contains(&0x1b));
    assert_eq!(user.run(&["wordplay", AIRLINES]).stdout, direct);
    assert_eq!(user.command(&[]).write_stdin(AIRLINES).output().unwrap().stdout, direct);
}

#[test]
fn a_grim_story_is_withheld_unless_allowed() {
    let (user, grim) = (User::new(), "Six dead in bus crash");
    let withheld = &user.reports(&[grim])[0];
    assert!(
        withheld["withheld"].as_str().unwrap().contains("“dead”")
            && field("text", withheld).is_empty()
    );
    let allowed = &user.reports(&[grim, "--allow-sensitive"])[0];
    assert!(allowed["withheld"].is_null() && allowed["caution"].is_string());
    assert_eq!(field("text", allowed).len(), 5);
}

#[test]
fn lines_fit_the_page() {
    let user = User::new();
    let short = user.lines(&[AIRLINES, "--max-chars", "16", "--case", "upper", "-n", "12"]);
    assert_eq!(short.len(), 12);
    assert!(
        short.iter().all(|line| line.chars().count() <= 16 && *line == line.to_uppercase()),
        "{short:?}"
    );

    let mentions_baggage =
        |args: &[&str]| user.lines(args).iter().any(|line| line.to_lowercase().contains("baggage"));
    assert!(mentions_baggage(&[AIRLINES, "-n", "20"]));
    assert!(!mentions_baggage(&[AIRLINES, "-n", "20", "--avoid", "Baggage"]));
    assert_ne!(user.lines(&[AIRLINES, "--about", "legroom"]), user.lines(&[AIRLINES]));
    assert!(user.lines(&[AIRLINES, "--min-score", "1"]).is_empty());
}

#[test]
fn a_region_governs_expressions_and_spelling() {
    let user = User::new();
    user.save("list.csv", "text,region\nTrue colours,\nHoist the colours,GB\n");
    let lines = |lang| {
        user.lines(&["New colours", "--expressions", "list.csv", "-m", "count", "--lang", lang])
    };
    assert_eq!(lines("en-GB"), ["True colours", "Hoist the colours"]);
    assert_eq!(lines("en-US"), ["True colors"]);
}

#[test]
fn a_story_that_cannot_be_used_gets_a_message_and_no_line() {
    let user = User::new();
    user.is_refused(&[" "], 1, "empty");
    user.is_refused(&["El gobierno sube los impuestos a la gasolina"], 1, "Spanish");
    user.is_refused(&["Правительство повышает налоги"], 1, "English or Portuguese");
    user.is_refused(&["And so it is"], 1, "to play on");
    user.is_refused(&["And so it is", "--method", "tfidf"], 1, "to play on");
    user.is_refused(&[AIRLINES, "--max-chars", "1"], 1, "no line");
}

#[test]
fn a_wrong_call_is_refused_before_any_work() {
    let user = User::new();
    user.is_refused(&[AIRLINES, "--lang", "es"], 2, "pt-BR");
    user.is_refused(&[AIRLINES, "--select", "vectors"], 2, "--method substitution");
    user.is_refused(&[AIRLINES, "--expression", "Time is money", "-m", "hook"], 2, "cannot bend");
    user.is_refused(&[AIRLINES, "--output", "lines.xlsx"], 2, ".csv");
    user.is_refused(&[AIRLINES, "--vectors", "glove.txt", "-m", "count"], 2, "no use of --vectors");
    user.is_refused(&["--input", "missing.txt"], 2, "missing.txt");
}

#[test]
fn completions_know_the_methods() {
    assert!(text(&User::new().run(&["completions", "bash"]).stdout).contains("vectors-tfidf"));
}
