//! Retrieval, tried through the public API.
//!
//! The ignored tests need real models, a real MediaWiki or data that is not in the repository.
//! `.ci/context` provides them.

mod index;
mod measured;
mod mediawiki;
mod mock;
mod ranking;
mod services;

use std::time::Duration;

use quipdesk_context::{Document, Hit, Online, Query, Source};
use quipdesk_core::Story;
use quipdesk_lang::Lang;
use tempfile::TempDir;

const NASA: &str = "NASA delays Moon landing again";

fn story(id: &str, headline: &str, body: &str, date: Option<&str>) -> Story {
    let date = date.map(|date| date.parse().unwrap());
    Story { id: Some(id.into()), body: body.into(), date, ..Story::new(headline) }
}

fn document(id: &str, title: &str, text: &str, date: Option<&str>) -> Document {
    Document::new(story(id, title, text, date), None)
}

/// A query of 10 March 2024 with exactly these entities.
fn query(lang: Lang, names: &[&str]) -> Query {
    let mut query = Query::new(&story("", NASA, "", Some("2024-03-10")), lang, None).unwrap();
    let model = query.entities[0].clone();
    query.entities = vec![model; names.len()];
    query.entities.iter_mut().zip(names).for_each(|(entity, name)| entity.text = (*name).into());
    query
}

fn search(source: &dyn Source, query: &Query) -> Result<Vec<Hit>, String> {
    let mut hits = Vec::new();
    source.search(query, &mut hits).map_err(|error| error.to_string())?;
    Ok(hits)
}

fn titles(hits: &[Hit]) -> Vec<&str> {
    hits.iter().map(|hit| hit.document.title.as_str()).collect()
}

/// Settings with an empty cache, which lasts as long as the folder.
fn online() -> (TempDir, Online) {
    let folder = TempDir::new().unwrap();
    let (cache, contact) = (folder.path().into(), Some("desk@example.com".into()));
    (folder, Online { cache, contact, timeout: Duration::from_secs(60) })
}
