//! How signals add up to a score.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::{Signal, Signals};

/// A linear model of relevance.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Weights {
    /// The log-odds of a passage with no evidence for it.
    pub bias: f32,
    /// What a whole unit of each signal adds.
    pub signals: BTreeMap<Signal, f32>,
}

#[derive(Deserialize)]
struct Shipped {
    without_encoder: Weights,
    with_encoder: Weights,
}

impl Weights {
    /// The weights that the ranker uses. `docs/context.md` says how they were fitted.
    pub fn shipped(has_encoder: bool) -> &'static Self {
        static SHIPPED: LazyLock<Shipped> = LazyLock::new(|| {
            serde_json::from_str(include_str!("../../data/weights.json"))
                .expect("the weights are valid")
        });
        if has_encoder { &SHIPPED.with_encoder } else { &SHIPPED.without_encoder }
    }

    /// The log-odds that a passage is relevant.
    pub fn logit(&self, signals: &Signals) -> f32 {
        let products =
            self.signals.iter().map(|(&signal, weight)| weight * signals[signal as usize]);
        self.bias + products.sum::<f32>()
    }
}
