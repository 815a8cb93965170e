//! The real sentences that satire was written and rated for, by the keys that labels know them by.

use std::collections::BTreeMap;

use anyhow::Result;
use quipdesk::{Lang, Story};
use quipdesk_lang::{first_words, sentences};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{corpus, labels, paths};

const MOST_WORDS: usize = 30;
const TEST_CONTEXTS: usize = 100;
const ENCYCLOPEDIA_STORIES: usize = 80;
/// No training pair was written for a story whose key starts with this, nor for a test story.
const JUDGE_FOLD: char = '2';

/// A sentence as it was published, with the rest of its article if there is one.
pub fn all() -> Result<BTreeMap<String, Story>> {
    #[derive(Deserialize)]
    struct Article {
        headline: String,
        #[serde(default)]
        body: String,
    }
    let listed = paths::read(paths::data("en/headlines.txt"))?;
    let mut stories: Vec<_> = listed.lines().map(Story::new).collect();
    for context in contexts()? {
        let ends = first_words(&context, MOST_WORDS).match_indices(['.', '!', '?']);
        stories.extend(ends.map(|(end, _)| Story::new(&context[..=end])));
    }
    for file in ["en/news_articles.jsonl.gz", "en/stories.jsonl.gz"] {
        let articles = corpus::rows(file)?.into_iter();
        stories.extend(
            articles.map(|Article { headline, body }| Story { body, ..Story::new(headline) }),
        );
    }
    Ok(stories.into_iter().map(|story| (corpus::key(&story.headline), story)).collect())
}

/// Harmless headlines and encyclopedia sentences that the writer never saw.
pub fn for_judge() -> Result<Vec<(String, String)>> {
    let labelled = labels::stories(Lang::En)?.into_iter().filter(|story| story.class == "harmless");
    let headlines = labelled.map(|labelled| (labelled.key, labelled.story.headline));
    let openings: BTreeMap<_, _> =
        openings()?.into_iter().map(|it| (corpus::key(&it), it)).collect();
    let is_unseen = |(key, _): &(String, String)| key.starts_with(JUDGE_FOLD);
    let tested: Vec<String> = test_contexts()?.iter().map(|row| row["text"].to_string()).collect();
    let is_untested = |(_, text): &(String, String)| !tested.iter().any(|it| it.contains(text));
    let openings = openings.into_iter().filter(is_unseen).filter(is_untested);
    Ok(headlines.filter(is_unseen).chain(openings.take(ENCYCLOPEDIA_STORIES)).collect())
}

pub fn row((key, headline): (String, String)) -> Value {
    json!({"id": key, "headline": headline})
}

/// The first of the paper's test contexts, each with its `text` and published lines.
pub fn test_contexts() -> Result<Vec<Value>> {
    let mut rows = corpus::rows::<Value>("en/paper_generations.jsonl.gz")?;
    rows.truncate(TEST_CONTEXTS);
    rows.iter_mut().for_each(|row| row["text"] = row["context"].clone());
    Ok(rows)
}

/// The first sentence of each of the paper's training contexts, where it is of a headline's length.
fn openings() -> Result<Vec<String>> {
    let first = |context: &String| Some(sentences(Lang::En, context).next()?.to_owned());
    let fits = |text: &String| (8..=MOST_WORDS).contains(&text.split_whitespace().count());
    Ok(contexts()?.iter().filter_map(first).filter(fits).collect())
}

fn contexts() -> Result<Vec<String>> {
    #[derive(Deserialize)]
    struct Pair {
        split: String,
        context: String,
    }
    let pairs = corpus::rows::<Pair>("en/paper_contexts.jsonl.gz")?.into_iter();
    Ok(pairs.filter(|pair| pair.split == "train").map(|pair| pair.context).collect())
}
