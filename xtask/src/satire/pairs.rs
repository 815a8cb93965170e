//! The model-written lines that the writer learns from.

use anyhow::Result;
use quipdesk::{Lang, Story, ingest::Record};
use quipdesk_lang::first_words;
use serde_json::{Value, json};

use super::news;
use crate::labels;

/// `news` is the key of a real story, or else an invented premise. `background` counts the words of
/// the article that were shown with it.
fn records() -> Result<Vec<Record>> {
    labels::records(labels::path("satire", Lang::En), &["line", "round", "news", "background"])
}

pub fn lines() -> Result<Vec<String>> {
    Ok(records()?.iter().map(|record| record.required().into()).collect())
}

pub fn of_round(round: u8) -> Result<Vec<Value>> {
    let (stories, round) = (news::all()?, round.to_string());
    let pair = |record: &Record| {
        let news = record.get("news").ok_or_else(|| record.reject("no news"))?;
        let story = stories.get(news).cloned().unwrap_or_else(|| Story::new(news));
        let words = record.get("background").map(str::parse).transpose()?;
        let background = words.map(|words| first_words(&story.body, words));
        Ok(
            json!({"context": story.headline, "background": background, "headline": record.required()}),
        )
    };
    records()?.iter().filter(|record| record.get("round") == Some(&round)).map(pair).collect()
}
