//! `quipdesk train`.

use std::{num::NonZeroUsize, path::PathBuf};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use quipdesk::{
    ingest::Source,
    neural::Summarizer,
    satire::{
        Error, House, Recipe,
        train::{Card, Data, Event, PLOT, Plan, Record, train},
    },
};

use super::{Failure, models, options::one_of, tell, wrong_call};

/// Where no bar can be drawn, a line is printed after this many steps.
const STEPS_PER_LINE: usize = 25;
const SPARKLINE_WIDTH: usize = 24;

#[derive(clap::Args)]
pub struct Args {
    /// `house` is the shipped writer's; the rest are the paper's
    #[arg(long, value_name = "NAME", default_value_t = Recipe::House, value_parser = one_of::<Recipe>())]
    recipe: Recipe,
    /// Headlines, one a line or in a table with `headline` and, if known, `context` and `split`
    #[arg(long, value_name = "FILE")]
    data: String,
    /// The folder for the model. A run that stopped there goes on
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The model to start from [default: the shipped writer, t5-small or gpt2]
    #[arg(long, value_name = "MODEL")]
    base: Option<String>,
    /// The model that condenses contexts for a-context
    #[arg(long, value_name = "MODEL", default_value = Summarizer::DEFAULT_MODEL)]
    summarizer: String,
    /// Stop after this many updates
    #[arg(long, value_name = "N")]
    max_steps: Option<NonZeroUsize>,
    /// Passes over the data [default: 2, or the paper's 2,000 updates for T5 and BART]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    epochs: Option<u16>,
    /// Cut contexts to this many words, to train T5 or BART faster
    #[arg(long, value_name = "N")]
    context_words: Option<NonZeroUsize>,
    /// Fixes every choice left to chance
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let Args { recipe, context_words, seed, .. } = args;
    let data = Data::read(&Source::parse(&args.data), recipe).map_err(wrong_call)?;
    let base = match args.base.as_deref().or(recipe.usual_base()) {
        Some(model) => models::open(model)?,
        None => House::shipped(&models::store()?, models::announce()).map_err(wrong_call)?,
    };
    let summarizer =
        (recipe == Recipe::AContext).then(|| models::open(&args.summarizer)).transpose()?;
    let plan = Plan {
        card: Card { recipe, context_words },
        summarizer: summarizer.as_ref(),
        folder: &args.out,
        epochs: args.epochs.map(usize::from),
        max_steps: args.max_steps.map(NonZeroUsize::get),
        seed,
    };
    let style = ProgressStyle::with_template("{prefix} {bar:20} {pos}/{len}, {eta} left  {msg}");
    let bar = ProgressBar::no_length().with_style(style.expect("the template is valid"));
    let history =
        train(&base, data, plan, |event| show(&bar, event)).map_err(|error| match error {
            Error::WrongBase { .. } => wrong_call(error),
            _ => error.into(),
        })?;
    bar.finish_and_clear();
    let (folder, plot) = (args.out.display(), args.out.join(PLOT));
    tell("trained", format!("{} steps, {}", history.len(), losses(&history)));
    tell("plot", plot.display());
    tell("next", format!("quipdesk satire --model {folder} \"A headline\""));
    Ok(())
}

fn show(bar: &ProgressBar, event: Event) {
    let (task, done, total, note) = match event {
        Event::Summarized { done, total } => ("summarizing", done, total, String::new()),
        Event::Stepped { history, resumed_after, last } => {
            if resumed_after > 0 && history.len() == resumed_after + 1 {
                bar.suspend(|| tell("resumed", format!("after step {resumed_after}")));
            }
            ("training", history.len(), last, losses(history))
        }
    };
    let before = bar.position() as usize;
    bar.set_length(total as u64);
    bar.set_position(done as u64);
    if bar.prefix() != task {
        bar.set_prefix(task);
        bar.reset_eta();
    } else if bar.is_hidden() && done / STEPS_PER_LINE > before / STEPS_PER_LINE {
        tell(task, format!("{done}/{total}, {} left  {note}", HumanDuration(bar.eta())).trim_end());
    }
    bar.set_message(note);
}

/// The loss so far as a row of bars, then its latest values.
fn losses(history: &[Record]) -> String {
    const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    let mean = |run: &[Record]| run.iter().map(|it| it.loss).sum::<f32>() / run.len() as f32;
    let means: Vec<f32> =
        history.chunks(history.len().div_ceil(SPARKLINE_WIDTH)).map(mean).collect();
    let (least, most) = means.iter().fold((f32::MAX, 0.0f32), |(a, b), &x| (a.min(x), b.max(x)));
    let bar = |loss: &f32| BARS[((loss - least) / (most - least) * 7.0).round() as usize];
    let validation = history.iter().rev().find_map(|record| record.validation_loss);
    let validation = validation.map(|loss| format!(", validation {loss:.2}")).unwrap_or_default();
    let plot: String = means.iter().map(bar).collect();
    format!("loss {plot} {:.2}{validation}", means[means.len() - 1])
}
