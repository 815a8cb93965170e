//! Reads the headlines to learn, with whatever is known of the news behind them.

use quipdesk_ingest::{Record, Source, TableSpec, read_table};
use quipdesk_lang::first_words;

use crate::{Error, Recipe, Result};

/// Ten times the largest satire archive there is.
const MOST_HEADLINES: usize = 1_000_000;
const LONGEST_HEADLINE: usize = 600;
/// More than an encoder reads, and enough to find the sentence that a headline is about.
const CONTEXT_WORDS: usize = 1000;

/// A headline to learn.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Pair {
    pub headline: String,
    /// What it was written from. May be empty.
    pub context: String,
    /// A further sentence about that.
    pub background: Option<String>,
    /// Whether the file sets it aside for validation.
    pub is_held_out: bool,
}

/// The pairs of a file, without those that it keeps for testing.
pub(crate) fn read_pairs(source: &Source, recipe: Recipe) -> Result<Vec<Pair>> {
    let mut pairs = Vec::new();
    for record in records(source)? {
        let record = record?;
        let split = record.get("split").map(str::to_lowercase);
        let is_held_out = match split.as_deref() {
            None | Some("train" | "training") => false,
            Some("dev" | "val" | "valid" | "validation") => true,
            Some("test") => continue,
            Some(other) => {
                return Err(record
                    .reject(format!("a split is train, dev or test, not {other}"))
                    .into());
            }
        };
        if record.required().chars().count() > LONGEST_HEADLINE {
            let cause = format!("a headline has {LONGEST_HEADLINE} characters at most");
            return Err(record.reject(cause).into());
        }
        let context = record.get("context").unwrap_or_default();
        if context.is_empty() && recipe.has_encoder() {
            return Err(record.reject(format!("the {recipe} recipe needs a context")).into());
        }
        pairs.push(Pair {
            headline: record.required().into(),
            context: first_words(context, CONTEXT_WORDS).into(),
            background: record.get("background").map(String::from),
            is_held_out,
        });
    }
    if pairs.iter().all(|pair| pair.is_held_out) {
        return Err(Error::NoPairs(source.to_string()));
    }
    Ok(pairs)
}

/// Every headline of such a file.
pub(crate) fn read_headlines(source: &Source) -> Result<Vec<String>> {
    records(source)?.map(|record| Ok(record?.required().into())).collect()
}

fn records(source: &Source) -> Result<impl Iterator<Item = Result<Record>>> {
    let spec = TableSpec::new("satire", &["headline", "title", "título", "manchete"])
        .field("context", &["news", "serious", "lede", "text", "body"])
        .field("background", &[])
        .field("split", &[]);
    Ok(read_table(source, &spec)?.enumerate().map(|(index, record)| match index {
        MOST_HEADLINES.. => {
            Err(Error::TooManyHeadlines { file: source.to_string(), most: MOST_HEADLINES })
        }
        _ => Ok(record?),
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(name: &str, text: &str, recipe: Recipe) -> Result<Vec<Pair>> {
        read_pairs(&Source::memory(name, text), recipe)
    }

    #[test]
    fn test_rows_are_never_read_and_dev_rows_are_held_out() {
        let table = "Title;Lede;Split\nOne;Café;train\nTwo;b;TEST\nThree;c;dev\nFour;d;";
        let pairs = read("a.csv", table, Recipe::EContext).unwrap();
        let read: Vec<_> = pairs.iter().map(|pair| (&*pair.headline, pair.is_held_out)).collect();
        assert_eq!(read, [("One", false), ("Three", true), ("Four", false)]);
        assert_eq!(pairs[0].context, "Café");
    }

    #[test]
    fn a_bare_list_does_for_the_house_recipe_and_not_for_the_papers() {
        assert_eq!(read("a.txt", "One thing\nAnother", Recipe::House).unwrap().len(), 2);
        let error = read("a.txt", "One thing\nAnother", Recipe::Unfun).unwrap_err();
        assert_eq!(error.to_string(), "a.txt, line 1: the unfun recipe needs a context");
    }

    #[test]
    fn a_file_with_nothing_to_learn_is_refused() {
        let error = read("a.jsonl", r#"{"headline": "One", "split": "test"}"#, Recipe::House);
        assert_eq!(error.unwrap_err().to_string(), "a.jsonl: there are no headlines to train on");
    }
}
