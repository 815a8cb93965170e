//! The ways of training a model to write satire.

use quipdesk_neural::{
    Summarizer,
    train::{BatchSize, Method, Rates, Schedule, Settings},
};
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr, VariantNames};

/// The paper's models were trained for about this long.
const PAPER_STEPS: usize = 2000;
const EXAMPLES_PER_STEP: usize = 16;
const EPOCHS: usize = 2;

/// What a model reads, how it is trained and how it is decoded. All but the first are from Horvitz,
/// Do and Littman (2020).
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    IntoStaticStr,
    VariantNames,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Recipe {
    /// A LoRA adapter that turns one sentence of news and an angle into a line.
    House,
    /// A summariser whose encoder learns at a tenth of its decoder's rate.
    EContext,
    /// A summariser whose encoder barely changes.
    DContext,
    /// [`Self::EContext`] on summaries of the contexts.
    AContext,
    /// [`Self::EContext`] from a serious headline to its satirical twin.
    Unfun,
    /// A language model of satirical headlines, which sees no context.
    Gpt2Satire,
    /// The same for real headlines.
    Gpt2News,
}

impl Recipe {
    /// The model that training starts from, or `None` for the shipped writer.
    pub fn usual_base(self) -> Option<&'static str> {
        match self {
            Self::House => None,
            Self::Gpt2Satire | Self::Gpt2News => Some("openai-community/gpt2"),
            _ => Some(Summarizer::DEFAULT_MODEL),
        }
    }

    /// Whether an encoder reads each headline's context, which it therefore must have.
    pub(crate) fn has_encoder(self) -> bool {
        !matches!(self, Self::House | Self::Gpt2Satire | Self::Gpt2News)
    }

    /// The length of a whole run.
    pub(crate) fn steps(self, examples: usize, epochs: Option<usize>) -> usize {
        match epochs {
            None if self.has_encoder() => PAPER_STEPS,
            _ => epochs.unwrap_or(EPOCHS) * examples.div_ceil(EXAMPLES_PER_STEP),
        }
    }

    /// The settings of a run of so many steps.
    pub(crate) fn settings(self, steps: usize, seed: u64) -> Settings {
        let usual =
            Settings { seed, batch: BatchSize::Examples(EXAMPLES_PER_STEP), ..Settings::default() };
        let bertsum = |encoder| Settings {
            method: Method::Full { untie_embeddings: true },
            rates: Rates { encoder, ..Rates::uniform(0.02) },
            schedule: Schedule::InverseRoot { warmup: 500 },
            epsilon: 1e-9,
            max_gradient_norm: None,
            label_smoothing: 0.1,
            batch: BatchSize::TargetTokens(200),
            ..usual.clone()
        };
        match self {
            Self::House => Settings {
                method: Method::Lora { rank: 8, alpha: 16.0 },
                rates: Rates::uniform(1.2e-3),
                schedule: Schedule::Linear { warmup: (steps / 20).clamp(1, 20), last: steps },
                betas: (0.9, 0.98),
                ..usual
            },
            Self::EContext | Self::AContext | Self::Unfun => bertsum(0.002),
            Self::DContext => bertsum(0.000_02),
            // The paper gives no rates for GPT-2. These are the defaults of the library it used.
            Self::Gpt2Satire | Self::Gpt2News => Settings {
                method: Method::Full { untie_embeddings: false },
                rates: Rates::uniform(5e-5),
                schedule: Schedule::Linear { warmup: 0, last: steps },
                ..usual
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_context_recipes_peak_at_the_papers_rates() {
        for (recipe, encoder) in [(Recipe::EContext, 8.94e-5), (Recipe::DContext, 8.94e-7)] {
            let Settings { rates, schedule, .. } = recipe.settings(PAPER_STEPS, 0);
            let peak = schedule.factor(500);
            assert!((rates.encoder * peak / encoder - 1.0).abs() < 0.01, "{recipe}");
            assert!((rates.decoder * peak / 8.94e-4 - 1.0).abs() < 0.01, "{recipe}");
        }
    }

    #[test]
    fn a_recipe_has_one_name_on_the_command_line_and_on_disk() {
        let names = "house e-context d-context a-context unfun gpt2-satire gpt2-news";
        assert_eq!(Recipe::VARIANTS.join(" "), names);
        for name in Recipe::VARIANTS {
            assert_eq!(serde_json::to_value(name.parse::<Recipe>().unwrap()).unwrap(), *name);
        }
    }
}
