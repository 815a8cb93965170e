//! What decides the outcome of training, apart from the model and the examples.

use serde::Serialize;

use crate::{Error, Result};

/// Which weights are trained.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Method {
    /// All of them.
    Full {
        /// Gives the encoder and the decoder each a copy of the embeddings they share, to train at
        /// its own rate. A shared table trains at the decoder's.
        untie_embeddings: bool,
    },
    /// A low-rank update to every projection in the blocks.
    Lora {
        /// The rank of each update.
        rank: usize,
        /// Updates are multiplied by `alpha / rank`.
        alpha: f32,
    },
}

/// The base learning rate of each group of parameters.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Rates {
    /// BERT, or the encoder of T5 or BART.
    pub encoder: f32,
    /// GPT-2, Llama, or the decoder of T5 or BART, with the output layer.
    pub decoder: f32,
    /// The layer that turns BERT's output into a score.
    pub classifier: f32,
}

impl Rates {
    /// One rate for everything.
    pub fn uniform(rate: f32) -> Self {
        Self { encoder: rate, decoder: rate, classifier: rate }
    }

    pub(super) fn of(self, parameter: &str) -> f32 {
        match parameter.trim_start_matches("model.").split('.').next() {
            Some("bert" | "encoder") => self.encoder,
            Some("classifier") => self.classifier,
            _ => self.decoder,
        }
    }
}

/// The factor on the base rates at each step.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Schedule {
    /// Always 1.
    Constant,
    /// `min(step^-0.5, step * warmup^-1.5)`, which peaks at `warmup^-0.5` (Vaswani et al., 2017).
    InverseRoot {
        /// The step of the peak.
        warmup: usize,
    },
    /// Rises evenly to 1, then falls evenly towards 0.
    Linear {
        /// The step of the peak.
        warmup: usize,
        /// The last step with a rate above zero.
        last: usize,
    },
}

impl Schedule {
    /// The factor at `step`, counting from 1.
    pub fn factor(self, step: usize) -> f32 {
        let now = step as f32;
        match self {
            Self::Constant => 1.0,
            Self::InverseRoot { warmup } => now.powf(-0.5).min(now * (warmup as f32).powf(-1.5)),
            Self::Linear { warmup, .. } if step <= warmup => now / warmup as f32,
            Self::Linear { warmup, last } => {
                (last + 1).saturating_sub(step) as f32
                    / (last + 1).saturating_sub(warmup).max(1) as f32
            }
        }
    }
}

/// How much goes into one update.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum BatchSize {
    /// This many examples.
    Examples(usize),
    /// As many examples as have this many target tokens between them.
    TargetTokens(usize),
}

/// How to train. The optimiser is AdamW, and there is no dropout.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Settings {
    /// Which weights are trained.
    pub method: Method,
    /// Multiplied at each step by the schedule's factor.
    pub rates: Rates,
    /// How the rates change.
    pub schedule: Schedule,
    /// Adam's decay of its mean and of its mean square.
    pub betas: (f32, f32),
    /// Adam's guard against dividing by zero.
    pub epsilon: f32,
    /// Applies to matrices, not to biases and norms.
    pub weight_decay: f32,
    /// Gradients longer than this, taken all together, are shortened to it.
    pub max_gradient_norm: Option<f32>,
    /// The share of each target that is spread over the whole vocabulary.
    pub label_smoothing: f32,
    /// How much goes into one update.
    pub batch: BatchSize,
    /// A batch's gradient is accumulated over passes of about this many tokens, to bound memory.
    pub tokens_per_pass: usize,
    /// Decides new weights and the order of examples.
    pub seed: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            method: Method::Lora { rank: 16, alpha: 32.0 },
            rates: Rates::uniform(2e-4),
            schedule: Schedule::Constant,
            betas: (0.9, 0.999),
            epsilon: 1e-8,
            weight_decay: 0.0,
            max_gradient_norm: Some(1.0),
            label_smoothing: 0.0,
            batch: BatchSize::Examples(32),
            tokens_per_pass: 1024,
            seed: 0,
        }
    }
}

impl Settings {
    pub(super) fn check(&self) -> Result<()> {
        let Rates { encoder, decoder, classifier } = self.rates;
        let sizes = [encoder, decoder, classifier, self.weight_decay];
        let shares = [self.betas.0, self.betas.1, self.label_smoothing];
        let (BatchSize::Examples(batch) | BatchSize::TargetTokens(batch)) = self.batch;
        Error::require(
            sizes.iter().all(|&size| size >= 0.0),
            "rates and decay must not be negative",
        )?;
        Error::require(
            shares.iter().all(|share| (0.0..1.0).contains(share)),
            "betas and label smoothing must be at least 0 and below 1",
        )?;
        Error::require(
            batch > 0
                && self.tokens_per_pass > 0
                && !matches!(self.method, Method::Lora { rank: 0, .. }),
            "batch size, tokens per pass and rank must be above zero",
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inverse_root_peaks_at_the_end_of_warm_up() {
        let rate = |step| 0.002 * Schedule::InverseRoot { warmup: 500 }.factor(step);
        assert!((rate(500) - 8.944e-5).abs() < 1e-8);
        assert!((rate(250) - rate(500) / 2.0).abs() < 1e-9);
        assert!((rate(2000) - rate(500) / 2.0).abs() < 1e-9);
    }

    #[test]
    fn linear_rises_then_falls_to_zero() {
        let factors =
            [1, 2, 3, 4, 5, 6, 7].map(|step| Schedule::Linear { warmup: 2, last: 5 }.factor(step));
        assert_eq!(factors, [0.5, 1.0, 0.75, 0.5, 0.25, 0.0, 0.0]);
    }
}
