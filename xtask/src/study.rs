//! The inputs of quipdesk's own blind studies, as JSON Lines for `quipdesk` and `quipdesk survey`.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    io::{Write, stdout},
    path::PathBuf,
};

use anyhow::Result;
use clap::Subcommand;
use quipdesk::{Brief, Story};
use quipdesk_core::Assignment;
use quipdesk_lang::Lang;
use quipdesk_wordplay::{
    Bank,
    fitting::{self, Models},
};
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus, seq::SliceRandom};
use serde_json::{Value, json};

use crate::{
    corpus::{self, Fold},
    labels::{self, Labelled},
};

#[derive(Subcommand)]
pub enum Task {
    /// Print harmless headlines that nothing was fitted on
    Stories {
        #[arg(default_value_t = 100)]
        count: usize,
        /// How many to pass over first
        #[arg(long, default_value_t = 0)]
        skip: usize,
        /// Take the ranker's stories instead, each with random swaps for it to learn from
        #[arg(long)]
        training: bool,
    },
    /// Print the lines that TECo published for its 50 headlines
    Teco,
    /// Add what `quipdesk survey export --ratings` gives for the ranker's stories to its ratings
    Keep { ratings: PathBuf },
}

pub fn run(lang: Lang, task: &Task) -> Result<()> {
    match *task {
        Task::Stories { count, skip, training } => {
            let stories = harmless(lang, if training { Fold::Rating } else { Fold::Test })?;
            print(stories.skip(skip).take(count).map(|Labelled { key, story, .. }| {
                let mut row = json!({"id": key, "headline": story.headline});
                if training {
                    row["line"] = random_swaps(&story, lang).into();
                }
                row
            }))
        }
        Task::Teco if lang == Lang::Pt => teco(),
        Task::Teco => Ok(()),
        Task::Keep { ref ratings } => keep(lang, ratings.clone()),
    }
}

pub fn print(mut rows: impl Iterator<Item = Value>) -> Result<()> {
    Ok(rows.try_for_each(|row| writeln!(stdout(), "{row}"))?)
}

fn harmless(lang: Lang, fold: Fold) -> Result<impl Iterator<Item = Labelled>> {
    let stories = labels::stories(lang)?.into_iter();
    Ok(stories.filter(move |story| story.fold == fold && story.class == "harmless"))
}

/// One candidate of each method that bends an expression: lines that the ranker would never offer.
fn random_swaps(story: &Story, lang: Lang) -> Vec<String> {
    let brief = Brief { locale: Some(lang.into()), ..Brief::default() };
    let assignment = Assignment::new(story, &brief).expect("the language is given");
    let mut candidates =
        fitting::candidates(Bank::built_in(lang), Models::built_in(lang), &assignment, 1)
            .unwrap_or_default();
    candidates.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(fitting::key(&story.headline)));
    let bent = candidates.into_iter().filter(|(line, _)| !line.swaps.is_empty());
    let by_method: BTreeMap<_, _> = bent.map(|(line, _)| (line.method, line.text)).collect();
    by_method.into_values().collect()
}

/// Each of the paper's eight processes is a system.
fn teco() -> Result<()> {
    #[derive(serde::Deserialize)]
    struct Published {
        headline: String,
        outputs: BTreeMap<String, Value>,
    }
    let published = corpus::rows("pt/teco_adaptations.jsonl")?.into_iter();
    print(published.flat_map(|Published { headline, outputs }| {
        outputs.into_iter().map(move |(process, output)| {
            json!({"headline": headline, "system": process, "line": output["text"]})
        })
    }))
}

/// Lines that already have a rating keep it. A story of any other fold is refused.
fn keep(lang: Lang, path: PathBuf) -> Result<()> {
    let keys: HashMap<_, _> = harmless(lang, Fold::Rating)?
        .map(|story| (fitting::key(&story.story.headline), story.key))
        .collect();
    let rated = labels::ratings(lang)?.into_iter();
    let mut rated: BTreeSet<_> = rated.map(|old| (old.key, fitting::key(&old.line))).collect();
    labels::add_ratings(labels::path("ratings", lang), path, |record| {
        let key = record.get("story").and_then(|story| keys.get(&fitting::key(story)));
        let key = key.ok_or_else(|| record.reject("not one of the ranker's stories"))?;
        Ok(rated.insert((key.clone(), fitting::key(record.required()))).then(|| key.clone()))
    })
}
