//! Each method, on the bank and on the user's own expressions and vectors.

use quipdesk::Method;
use strum::VariantNames;

use crate::{AIRLINES, BANKS, User, field, text};

#[test]
fn every_offline_method_answers_in_both_languages() {
    let user = User::new();
    for &method in Method::VARIANTS.iter().filter(|name| !["best", "encoder"].contains(name)) {
        let changed = match method {
            "sound" | "substitution" => 1,
            "analogy" | "vecdiff" => 2,
            _ => 0,
        };
        for headline in [AIRLINES, BANKS] {
            let report = &user.reports(&[headline, "--method", method])[0];
            assert_eq!(field("method", report), [method; 5]);
            for line in report["suggestions"].as_array().unwrap() {
                assert_eq!(line["swaps"].as_array().unwrap().len(), changed, "{line}");
                assert_eq!(line["text"] == line["source"], changed == 0, "{line}");
            }
        }
    }
}

#[test]
fn one_chosen_expression_is_bent() {
    let lines = User::new().lines(&[AIRLINES, "--expression", "Money doesn't grow on trees"]);
    assert_eq!(lines[0], "Money doesn't grow on fees");
    assert!(
        lines.len() > 1 && !lines.iter().any(|line| line == "Money doesn't grow on trees"),
        "{lines:?}"
    );
}

#[test]
fn a_list_replaces_the_bank_or_adds_to_it() {
    let user = User::new();
    user.save("own.txt", "Legroom, legroom everywhere\nQuem espera sempre alcança\n");
    let sources = |option| user.field("source", &[AIRLINES, "-m", "tfidf", option, "own.txt"]);
    assert_eq!(sources("--expressions"), ["Legroom, legroom everywhere"]);
    let added = sources("--add-expressions");
    assert!(
        added.len() == 5 && added.iter().any(|source| source.starts_with("Legroom")),
        "{added:?}"
    );
    user.save("portuguese.txt", "Quem espera sempre alcança\n");
    user.is_refused(&[AIRLINES, "--expressions", "portuguese.txt"], 1, "the story is in English");
}

#[test]
fn a_bad_row_of_a_list_is_reported_and_the_rest_serve() {
    let user = User::new();
    user.save("list.csv", "text,fame\nExcess baggage,5\nCash is king,high\n");
    let output = user.run(&[AIRLINES, "--expressions", "list.csv"]);
    assert!(text(&output.stderr).contains("list.csv, line 3: fame should be 1 to 5"));
    assert!(output.status.code() == Some(1) && text(&output.stdout).contains("Excess baggage"));
}

#[test]
fn a_swap_keeps_a_name_whole_and_a_count_noun_counted() {
    let user = User::new();
    let bend = |story, expression| {
        user.lines(&[story, "--expression", expression, "-m", "substitution", "-n", "30"])
    };
    assert!(
        bend("It is Angela Merkel", "Follow the leader")
            .contains(&"Follow the Angela Merkel".into())
    );
    assert!(bend("It is a fee", "Money is good").contains(&"Fees are good".into()));
}

#[test]
fn an_adaptation_is_never_another_known_expression() {
    let user = User::new();
    user.save("own.txt", "Respect your grocer\nRespect your dentist\nAsk your grocer\n");
    let lines = user.lines(&[
        "It is a dentist",
        "-m",
        "substitution",
        "--expressions",
        "own.txt",
        "-n",
        "50",
    ]);
    assert!(
        lines.contains(&"Ask your dentist".into())
            && !lines.contains(&"Respect your dentist".into()),
        "{lines:?}"
    );
}

/// A world in which "king" is to "throne" as "judge" is to "bench".
fn courtly_user() -> User {
    let user = User::new();
    user.save("glove.txt", "king 1 0 0 0\nthrone 1 0 0 1\njudge 0 1 0 0\nbench 0 1 0 1\ncrown 1 0 -1 0\nlamp 0 0 1 0\n");
    user.save("own.txt", "Give the king a throne\nRub the lamp\n");
    user
}

#[test]
fn analogy_and_vecdiff_follow_the_users_vectors() {
    let user = courtly_user();
    let first = |story, method| {
        user.lines(&[story, "-m", method, "--expressions", "own.txt", "--vectors", "glove.txt"])
            .remove(0)
    };
    assert_eq!(first("It is a bench", "analogy"), "Give the judge a bench");
    assert_eq!(first("A bench for a judge", "vecdiff"), "Give the judge a bench");
    assert_eq!(first("It is the crown", "vectors"), "Give the king a throne");
    assert_eq!(user.path("home/vectors").read_dir().unwrap().count(), 1, "converted once");
}

#[test]
fn the_seed_fixes_the_random_part_of_the_pool() {
    let user = User::new();
    let lines = |seed| {
        user.lines(&[
            AIRLINES,
            "-m",
            "substitution",
            "--select",
            "vectors",
            "-n",
            "100",
            "--seed",
            seed,
        ])
    };
    assert_eq!(lines("1"), lines("1"));
    assert_ne!(lines("1"), lines("2"));
}
