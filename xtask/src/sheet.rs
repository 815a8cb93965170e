//! Blind rating: a sheet of shuffled lines for a rater, and a key that stays with the maker.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs::{self, File},
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use clap::{Subcommand, ValueEnum};
use quipdesk::{Brief, Desk, Method, Story, WordplayOptions, ingest::CsvWriter};
use quipdesk_core::Assignment;
use quipdesk_lang::Lang;
use quipdesk_wordplay::{
    Bank,
    fitting::{self, Models},
};
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus, seq::SliceRandom};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    corpus::{self, Fold},
    eval::Rate,
    labels::{self, QUESTIONS},
    paths,
};

#[derive(Subcommand)]
pub enum Task {
    /// Write sheet-LANG.csv for the rater, and key-LANG.json
    Make {
        folder: PathBuf,
        #[arg(long, default_value = "test")]
        study: Study,
        /// How many harmless stories to take
        #[arg(long, default_value_t = 100)]
        stories: usize,
        /// How many to pass over first
        #[arg(long, default_value_t = 0)]
        skip: usize,
    },
    /// Report each system's rates from a filled sheet
    Score {
        folder: PathBuf,
        /// Add the ratings of a training sheet to those that the ranker is fitted on
        #[arg(long)]
        keep: bool,
    },
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Study {
    /// The default method beside two of the paper's, on stories that nothing was fitted on
    Test,
    /// The default method beside TECo's published Portuguese lines, on its 50 headlines
    Teco,
    /// Lines that have no rating yet, on the ranker's stories
    Training,
    /// Random swaps on the ranker's stories, so that it also meets lines it would never offer
    Random,
}

/// One story of the key: each system's lines, best first.
#[derive(Serialize, Deserialize)]
struct Item {
    key: String,
    headline: String,
    systems: BTreeMap<String, Vec<String>>,
}

pub fn run(lang: Lang, task: &Task) -> Result<()> {
    match task {
        &Task::Make { ref folder, study, stories, skip } => {
            let items = if study == Study::Teco {
                teco_items(lang)?
            } else {
                corpus_items(lang, study, skip, stories)?
            };
            write(lang, folder, &items)
        }
        Task::Score { folder, keep } => score(lang, folder, *keep),
    }
}

/// A story that is withheld or fails gets no lines, and so counts against the system.
fn lines(desk: &Desk, story: &Story, lang: Lang, method: Method, count: usize) -> Vec<String> {
    let brief = Brief { locale: Some(lang.into()), count, ..Brief::default() };
    let report = desk
        .wordplay(story, &WordplayOptions { brief, method, ..WordplayOptions::default() })
        .unwrap_or_default();
    report.suggestions.iter().map(|line| disguised(&line.text)).collect()
}

/// So that formatting gives nothing away.
fn disguised(line: &str) -> String {
    line.trim_end_matches('.').to_lowercase()
}

fn corpus_items(lang: Lang, study: Study, skip: usize, count: usize) -> Result<Vec<Item>> {
    let (fold, systems) = match study {
        Study::Training => (Fold::Rating, &[(Method::Best, 7), (Method::Sound, 2)][..]),
        Study::Random => (Fold::Rating, &[][..]),
        Study::Test | Study::Teco => {
            (Fold::Test, &[(Method::Best, 5), (Method::Tfidf, 1), (Method::Substitution, 1)][..])
        }
    };
    let rated: BTreeSet<_> =
        labels::ratings(lang)?.into_iter().map(|rating| (rating.key, rating.line)).collect();
    let stories = labels::stories(lang)?
        .into_iter()
        .filter(|story| story.fold == fold && story.class == "harmless");
    let desk = Desk::default();
    let items = stories.skip(skip).take(count).collect::<Vec<_>>().into_par_iter().map(|story| {
        let systems = systems.iter().map(|&(method, count)| {
            let offered = lines(
                &desk,
                &story.story,
                lang,
                method,
                if fold == Fold::Test { count } else { 25 },
            );
            let unrated = offered
                .into_iter()
                .filter(|line| !rated.contains(&(story.key.clone(), line.clone())));
            (method.to_string(), unrated.take(count).collect())
        });
        let random = (study == Study::Random)
            .then(|| ("random".to_owned(), random_swaps(&story.story, lang)));
        Item {
            systems: systems.chain(random).collect(),
            key: story.key,
            headline: story.story.headline,
        }
    });
    Ok(items.collect())
}

/// One candidate of each method that bends an expression.
fn random_swaps(story: &Story, lang: Lang) -> Vec<String> {
    let brief = Brief { locale: Some(lang.into()), ..Brief::default() };
    let assignment = Assignment::new(story, &brief).expect("the language is given");
    let mut candidates =
        fitting::candidates(Bank::built_in(lang), Models::built_in(lang), &assignment, 1)
            .unwrap_or_default();
    candidates.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(fitting::key(&story.headline)));
    let by_method: BTreeMap<_, _> = candidates
        .iter()
        .filter(|(line, _)| !line.swaps.is_empty())
        .map(|(line, _)| (line.method, disguised(&line.text)))
        .collect();
    by_method.into_values().collect()
}

