//! The entity tagger on real text, and what the measurements share.

use std::collections::HashSet;
use std::env;
use std::path::Path;

use quipdesk_context::{EntityKind, Name, Query, tag_names};
use quipdesk_core::Story;
use quipdesk_ingest::{Record, Source, TableSpec, read_table};
use quipdesk_lang::Lang;
use quipdesk_neural::{Checkpoint, EntityTagger, ModelStore};

/// The rows of a file in `$QUIPDESK_SHARED/data/en`.
pub fn rows(file: &str, spec: &TableSpec) -> Vec<Record> {
    let shared = env::var_os("QUIPDESK_SHARED").expect("set QUIPDESK_SHARED");
    let source = Source::File(Path::new(&shared).join("data/en").join(file));
    read_table(&source, spec).unwrap().map(Result::unwrap).collect()
}

pub fn model(name: &str) -> Checkpoint {
    ModelStore::from_env().unwrap().open(name, |_| {}).unwrap()
}

pub fn tagger() -> EntityTagger {
    EntityTagger::load(&model(EntityTagger::DEFAULT_MODEL)).unwrap()
}

/// A sentence's tokens joined by spaces, and the names that its BIO tags mark.
fn annotated(row: &Record) -> (String, Vec<Name>) {
    let (mut text, mut names) = (String::new(), Vec::<Name>::new());
    for (token, tag) in row.get("tokens").unwrap().lines().zip(row.get("tags").unwrap().lines()) {
        let bytes = text.len()..text.len() + token.len();
        text.extend([token, " "]);
        match tag.split_once('-') {
            Some(("I", _)) => names.last_mut().unwrap().1.end = bytes.end,
            Some((_, label)) => names.push((EntityKind::of_label(label), bytes)),
            None => {}
        }
    }
    (text, names)
}

#[test]
#[ignore = "needs a model and data"]
fn whole_names_reach_an_f1_of_090_on_conll() {
    let rows = rows(
        "conll2003.jsonl.gz",
        &TableSpec::new("split", &[]).field("tokens", &[]).field("tags", &[]),
    );
    let test = rows.iter().filter(|row| row.required() == "test");
    let (texts, expected): (Vec<_>, Vec<_>) = test.map(annotated).unzip();
    let found =
        tag_names(&tagger(), &texts.iter().map(String::as_str).collect::<Vec<_>>()).unwrap();
    let [found, expected] = [found, expected].map(|names| -> HashSet<_> {
        (0..)
            .zip(names)
            .flat_map(|(at, names)| names.into_iter().map(move |name| (at, name)))
            .collect()
    });
    let f1 =
        2.0 * found.intersection(&expected).count() as f64 / (found.len() + expected.len()) as f64;
    println!(
        "CoNLL-2003 test: F1 {f1:.4} on {} names in {} sentences",
        expected.len(),
        texts.len()
    );
    assert!(f1 >= 0.90);
}

#[test]
#[ignore = "needs a model"]
fn title_case_and_a_dateline_do_not_mislead_the_tagger() {
    let lede = "BERLIN—Saying it was overdue, Angela Merkel sent the U.S. an invoice on Monday.";
    let story =
        Story { body: lede.into(), ..Story::new("Tired Merkel Finally Sends Huge Invoice") };
    let query = Query::new(&story, Lang::En, Some(&tagger())).unwrap();
    let found: Vec<_> = query.entities.iter().map(|e| (&lede[e.bytes.clone()], e.kind)).collect();
    assert_eq!(found, [("Angela Merkel", EntityKind::Person), ("U.S.", EntityKind::Location)]);
}
