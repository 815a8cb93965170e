//! The public API and its description.

use quipdesk::{Case, Method, Select};
use serde_json::{Value, json};
use strum::VariantNames;

use crate::served::{HEADLINE, JSON, Served, WORDPLAY, column, quipdesk};

#[test]
fn it_answers_as_the_command_line_does() {
    let served = Served::start();
    let cases = [
        (HEADLINE, json!({}), ""),
        (
            HEADLINE,
            json!({"n": 3, "max_chars": 24, "case": "upper"}),
            "-n 3 --max-chars 24 --case upper",
        ),
        (HEADLINE, json!({"about": ["legroom"], "avoid": ["fee"]}), "--about legroom --avoid fee"),
        (
            HEADLINE,
            json!({"method": "analogy", "select": "vectors", "seed": 7}),
            "--method analogy --select vectors --seed 7",
        ),
        (
            "Bancos sobem as comissões",
            json!({"lang": "pt-BR", "min_score": 0.2}),
            "--lang pt-BR --min-score 0.2",
        ),
    ];
    for (text, mut request, options) in cases {
        request["text"] = text.into();
        let mut command = quipdesk(served.home.path());
        command.args([text, "--format", "jsonl"]).args(options.split_whitespace());
        let printed: Value = serde_json::from_slice(&command.output().unwrap().stdout).unwrap();
        assert_eq!(served.post(WORDPLAY, request).json(), printed, "{options}");
    }
}

#[test]
fn a_withheld_story_is_no_error_and_can_be_overridden() {
    let (served, text) = (Served::start(), "Dozens killed in bus crash");
    let withheld = served.post(WORDPLAY, json!({"text": text})).json();
    assert!(withheld["withheld"].is_string() && withheld["suggestions"] == json!([]));
    let written = served.post(WORDPLAY, json!({"text": text, "allow_sensitive": true})).json();
    assert!(written["caution"].is_string() && written["suggestions"] != json!([]));
}

#[test]
fn used_sources_are_not_offered_again() {
    let served = Served::start();
    let first = served.post(WORDPLAY, json!({"text": HEADLINE})).json();
    let used = column(&first["suggestions"], "source");
    let next = served.post(WORDPLAY, json!({"text": HEADLINE, "used_sources": used})).json();
    assert!(column(&next["suggestions"], "source").iter().all(|source| !used.contains(source)));
}

#[test]
fn unusable_values_are_named() {
    let served = Served::start();
    let cases = [
        (json!({"text": " "}), "empty"),
        (json!({"text": "El gobierno sube los impuestos a las grandes empresas"}), "Spanish"),
        (json!({"count": 0}), "count should be from 1 to 100"),
        (json!({"min_score": 2}), "min_score"),
        (json!({"lang": "fr"}), "pt-BR"),
        (json!({"method": "magic"}), "method should be one of"),
        (json!({"method": "hook", "expression": "Born free"}), "cannot bend"),
        (json!({"select": "vectors"}), "select needs"),
        (json!({"start": "Report:"}), "satire only"),
        (json!({"method": "encoder"}), "encoder"),
        (json!({"avoid": vec![""; 5000]}), "about and avoid"),
        (json!({"expressions": "sayings.txt"}), "unknown field"),
        (json!({"vectors": "glove.txt"}), "unknown field"),
        (json!({"encoder": "model"}), "unknown field"),
    ];
    for (mut request, words) in cases {
        request.as_object_mut().unwrap().entry("text").or_insert(HEADLINE.into());
        served.post(WORDPLAY, request).assert_refused(422, words);
    }
}

#[test]
fn common_failures_have_codes() {
    let served = Served::start();
    for (request, code) in [
        (json!({"text": " "}), json!("no_story")),
        (json!({"text": "Die Regierung erhöht die Steuern"}), json!("language")),
        (json!({"text": HEADLINE, "max_chars": 1}), json!("no_line")),
        (json!({"text": HEADLINE, "expression": "?"}), json!("bad_expression")),
        (json!({"text": HEADLINE, "count": 0}), Value::Null),
    ] {
        assert_eq!(served.post(WORDPLAY, request).code(), code);
    }
}

#[test]
fn every_error_is_json() {
    let served = Served::start();
    served.send("POST", WORDPLAY, &[JSON], "{").assert_refused(400, "JSON");
    served.get("/api/v1/nothing").assert_refused(404, "not found");
    served.get(WORDPLAY).assert_refused(405, "not allowed");
    served.send("POST", WORDPLAY, &[], "{}").assert_refused(415, "application/json");
    served.send("POST", WORDPLAY, &[JSON], &" ".repeat((1 << 20) + 1)).assert_refused(413, "limit");
}

#[test]
fn the_description_matches_the_api() {
    let served = Served::start();
    let description = served.get("/api/v1/openapi.json").json();
    let schemas = &description["components"]["schemas"];
    let request = &schemas["WordplayRequest"]["properties"];
    assert_eq!(request["method"]["enum"], json!(Method::VARIANTS));
    assert_eq!(request["select"]["enum"], json!(Select::VARIANTS));
    assert_eq!(request["case"]["enum"], json!(Case::VARIANTS));
    let [wordplay, satire] = ["WordplayRequest", "SatireRequest"].map(|it| served.described(it));
    let satire_only = satire.into_iter().filter(|name| !wordplay.contains(name));
    let either: Vec<_> = wordplay.iter().cloned().chain(satire_only).collect();
    assert_eq!(either, served.accepted(WORDPLAY));

    let report = served.post(WORDPLAY, json!({"text": HEADLINE, "method": "sound"})).json();
    let line = &report["suggestions"][0];
    for (schema, value) in [("Report", &report), ("Suggestion", line), ("Swap", &line["swaps"][0])]
    {
        let names: Vec<_> = value.as_object().unwrap().keys().collect();
        assert_eq!(schemas[schema]["required"], json!(names));
    }
}
