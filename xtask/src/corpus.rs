//! The real headlines that models are fitted and tested on.
//!
//! They belong to their publishers, so labels refer to them by a hash, which also fixes their fold.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use quipdesk::{Story, ingest::story_from_text};
use quipdesk_lang::Lang;
use serde::{Serialize, de::DeserializeOwned};
use sha2::{Digest, Sha256};

use crate::paths;

/// What a headline may be used for.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Fold {
    /// Nothing is fitted or tuned on it.
    Test,
    /// Its lines are rated, for the ranker.
    Rating,
    /// It teaches the models that feed the ranker.
    Reading,
}

impl Fold {
    pub fn of(key: &str) -> Self {
        match key.as_bytes()[0] {
            b'0' | b'1' => Self::Test,
            b'2'..=b'5' => Self::Rating,
            _ => Self::Reading,
        }
    }
}

/// A language's recent headlines by key, cleared of debris.
pub fn headlines(lang: Lang) -> Result<BTreeMap<String, Story>> {
    let listed = paths::read(paths::data(format!("{lang}/headlines.txt")))?;
    Ok(keyed(listed.lines().map(String::from).chain(headlines_of(lang, &["stories"])?)))
}

/// Older headlines.
pub fn archive(lang: Lang) -> Result<BTreeMap<String, Story>> {
    Ok(keyed(headlines_of(lang, &["news_articles", "real_headlines"])?))
}

/// What labels call a headline, as it was published.
pub fn key(headline: &str) -> String {
    format!("{:x}", Sha256::digest(headline.trim()))[..12].to_owned()
}

fn keyed(lines: impl IntoIterator<Item = String>) -> BTreeMap<String, Story> {
    lines.into_iter().filter_map(|line| Some((key(&line), story_from_text(&line).ok()?))).collect()
}

/// The headlines in those of the collections that the language has.
fn headlines_of(lang: Lang, collections: &[&str]) -> Result<Vec<String>> {
    #[derive(serde::Deserialize)]
    struct Row {
        headline: String,
    }
    let files = collections.iter().map(|name| format!("{lang}/{name}.jsonl.gz"));
    let mut headlines = Vec::new();
    for file in files.filter(|file| paths::data(file).exists()) {
        headlines.extend(rows::<Row>(&file)?.into_iter().map(|row| row.headline));
    }
    Ok(headlines)
}

/// The rows of a JSON Lines file of the public data.
pub fn rows<T: DeserializeOwned>(file: &str) -> Result<Vec<T>> {
    let text = paths::read(paths::data(file))?;
    let rows = serde_json::Deserializer::from_str(&text).into_iter();
    rows.collect::<Result<_, _>>().with_context(|| format!("cannot read {file}"))
}
