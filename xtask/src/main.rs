//! `cargo xtask`: builds the packs, fits the models, and measures quality and speed.

mod bench;
mod corpus;
mod eval;
mod fit;
mod labels;
mod neural;
mod packs;
mod paths;
mod python;
mod satire;
mod study;
mod treebank;

use anyhow::Result;
use clap::{Parser, Subcommand};
use quipdesk_lang::Lang;

/// Development tasks. Public data is read from `QUIPDESK_SHARED`, by default `../shared`.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
struct Cli {
    #[command(subcommand)]
    task: Task,
    /// Work on one language only
    #[arg(long, global = true)]
    lang: Option<Lang>,
}

#[derive(Subcommand)]
enum Task {
    /// Rebuild every pack from its sources: the languages, then the banks, then the models
    Packs,
    /// Rebuild the language packs alone
    Language {
        /// Reuse the tables that the last run derived
        #[arg(long)]
        reuse_tables: bool,
    },
    /// Compile the banks after their tables have been edited
    Bank,
    /// Fit the sensitivity and wordplay models to the labels and ratings
    Fit {
        /// Run these stages only, keeping the ranker's stories out of the others
        stages: Vec<fit::Stage>,
    },
    /// Measure on public data, and fail below the documented floors
    Eval {
        /// What to measure [default: everything]
        checks: Vec<eval::Check>,
    },
    /// Print the inputs of a blind study, or keep its ratings for the ranker
    #[command(subcommand)]
    Study(study::Task),
    /// Make the satire writer's data and packs, and fit its judge
    #[command(subcommand)]
    Satire(satire::Task),
    /// Time a job, and print `{"job": ..., "seconds": ...}` last
    Bench {
        #[arg(value_parser = bench::job_parser())]
        job: bench::Job,
    },
    /// Compare every real model with its stored PyTorch results
    Verify,
}

fn main() -> Result<()> {
    let cli = Cli::parse();
    let langs = cli.lang.map_or(Lang::ALL.to_vec(), |lang| vec![lang]);
    let each = |task: &dyn Fn(Lang) -> Result<()>| langs.iter().try_for_each(|&lang| task(lang));
    match cli.task {
        Task::Packs => packs::rebuild(&langs),
        Task::Language { reuse_tables } => each(&|lang| packs::language::build(lang, reuse_tables)),
        Task::Bank => each(&packs::bank::build),
        Task::Fit { stages } => each(&|lang| fit::run(lang, &stages)),
        Task::Eval { checks } => each(&|lang| eval::run(lang, &checks)),
        Task::Study(task) => each(&|lang| study::run(lang, &task)),
        Task::Satire(task) => satire::run(task),
        Task::Bench { job } => bench::run(job),
        Task::Verify => neural::verify(),
    }
}
