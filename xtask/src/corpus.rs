//! The real headlines that models are fitted and tested on.
//!
//! They belong to their publishers, so labels refer to them by a hash, which also fixes their fold.

use std::collections::BTreeMap;

use anyhow::Result;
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

/// A language's headlines by key, cleared of debris.
pub fn headlines(lang: Lang) -> Result<BTreeMap<String, Story>> {
    let mut lines: Vec<String> = paths::read(paths::data(format!("{lang}/headlines.txt")))?
        .lines()
        .map(String::from)
        .collect();
    let articles = format!("{lang}/stories.jsonl.gz");
    if paths::data(&articles).exists() {
        lines.extend(rows::<Headlined>(&articles)?.into_iter().map(|row| row.headline));
    }
    let key = |line: &str| format!("{:x}", Sha256::digest(line.trim()))[..12].to_owned();
    Ok(lines.iter().filter_map(|line| Some((key(line), story_from_text(line).ok()?))).collect())
}

#[derive(serde::Deserialize)]
struct Headlined {
    headline: String,
}

/// The rows of a JSON Lines file of the public data.
pub fn rows<T: DeserializeOwned>(file: &str) -> Result<Vec<T>> {
    paths::read(paths::data(file))?.lines().map(|line| Ok(serde_json::from_str(line)?)).collect()
}