fn teco_items(lang: Lang) -> Result<Vec<Item>> {
    #[derive(Deserialize)]
    struct Published {
        headline: String,
        outputs: BTreeMap<String, Output>,
    }
    #[derive(Deserialize)]
    struct Output {
        text: Option<String>,
    }
    let desk = Desk::default();
    let items = corpus::rows(&format!("{lang}/teco_adaptations.jsonl"))?.into_iter().map(
        |Published { headline, outputs }| {
            let published = outputs.into_iter().map(|(process, output)| {
                (
                    format!("TECo {process}"),
                    output.text.iter().map(|text| disguised(text)).collect(),
                )
            });
            let ours = (
                Method::Best.to_string(),
                lines(&desk, &Story::new(&headline), lang, Method::Best, 5),
            );
            Item { key: String::new(), systems: published.chain([ours]).collect(), headline }
        },
    );
    Ok(items.collect())
}

/// Each story's distinct lines in a shuffled order. A row's place in this list is its id.
fn rows(items: &[Item]) -> Vec<(usize, &str)> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    let stories = items.iter().enumerate().flat_map(|(story, item)| {
        let distinct: BTreeSet<&str> =
            item.systems.values().flatten().map(String::as_str).collect();
        let mut lines = Vec::from_iter(distinct);
        lines.shuffle(&mut rng);
        lines.into_iter().map(move |line| (story, line))
    });
    stories.collect()
}

fn write(lang: Lang, folder: &Path, items: &[Item]) -> Result<()> {
    fs::create_dir_all(folder)?;
    let path = folder.join(format!("sheet-{lang}.csv"));
    let file =
        File::create_new(&path).with_context(|| format!("cannot start {}", path.display()))?;
    let mut sheet =
        CsvWriter::new(file, &[], &[&["id", "story", "line"], &QUESTIONS[..]].concat())?;
    for (id, (story, line)) in rows(items).into_iter().enumerate() {
        sheet.write_row(&[], &[&id.to_string(), &items[story].headline, line, "", "", "", ""])?;
    }
    sheet.into_inner()?;
    Ok(fs::write(folder.join(format!("key-{lang}.json")), serde_json::to_vec_pretty(items)?)?)
}

fn score(lang: Lang, folder: &Path, keep: bool) -> Result<()> {
    let items: Vec<Item> =
        serde_json::from_str(&paths::read(folder.join(format!("key-{lang}.json")))?)?;
    let rows = rows(&items);
    let mut answers = BTreeMap::new();
    for record in labels::records(
        folder.join(format!("sheet-{lang}.csv")),
        &[&["id"], &QUESTIONS[..]].concat(),
    )? {
        let row = record.required().parse().ok().and_then(|id: usize| rows.get(id));
        answers.insert(*row.ok_or_else(|| record.reject("no such id"))?, labels::answers(&record)?);
    }
    anyhow::ensure!(
        answers.len() == rows.len(),
        "the sheet has {} of its {} rows",
        answers.len(),
        rows.len()
    );

    println!(
        "| {} | First usable | Any usable | First sound | First clearly related | First funny |",
        lang.name()
    );
    for system in items.iter().flat_map(|item| item.systems.keys()).collect::<BTreeSet<_>>() {
        let rate = |depth: usize, question: usize, least: u8| {
            Rate::of(items.iter().enumerate().map(|(story, item)| {
                let mut lines = item.systems.get(system).into_iter().flatten().take(depth);
                lines.any(|line| answers[&(story, line.as_str())][question] >= least)
            }))
        };
        println!(
            "| {system} | {} | {} | {} | {} | {} |",
            rate(1, 3, 1),
            rate(5, 3, 1),
            rate(1, 0, 1),
            rate(1, 1, 3),
            rate(1, 2, 2)
        );
    }
    if keep {
        anyhow::ensure!(
            items.iter().all(|item| !item.key.is_empty() && Fold::of(&item.key) == Fold::Rating),
            "not a training sheet"
        );
        let mut ratings = File::options().append(true).open(labels::path("ratings", lang))?;
        for ((story, line), [sound, related, funny, usable]) in answers {
            writeln!(
                ratings,
                "{}\t{line}\t{sound}\t{related}\t{funny}\t{usable}",
                items[story].key
            )?;
        }
    }
    Ok(())
}
