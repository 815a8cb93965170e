//! The shipped writer, and models trained with its recipe.

use std::sync::Arc;

use quipdesk_neural::{Adapter, Checkpoint, Download, Generator, Limits, ModelStore, Sampling};

use super::{Draft, Drafter, fluency};
use crate::{Pitch, Recipe, Result, prompt};

/// Lines drafted for a shortlist of five. More would be better, and slower.
const USUAL_DRAFTS: usize = 80;
const DRAFTS_PER_FURTHER_LINE: usize = 6;
const TEMPERATURE: f32 = 0.75;
const TOP_P: f32 = 0.92;
/// The few lines that run longer have lost their way, and would hold up the rest.
const MOST_TOKENS: usize = 26;

/// Samples many lines, across a story's angles and background.
#[derive(Clone)]
pub struct House {
    pub(crate) generator: Arc<Generator>,
    drafts: Option<usize>,
}

impl House {
    /// The shipped adapter on its base model, which is downloaded if need be.
    pub fn shipped(store: &ModelStore, progress: impl FnMut(Download)) -> Result<Checkpoint> {
        use quipdesk_pack_satire_writer::{CONFIG, WEIGHTS};
        let adapter = Adapter::from_bytes(CONFIG, WEIGHTS)?;
        Ok(store.open(adapter.base(), progress)?.with_adapter(adapter)?)
    }

    /// Loads a model that was trained with [`Recipe::House`].
    pub fn load(checkpoint: &Checkpoint) -> Result<Self> {
        Ok(Self { generator: Arc::new(Generator::load(checkpoint)?), drafts: None })
    }

    /// Sets how many lines are drafted for a story. By default that depends on how many are wanted.
    #[must_use]
    pub fn with_drafts(self, drafts: Option<usize>) -> Self {
        Self { drafts, ..self }
    }
}

impl Drafter for House {
    fn method(&self) -> &'static str {
        Recipe::House.into()
    }

    fn draft(&self, pitch: &Pitch) -> Result<Vec<Draft>> {
        let approaches = approaches(pitch);
        let start =
            if pitch.start.is_empty() { String::new() } else { format!(" {}", pitch.start) };
        let prompts = approaches.iter().map(|&(background, angle)| {
            let text = prompt::news(pitch.premise, background) + &prompt::cue(angle);
            self.generator.prompt(&text, &start)
        });
        let usual = USUAL_DRAFTS + DRAFTS_PER_FURTHER_LINE * pitch.further_lines();
        let stop = self.generator.tokenize(prompt::LINE_END)?;
        let sampling = Sampling {
            candidates: self.drafts.unwrap_or(usual).div_ceil(approaches.len()),
            seed: pitch.brief.seed,
            temperature: TEMPERATURE,
            top_p: TOP_P,
            limits: Limits { max_tokens: MOST_TOKENS, stop, ..Limits::default() },
            ..Sampling::default()
        };
        let written =
            self.generator.sample_each(&prompts.collect::<Result<Vec<_>, _>>()?, &sampling)?;
        let drafts = written.iter().zip(&approaches).flat_map(|(lines, (_, angle))| {
            lines.iter().filter(|line| line.ended).map(|line| Draft {
                text: line.text.clone(),
                angle: angle.map(String::from),
                fluency: fluency(line),
            })
        });
        Ok(drafts.collect())
    }
}

/// The background and angle of each prompt. Unless the editor chose the angles, the model also gets
/// a free hand with the bare premise and with each sentence of background.
fn approaches<'a>(pitch: &'a Pitch) -> Vec<(Option<&'a str>, Option<&'a str>)> {
    let backgrounds = || [None].into_iter().chain(pitch.background.iter().copied().map(Some));
    let angles = pitch.angles.iter().map(|angle| Some(angle.as_str()));
    if pitch.brief.about.is_empty() {
        let free = backgrounds().map(|background| (background, None));
        free.chain(angles.map(|angle| (None, angle))).collect()
    } else {
        angles.flat_map(|angle| backgrounds().map(move |background| (background, angle))).collect()
    }
}
