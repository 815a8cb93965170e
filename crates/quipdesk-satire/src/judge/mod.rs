//! Estimates the chance that an editor could use a line.
//!
//! It is a logistic model of what the words show and, for English, of what the shipped writer makes
//! of the line: how likely it finds each token, and its inner states while reading.

mod signals;

use std::sync::{Arc, LazyLock};

use quipdesk_lang::{Lang, sigmoid};
use quipdesk_neural::Generator;
use serde::Deserialize;

use crate::{House, Pitch, Result, prompt};

/// As `cargo xtask satire judge` writes them.
#[derive(Deserialize)]
struct Weights {
    /// The writer's layers whose states are read.
    layers: Vec<usize>,
    /// Over the signals of the words alone.
    plain: Linear,
    /// Over those and the writer's.
    full: Linear,
}

#[derive(Deserialize)]
struct Linear {
    bias: f32,
    weights: Vec<f32>,
}

static WEIGHTS: LazyLock<Weights> = LazyLock::new(|| {
    serde_json::from_str(quipdesk_pack_satire_judge::WEIGHTS).expect("the pack holds the weights")
});

/// Scores lines. The default reads the words alone, and needs no model.
#[derive(Clone, Default)]
pub struct Judge {
    reader: Option<Arc<Generator>>,
}

impl Judge {
    /// A judge that also reads English lines through a writer, which must be the
    /// [shipped](House::shipped) one.
    pub fn reading_with(shipped: &House) -> Self {
        Self { reader: Some(Arc::clone(&shipped.generator)) }
    }

    /// From 0 to 1 for each line.
    pub fn score(&self, pitch: &Pitch, lines: &[&str]) -> Result<Vec<f32>> {
        let Weights { layers, plain, full } = &*WEIGHTS;
        let Linear { bias, weights } = if self.reader(pitch).is_some() { full } else { plain };
        let score = |signals: Vec<f32>| {
            assert_eq!(signals.len(), weights.len(), "the judge is fitted to these signals");
            sigmoid(bias + signals.iter().zip(weights).map(|(x, weight)| x * weight).sum::<f32>())
        };
        Ok(self.signals(pitch, lines, layers)?.into_iter().map(score).collect())
    }

    /// What each line is scored by, for fitting the weights. Those of the words alone come first.
    pub fn signals(
        &self,
        pitch: &Pitch,
        lines: &[&str],
        layers: &[usize],
    ) -> Result<Vec<Vec<f32>>> {
        let mut signals = signals::of_words(pitch, lines);
        if let Some(reader) = self.reader(pitch) {
            let news =
                reader.prompt(&(prompt::news(pitch.premise, None) + &prompt::cue(None)), "")?;
            let lines: Vec<_> =
                lines.iter().map(|it| prompt::line(&prompt::plain_case(it))).collect();
            let lines: Vec<_> = lines.iter().map(String::as_str).collect();
            for (signals, reading) in signals.iter_mut().zip(reader.read(&news, &lines, layers)?) {
                signals.extend(signals::of_reading(&reading));
            }
        }
        Ok(signals)
    }

    fn reader(&self, pitch: &Pitch) -> Option<&Generator> {
        self.reader.as_deref().filter(|_| pitch.locale.lang == Lang::En)
    }
}
