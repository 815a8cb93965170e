//! Makes the satire writer's training data, and the two packs.

mod judge;
mod news;
mod pairs;

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Subcommand;
use quipdesk::{neural::Adapter, satire::Seen};
use serde::Deserialize;

use crate::{corpus, paths, study::print};

#[derive(Subcommand)]
pub enum Task {
    /// Print these rounds of the writer's training pairs, for `quipdesk train`
    Pairs { rounds: Vec<u8> },
    /// Put a trained adapter in the writer's pack, and hashes of known headlines in the judge's
    Pack { adapter: PathBuf },
    /// Print the stories whose lines are rated for the judge
    Stories,
    /// Add what `quipdesk survey export --ratings` gives for those stories to the judge's ratings
    Keep { ratings: PathBuf },
    /// Fit the judge to its ratings, through the writer that is in the pack
    Judge,
    /// Print the paper's test contexts that are kept out of all fitting, with its published lines
    Contexts,
}

pub fn run(task: Task) -> Result<()> {
    match task {
        Task::Pairs { rounds } => {
            rounds.iter().try_for_each(|&it| print(pairs::of_round(it)?.into_iter()))
        }
        Task::Pack { adapter } => pack(&adapter),
        Task::Stories => print(news::for_judge()?.into_iter().map(news::row)),
        Task::Keep { ratings } => judge::keep(ratings),
        Task::Judge => judge::fit(),
        Task::Contexts => print(news::test_contexts()?.into_iter()),
    }
}

fn folder(pack: &str) -> PathBuf {
    paths::root().join(format!("crates/quipdesk-pack-satire-{pack}"))
}

fn pack(adapter: &Path) -> Result<()> {
    #[derive(Deserialize)]
    struct Published {
        headline: String,
    }
    Adapter::open(adapter)?.to_bf16().save(&folder("writer"))?;
    // The base model may have met real satire, which must not come back as our own.
    let published = corpus::rows::<Published>("en/satire.jsonl.gz")?.into_iter();
    let headlines: Vec<String> = published.map(|row| row.headline).chain(pairs::lines()?).collect();
    let seen = Seen::of(&headlines.iter().map(String::as_str).collect::<Vec<_>>());
    paths::write_pack(&folder("judge").join("seen.bin"), seen.as_bytes())
}
