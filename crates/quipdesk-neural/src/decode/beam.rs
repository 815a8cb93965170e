//! Beam search.

use rayon::prelude::*;

use super::{Draft, Limits, Search};
use crate::model::{LanguageModel, Prompt};
use crate::{Error, Result};

/// What a finished text's log-probability is divided by, so that long texts can compete.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LengthPenalty {
    /// `((5 + length) / 6)` to this power (Wu et al., 2016).
    Gnmt(f32),
    /// The length to this power, as in `transformers`.
    Power(f32),
}

impl LengthPenalty {
    fn divisor(self, length: usize) -> f32 {
        match self {
            Self::Gnmt(power) => ((5.0 + length as f32) / 6.0).powf(power),
            Self::Power(power) => (length as f32).powf(power),
        }
    }
}

/// Beam search, which stops once `width` texts have ended.
#[derive(Clone, Debug, PartialEq)]
pub struct Beam {
    /// How many texts are kept at each step. One makes the search greedy.
    pub width: usize,
    /// How finished texts of different lengths compare.
    pub length_penalty: LengthPenalty,
    /// What may be written.
    pub limits: Limits,
}

impl Default for Beam {
    /// The settings of BERTSum (Liu and Lapata, 2019), with lengths that suit one sentence.
    fn default() -> Self {
        let limits = Limits { min_tokens: 5, block_trigrams: true, ..Limits::default() };
        Self { width: 5, length_penalty: LengthPenalty::Gnmt(0.95), limits }
    }
}

impl Beam {
    /// The best texts, best first.
    pub(crate) fn run(&self, model: &LanguageModel, prompt: &Prompt) -> Result<Vec<Draft>> {
        Error::require(
            self.width > 0 && self.limits.max_tokens > 0,
            "a beam needs width and length",
        )?;
        let (mut search, mut beams, mut logits) =
            Search::start(model, std::slice::from_ref(prompt), &self.limits)?;
        let mut finished = Vec::new();
        for length in 1..=search.steps {
            let rules = &search.rules;
            // Enough that `width` of them go on even if every way of ending is among them.
            let count = self.width + rules.endings.len();
            let mut options: Vec<(&Draft, (u32, f32))> = logits.read(|logits| {
                let options = beams.par_iter().enumerate().flat_map_iter(|(row, draft)| {
                    rules
                        .choices(draft, logits.row(row), count)
                        .into_iter()
                        .map(move |c| (draft, c))
                });
                options.collect()
            })?;
            let total = |(draft, (_, step)): &(&Draft, (u32, f32))| draft.log_probability + step;
            options.sort_by(|a, b| total(b).total_cmp(&total(a)));

            let mut next = Vec::with_capacity(self.width);
            for (rank, (draft, choice)) in options.into_iter().enumerate() {
                let mut draft = draft.clone();
                rules.write(&mut draft, choice);
                let is_over = draft.ended || length == search.steps;
                if is_over && rank < self.width {
                    finished
                        .push((draft.log_probability / self.length_penalty.divisor(length), draft));
                } else if !is_over && next.len() < self.width {
                    next.push(draft);
                }
            }
            if next.is_empty() || finished.len() >= self.width {
                break;
            }
            beams = next;
            logits = search.advance(beams.iter_mut())?;
        }
        Error::require(!finished.is_empty(), "the limits forbid every token")?;
        finished.sort_by(|a, b| b.0.total_cmp(&a.0));
        Ok(finished.into_iter().take(self.width).map(|(_, draft)| draft).collect())
    }
}
