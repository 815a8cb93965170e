//! The model-written labels and ratings in `xtask/labels`.

use std::{fs::File, io::Write, path::PathBuf};

use anyhow::{Context, Result};
use quipdesk::{
    Story,
    ingest::{Record, Source, TableSpec, read_table},
};
use quipdesk_lang::Lang;

use crate::{
    corpus::{self, Fold},
    paths,
};

/// The four questions asked of a line, in the order of a rating's answers.
pub const QUESTIONS: [&str; 4] = ["sound", "related", "funny", "usable"];
const EDITOR_COLUMNS: [&str; 4] = ["tags", "subject", "picks", "pun"];

/// A headline and what was said of it. Only harmless ones outside the test fold have more than a
/// class.
pub struct Labelled {
    pub key: String,
    pub fold: Fold,
    pub story: Story,
    /// `grim`, `borderline` or `harmless`.
    pub class: String,
    /// Its situations, and `good` or `bad` if it is either.
    pub tags: Vec<String>,
    /// The words that say what it is about.
    pub subject: Vec<String>,
    /// Expressions that an editor could print above it.
    pub picks: Vec<String>,
    /// An expression, one of its words, and the word that makes a pun in its place.
    pub pun: Option<[String; 3]>,
}

/// A line's answers to [`QUESTIONS`].
pub struct Rating {
    pub key: String,
    pub line: String,
    pub answers: [u8; 4],
}

pub fn path(table: &str, lang: Lang) -> PathBuf {
    paths::root().join(format!("xtask/labels/{table}-{lang}.tsv"))
}

/// The records of a table whose first named column is required.
pub fn records(path: PathBuf, columns: &[&str]) -> Result<Vec<Record>> {
    let spec = columns[1..]
        .iter()
        .fold(TableSpec::new(columns[0], &[]), |spec, name| spec.field(name, &[]));
    Ok(read_table(&Source::File(path), &spec.requiring_header())?.collect::<Result<_, _>>()?)
}

/// The real headlines that have labels, in key order.
pub fn stories(lang: Lang) -> Result<Vec<Labelled>> {
    let mut headlines = corpus::headlines(lang)?;
    let records =
        records(path("stories", lang), &[&["key", "class"], &EDITOR_COLUMNS[..]].concat())?;
    let labelled = records.iter().filter_map(|record| {
        let (key, story) = headlines.remove_entry(record.required())?;
        Some(Labelled {
            fold: Fold::of(&key),
            key,
            class: record.get("class")?.to_owned(),
            ..labelled(story, record)
        })
    });
    Ok(labelled.collect())
}

/// Invented harmless headlines, with labels like those of the real ones.
pub fn invented(lang: Lang) -> Result<Vec<Labelled>> {
    let records = records(path("invented", lang), &[&["headline"], &EDITOR_COLUMNS[..]].concat())?;
    Ok(records.iter().map(|record| labelled(Story::new(record.required()), record)).collect())
}

fn labelled(story: Story, record: &Record) -> Labelled {
    let list = |field, separator| -> Vec<String> {
        record
            .get(field)
            .into_iter()
            .flat_map(|cell| cell.split(separator))
            .map(String::from)
            .collect()
    };
    Labelled {
        key: String::new(),
        fold: Fold::Reading,
        story,
        class: "harmless".into(),
        tags: list("tags", ' '),
        subject: list("subject", ' '),
        picks: list("picks", ';'),
        pun: list("pun", '>').try_into().ok(),
    }
}

/// A table of headlines that have only a class: invented ones, and old ones given by key.
pub fn classed(table: &str, lang: Lang) -> Result<Vec<(String, String)>> {
    let archive = corpus::archive(lang)?;
    let example = |record: &Record| {
        let headline = match record.get("key") {
            Some(key) => {
                &archive.get(key).ok_or_else(|| record.reject("no headline has this key"))?.headline
            }
            None => record.get("headline").ok_or_else(|| record.reject("no headline or key"))?,
        };
        Ok((headline.to_owned(), record.required().to_owned()))
    };
    records(path(table, lang), &["class", "headline", "key"])?.iter().map(example).collect()
}

pub fn ratings(lang: Lang) -> Result<Vec<Rating>> {
    let records = records(path("ratings", lang), &[&["key", "line"], &QUESTIONS[..]].concat())?;
    let rating = |record: &Record| {
        let line = record.get("line").context("no line")?.to_owned();
        Ok(Rating { key: record.required().to_owned(), line, answers: answers(record)? })
    };
    records.iter().map(rating).collect()
}

/// A record's answers to [`QUESTIONS`], each within its scale.
pub fn answers(record: &Record) -> Result<[u8; 4]> {
    let mut answers = [0; 4];
    for ((answer, question), scale) in
        answers.iter_mut().zip(QUESTIONS).zip([0..=1, 1..=3, 1..=3, 0..=1])
    {
        let given = record
            .get(question)
            .and_then(|cell| cell.parse().ok())
            .filter(|given| scale.contains(given));
        *answer = given.ok_or_else(|| {
            record.reject(format!("{question} should be {} to {}", scale.start(), scale.end()))
        })?;
    }
    Ok(answers)
}

/// Appends what `quipdesk survey export --ratings` wrote to a table of ratings. `key_of` gives a
/// row's story its key, or `None` to pass over the row; an error refuses the whole file.
pub fn add_ratings(
    table: PathBuf,
    exported: PathBuf,
    mut key_of: impl FnMut(&Record) -> Result<Option<String>>,
) -> Result<()> {
    let mut rows = String::new();
    for record in records(exported, &[&["line", "story"], &QUESTIONS[..]].concat())? {
        let key = key_of(&record)?;
        let (line, [sound, related, funny, usable]) = (record.required(), answers(&record)?);
        if let Some(key) = key {
            rows += &format!("{key}\t{line}\t{sound}\t{related}\t{funny}\t{usable}\n");
        }
    }
    Ok(File::options().append(true).open(table)?.write_all(rows.as_bytes())?)
}
