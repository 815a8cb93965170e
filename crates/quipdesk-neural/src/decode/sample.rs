//! Seeded sampling of many candidates from one prompt.

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use super::{Draft, Limits, Search};
use crate::model::{LanguageModel, Prompt};
use crate::{Error, Result};

/// Random choice among the likeliest tokens.
#[derive(Clone, Debug, PartialEq)]
pub struct Sampling {
    /// How many texts to write. Asking for more leaves the first ones as they were.
    pub candidates: usize,
    /// Decides every choice.
    pub seed: u64,
    /// Above 1 flattens the model's odds, below 1 sharpens them.
    pub temperature: f32,
    /// How many of the likeliest tokens are considered.
    pub top_k: usize,
    /// Of those, only the likeliest that together have this share are kept.
    pub top_p: f32,
    /// What may be written.
    pub limits: Limits,
}

impl Default for Sampling {
    fn default() -> Self {
        Self {
            candidates: 32,
            seed: 0,
            temperature: 1.0,
            top_k: 50,
            top_p: 1.0,
            limits: Limits::default(),
        }
    }
}

impl Sampling {
    /// The candidates of each prompt, one prompt after another.
    pub(crate) fn run(&self, model: &LanguageModel, prompts: &[Prompt]) -> Result<Vec<Draft>> {
        let is_valid =
            self.candidates > 0 && self.temperature > 0.0 && self.top_k > 0 && self.top_p > 0.0;
        Error::require(is_valid, "candidates, temperature, top-k and top-p must be above zero")?;
        let (mut search, empty, mut logits) = Search::start(model, prompts, &self.limits)?;
        let candidate = |index: usize| {
            let mut rng = ChaCha8Rng::seed_from_u64(self.seed);
            rng.set_stream((index % self.candidates) as u64);
            (empty[index / self.candidates].clone(), rng)
        };
        let mut candidates: Vec<_> = (0..prompts.len() * self.candidates).map(candidate).collect();
        let mut open: Vec<_> = candidates.iter_mut().collect();
        for length in 1..=search.steps {
            let rules = &search.rules;
            logits.read(|logits| {
                open.par_iter_mut().enumerate().try_for_each(|(row, (draft, rng))| {
                    // At the first step, a prompt's candidates share the row that follows it.
                    let row = if length == 1 { row / self.candidates } else { row };
                    let choices = rules.choices(draft, logits.row(row), self.top_k);
                    Error::require(!choices.is_empty(), "the limits forbid every token")?;
                    rules.write(draft, choices[self.pick(&choices, rng.random())]);
                    Ok::<_, Error>(())
                })
            })??;
            open.retain(|(draft, _)| !draft.ended);
            if open.is_empty() || length == search.steps {
                break;
            }
            logits = search.advance(open.iter_mut().map(|(draft, _)| draft))?;
        }
        Ok(candidates.into_iter().map(|(draft, _)| draft).collect())
    }

    /// Which of `choices`, given best first, a `roll` between 0 and 1 lands on.
    fn pick(&self, choices: &[(u32, f32)], roll: f32) -> usize {
        let mut total = 0.0;
        let running = choices.iter().map(|(_, log_probability)| {
            total += ((log_probability - choices[0].1) / self.temperature).exp();
            total
        });
        let running: Vec<f32> = running.collect();
        let reaching = |share| running.partition_point(|&sum| sum < share).min(running.len() - 1);
        reaching(roll * running[reaching(self.top_p * total)])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many of a hundred evenly spread rolls land on each of three tokens.
    fn tally(sampling: &Sampling) -> [usize; 3] {
        let choices = [0.6f32, 0.3, 0.1].map(|probability| (0, probability.ln()));
        let mut counts = [0; 3];
        (0..100).for_each(|roll| counts[sampling.pick(&choices, (roll as f32 + 0.5) / 100.0)] += 1);
        counts
    }

    #[test]
    fn picks_follow_the_odds_after_temperature_and_top_p() {
        assert_eq!(tally(&Sampling::default()), [60, 30, 10]);
        assert_eq!(tally(&Sampling { temperature: 0.5, ..Sampling::default() }), [78, 20, 2]);
        assert_eq!(tally(&Sampling { top_p: 0.8, ..Sampling::default() }), [67, 33, 0]);
    }
}
