//! Trains a model with a [`Recipe`].
//!
//! The folder that a run leaves holds the model in the Hugging Face layout, its [`Card`], hashes of
//! its training headlines, a plot of its loss, and the state that lets the run go on.

mod card;
mod lessons;
mod pairs;
mod plot;
mod summaries;

use std::{ops::ControlFlow, path::Path};

pub use card::Card;
pub(crate) use pairs::read_headlines;
use quipdesk_ingest::Source;
pub use quipdesk_neural::train::Record;
use quipdesk_neural::{
    Checkpoint,
    train::{Example, Run, Trainer},
};
use rayon::prelude::*;

use crate::{Error, Recipe, Result, Seen};
use lessons::Lesson;
use pairs::Pair;

/// The plot's name in a run's folder.
pub const PLOT: &str = "loss.svg";
pub(crate) const SEEN: &str = "seen.bin";

const CHECKPOINT_EVERY: usize = 100;
/// Where a file names no validation rows, one lesson in this many is held out.
const HELD_OUT_EVERY: usize = 50;
const MOST_HELD_OUT: usize = 64;

/// What to train, and for how long.
#[derive(Clone, Copy)]
pub struct Plan<'a> {
    /// The recipe, and how much of each context it reads.
    pub card: Card,
    /// Summarises the contexts first, as [`Recipe::AContext`] calls for.
    pub summarizer: Option<&'a Checkpoint>,
    /// Gets the trained model. A run that stopped there goes on.
    pub folder: &'a Path,
    /// How often each example is seen, in place of the recipe's own length.
    pub epochs: Option<usize>,
    /// Stops early. The same call with a higher limit, or none, goes on from there.
    pub max_steps: Option<usize>,
    /// Decides new weights and the order of examples.
    pub seed: u64,
}

/// What a run reports as it goes.
#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    /// Contexts have been summarised, for [`Recipe::AContext`].
    Summarized {
        /// How many so far.
        done: usize,
        /// How many there are.
        total: usize,
    },
    /// The model has been updated.
    Stepped {
        /// A record for each step so far.
        history: &'a [Record],
        /// The step that the run was resumed after, or zero.
        resumed_after: usize,
        /// The step that it will stop after.
        last: usize,
    },
}

/// The headlines of a file, checked for a recipe.
pub struct Data(Vec<Pair>);

impl Data {
    /// Reads a list or table. Its columns are `headline`, and optionally `context`, `background` and
    /// `split`. One bad row refuses the file, since a run is too long to repeat for it.
    pub fn read(source: &Source, recipe: Recipe) -> Result<Self> {
        pairs::read_pairs(source, recipe).map(Self)
    }
}

/// Trains `base` on `data`, and gives the losses of every step.
pub fn train(
    base: &Checkpoint,
    Data(mut pairs): Data,
    plan: Plan,
    mut report: impl FnMut(Event),
) -> Result<Vec<Record>> {
    let Plan { card, summarizer, folder, epochs, max_steps, seed } = plan;
    check_base(base, card.recipe)?;
    if let Some(summarizer) = summarizer {
        summaries::condense(&mut pairs, summarizer, card, folder, &mut report)?;
    }
    let (learnt, held_out) = split(lessons::lessons(&pairs, card));
    let whole = card.recipe.steps(learnt.len(), epochs);
    let last = max_steps.map_or(whole, |most| most.min(whole));

    let mut trainer = Trainer::new(base, card.recipe.settings(whole, seed))?;
    let tokenize = |lessons: &[Lesson]| -> Result<Vec<Example>> {
        lessons.par_iter().map(|it| Ok(trainer.example(&it.prompt, &it.target)?)).collect()
    };
    let (examples, validation) = (&tokenize(&learnt)?, &tokenize(&held_out)?);
    let run = Run { examples, validation, steps: last, checkpoint_every: CHECKPOINT_EVERY, folder };
    let headlines: Vec<_> = pairs.iter().map(|pair| pair.headline.as_str()).collect();
    let mut beside = Ok(());
    let history = trainer.fit(run, |progress| {
        let (history, resumed_after) = (progress.history, progress.resumed_after);
        // By the first step the folder is known to be this run's, and no model is in it without these.
        if history.len() == resumed_after + 1 {
            let seen = card::write_whole(&folder.join(SEEN), Seen::of(&headlines).as_bytes());
            beside = seen.and_then(|()| card.write(folder));
        }
        if beside.is_ok()
            && (history.len().is_multiple_of(CHECKPOINT_EVERY) || history.len() == last)
        {
            beside = save_plot(history, folder);
        }
        report(Event::Stepped { history, resumed_after, last });
        if beside.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    beside.map(|()| history)
}

fn check_base(base: &Checkpoint, recipe: Recipe) -> Result<()> {
    let needs = if recipe.has_encoder() { "a T5 or BART" } else { "a GPT-2 or Llama" };
    if base.has_encoder() == recipe.has_encoder() {
        Ok(())
    } else {
        Err(Error::WrongBase { recipe, needs, model: base.name().into() })
    }
}

/// The lessons to learn, and those to measure the model on.
fn split(mut lessons: Vec<Lesson>) -> (Vec<Lesson>, Vec<Lesson>) {
    if !lessons.iter().any(|lesson| lesson.is_held_out) {
        let every = HELD_OUT_EVERY.max(lessons.len() / MOST_HELD_OUT);
        lessons.iter_mut().skip(every - 1).step_by(every).for_each(|it| it.is_held_out = true);
    }
    let (mut held_out, learnt): (Vec<_>, _) = lessons.into_iter().partition(|it| it.is_held_out);
    held_out.truncate(MOST_HELD_OUT);
    (learnt, held_out)
}

fn save_plot(history: &[Record], folder: &Path) -> Result<()> {
    let path = folder.join(PLOT);
    card::write_whole(&path, plot::svg(history).map_err(Error::file(&path))?.as_bytes())
}
