//! The readers, tried through the public API.

mod documents;
mod downloads;
mod feeds;
mod json;
mod properties;
mod real_data;
mod tables;
mod workbooks;

use quipdesk_core::Story;
use quipdesk_ingest::{ReadOptions, Source, Stories, read_stories};

fn open(name: &str, bytes: impl AsRef<[u8]>) -> Stories {
    read_stories(&Source::memory(name, bytes), &ReadOptions::default()).unwrap()
}

fn stories(name: &str, bytes: impl AsRef<[u8]>) -> Vec<Story> {
    open(name, bytes).map(|row| row.story.unwrap()).collect()
}

/// Each row as its line number and headline, or as its error.
fn outline(name: &str, bytes: impl AsRef<[u8]>) -> Vec<String> {
    let describe = |row: quipdesk_ingest::Row| match row.story {
        Ok(story) => format!("{} {}", row.line, story.headline),
        Err(error) => error.to_string(),
    };
    open(name, bytes).map(describe).collect()
}

/// The message with which a whole source is refused.
fn refusal(name: &str, bytes: impl AsRef<[u8]>) -> String {
    let outcome = read_stories(&Source::memory(name, bytes), &ReadOptions::default());
    outcome.err().expect("the source should be refused").to_string()
}
