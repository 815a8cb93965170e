//! A description of a stack of transformer blocks, and of where a checkpoint keeps its tensors.

use crate::ops::{Activation, Heads, NormKind};

#[derive(Clone)]
pub struct Blueprint {
    pub width: usize,
    pub layers: usize,
    pub heads: Heads,
    pub causal: bool,
    pub norm: NormKind,
    /// Whether a sublayer normalises its input, and not its sum with the residual.
    pub norm_first: bool,
    pub activation: Activation,
    /// The width inside a feed-forward layer, which is gated if it has two input projections.
    pub inner_width: usize,
    pub token_scale: f32,
    pub positions: Positions,
    pub names: Names,
}

/// How a model knows the order of its tokens.
#[derive(Clone, Copy)]
pub enum Positions {
    /// A table added to the input, whose first `offset` rows are unused.
    Learned {
        table: &'static str,
        limit: usize,
        offset: usize,
    },
    Rotary {
        base: f32,
        limit: usize,
    },
    /// A table added to attention scores, by buckets of distance that widen up to `max_distance`.
    Relative {
        table: &'static str,
        buckets: usize,
        max_distance: usize,
    },
}

impl Positions {
    /// The most tokens that a sequence may have.
    pub fn limit(self) -> usize {
        match self {
            Self::Learned { limit, .. } | Self::Rotary { limit, .. } => limit,
            Self::Relative { .. } => usize::MAX,
        }
    }
}

/// The names of a stack's modules, as `transformers` has them, after `prefix`.
#[derive(Clone, Copy, Default)]
pub struct Names {
    pub prefix: &'static str,
    pub tokens: &'static str,
    /// Full names of the tables to use if the stack has none of its own.
    pub shared_tokens: &'static [&'static str],
    pub token_types: Option<&'static str>,
    pub input_norm: Option<&'static str>,
    pub output_norm: Option<&'static str>,
    /// Followed by the block's number and then the names below.
    pub blocks: &'static str,
    /// Its inputs are the query, key and value projections, or one that holds all three.
    pub attention: SublayerNames,
    pub cross_attention: Option<SublayerNames>,
    pub feed_forward: SublayerNames,
}

#[derive(Clone, Copy, Default)]
pub struct SublayerNames {
    pub inputs: &'static [&'static str],
    pub output: &'static str,
    pub norm: &'static str,
}
