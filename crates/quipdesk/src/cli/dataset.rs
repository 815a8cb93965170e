//! `quipdesk dataset`.

use std::{io::Write, path::PathBuf};

use anyhow::anyhow;
use indicatif::{ProgressBar, ProgressStyle};
use quipdesk::{
    Desk, Lang, Locale, Story,
    context::{
        Retriever,
        dataset::{Dataset, Plan, Split},
    },
    ingest::{self, Output, ReadOptions, Source},
};
use rayon::prelude::*;

use super::{
    Failure, batch,
    retrieval::{RecipeOptions, RetrievalOptions},
    tell, wrong_call,
};

/// How much work an interruption can lose, for each core.
const ARTICLES_PER_THREAD: usize = 8;
/// How often progress is written out where no bar can be drawn.
const REPORTS: usize = 20;

#[derive(clap::Args)]
pub struct Args {
    /// Satirical articles, each with a headline, a lede or text, and if possible a date
    #[arg(short, long, value_name = "FILE|URL|-")]
    input: String,
    /// The column that holds the headlines, if it has none of the usual names
    #[arg(long, value_name = "NAME")]
    column: Option<String>,
    /// Write JSON Lines to this file, which appears only once it is complete
    #[arg(short, long, visible_alias = "out", value_name = "FILE")]
    output: Option<PathBuf>,
    /// en or pt [default: detected for each article]
    #[arg(short, long)]
    lang: Option<Locale>,
    /// Leave out articles that have no date
    #[arg(long)]
    dated: bool,
    /// Keep articles for which nothing relevant is found, with an empty context
    #[arg(long)]
    keep_empty: bool,
    /// Draw up to this many more contexts by chance for each training headline
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u64).range(..=100))]
    samples: u64,
    #[command(flatten)]
    retrieval: RetrievalOptions,
    #[command(flatten)]
    recipe: RecipeOptions,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let source = Source::parse(&args.input);
    let inputs = [vec![source.clone()], args.retrieval.feeds()].concat();
    // Tried now, but opened only at the end, so that a kill leaves no draft behind.
    let open_output = || Output::open(args.output.as_deref(), &inputs);
    open_output().map_err(wrong_call)?;
    let (articles, unreadable) = read(&source, &args)?;
    let lang = args.lang.map(|locale| locale.lang);
    let desk = args.retrieval.equip(Desk::default(), lang)?;
    if !desk.retriever().has_sources() {
        return Err(wrong_call(anyhow!(
            "there is nowhere to look; give --index, --feed or --online"
        )));
    }
    let plan = Plan {
        recipe: args.recipe.recipe(),
        seed: args.recipe.seed,
        samples: args.samples,
        keep_empty: args.keep_empty,
        retrieval: format!("{lang:?} {}", args.retrieval.description()?),
    };
    let journals = quipdesk::default_home().map_err(wrong_call)?.join("datasets");
    let mut dataset = Dataset::open(articles, plan, &journals).map_err(wrong_call)?;
    let failed = retrieve(&mut dataset, desk.retriever(), lang)?;
    if failed > 0 && dataset.pairs().next().is_none() {
        // An outage must not replace an earlier data set with an empty one.
        return Err(anyhow!("retrieval failed for {failed} articles, so nothing is written").into());
    }

    let (train, test) = write(&dataset, open_output()?)?;
    let (articles, empty) = (dataset.articles().len(), dataset.without_context());
    tell(
        "done",
        format!(
            "{train} train and {test} test pairs; {empty} of {articles} articles have no relevant document"
        ),
    );
    if failed > 0 {
        tell(
            "error",
            format!(
                "retrieval failed for {failed} articles; the same command tries only those again"
            ),
        );
        return Err(Failure::Stories);
    }
    dataset.finish()?;
    if unreadable > 0 { Err(Failure::Stories) } else { Ok(()) }
}

/// The usable articles, and the number of rows that could not be read.
fn read(source: &Source, args: &Args) -> Result<(Vec<Story>, usize), Failure> {
    let reading = ReadOptions { column: args.column.clone(), ..ReadOptions::default() };
    let (mut articles, mut unreadable, mut skipped) = (Vec::new(), 0, 0);
    for row in ingest::read_documents(source, &reading).map_err(batch::unreadable)? {
        row.warning.iter().for_each(|warning| tell("warning", warning));
        match row.story {
            Ok(story) if story.headline.is_empty() || story.body.is_empty() => skipped += 1,
            Ok(story) if args.dated && story.date.is_none() => skipped += 1,
            Ok(story) => articles.push(Story { body: story.lede().into(), ..story }),
            Err(error) => {
                tell("error", error);
                unreadable += 1;
            }
        }
    }
    let needed = if args.dated { "a headline, a lede and a date" } else { "a headline and a lede" };
    if articles.is_empty() {
        return Err(wrong_call(anyhow!("{source}: no row has {needed}")));
    }
    if skipped > 0 {
        tell("note", format!("{skipped} rows are left out, since an article needs {needed}"));
    }
    Ok((articles, unreadable))
}

/// Returns the number of train and of test pairs.
fn write(dataset: &Dataset, mut output: Output) -> Result<(usize, usize), Failure> {
    let (mut train, mut test) = (0, 0);
    for pair in dataset.pairs() {
        *(if pair.split == Split::Train { &mut train } else { &mut test }) += 1;
        writeln!(output, "{}", serde_json::to_string(&pair)?)?;
    }
    output.finish()?;
    Ok((train, test))
}

/// Finds the contexts that are still missing. Returns for how many articles something failed.
fn retrieve(
    dataset: &mut Dataset,
    retriever: &Retriever,
    lang: Option<Lang>,
) -> Result<usize, Failure> {
    let (pending, total) = (dataset.pending(), dataset.articles().len());
    let mut done = total - pending.len();
    if done > 0 {
        tell("resuming", format!("{done} of {total} articles are done"));
    }
    let style = ProgressStyle::with_template("{bar:30} {pos} of {len} articles, {eta} left")?;
    let bar = ProgressBar::new(total as u64).with_style(style).with_position(done as u64);
    bar.reset_eta();
    let mut failed = 0;
    for chunk in pending.chunks(ARTICLES_PER_THREAD * rayon::current_num_threads()) {
        let articles = dataset.articles();
        let contexts: Vec<_> = chunk
            .par_iter()
            .map(|&article| retriever.retrieve(&articles[article], lang, 0))
            .collect();
        for (&article, context) in chunk.iter().zip(contexts) {
            let errors = match &context {
                Ok(context) => context.failures.iter().map(ToString::to_string).collect(),
                Err(error) => vec![error.to_string()],
            };
            if !errors.is_empty() {
                let headline = &dataset.articles()[article].headline;
                bar.suspend(|| tell("error", format!("{headline}: {}", errors.join("; "))));
                failed += 1;
            }
            context.into_iter().try_for_each(|context| dataset.record(article, context))?;
        }
        let before = done;
        done += chunk.len();
        bar.set_position(done as u64);
        if bar.is_hidden() && REPORTS * done / total > REPORTS * before / total {
            tell("progress", format!("{done} of {total} articles"));
        }
    }
    bar.finish_and_clear();
    Ok(failed)
}
