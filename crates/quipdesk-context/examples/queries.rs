//! Times searches of an index for `tools/benchmark.py`: `queries INDEX STORIES`.
//!
//! Prints the seconds, and each search's terms and week so that a peer can run the same ones.

use std::env;
use std::time::Instant;

use anyhow::{Context, Result};
use quipdesk_context::{Index, Query, Source};
use quipdesk_ingest::{ReadOptions, read_stories};
use quipdesk_lang::Lang;
use serde_json::json;

fn main() -> Result<()> {
    let (index, stories) =
        env::args().nth(1).zip(env::args().nth(2)).context("give INDEX STORIES")?;
    let index = Index::open(index.as_ref())?;
    let stories = read_stories(&quipdesk_ingest::Source::parse(&stories), &ReadOptions::default())?;
    let queries = stories.map(|row| Ok(Query::new(&row.story?, Lang::En, None)?));
    let queries: Vec<Query> = queries.collect::<Result<_>>()?;

    let (start, mut hits) = (Instant::now(), Vec::new());
    queries.iter().try_for_each(|query| index.search(query, &mut hits))?;
    let seconds = start.elapsed().as_secs_f64();

    let describe =
        |query: &Query| json!({"terms": query.terms().collect::<Vec<_>>(), "week": query.week()});
    let searches: Vec<_> = queries.iter().map(describe).collect();
    println!("{}", json!({"seconds": seconds, "hits": hits.len(), "searches": searches}));
    Ok(())
}
