//! T5 (Raffel et al., 2020), and the gated variant that Flan-T5 uses.

use serde::Deserialize;

use super::blueprint::{Blueprint, Names, Positions, SublayerNames};
use super::language::{Design, SourceDesign};
use crate::ops::{Activation, Heads, NormKind};
use crate::{Checkpoint, Result};

#[derive(Deserialize)]
struct Config {
    d_model: usize,
    d_kv: usize,
    d_ff: usize,
    num_heads: usize,
    num_layers: usize,
    num_decoder_layers: Option<usize>,
    #[serde(default)]
    feed_forward_proj: FeedForward,
    layer_norm_epsilon: f32,
    relative_attention_num_buckets: usize,
    relative_attention_max_distance: Option<usize>,
    n_positions: Option<usize>,
    decoder_start_token_id: Option<u32>,
    /// Implied by `tie_word_embeddings` before version 5 of `transformers`.
    scale_decoder_outputs: Option<bool>,
    tie_word_embeddings: Option<bool>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum FeedForward {
    #[default]
    Relu,
    GatedGelu,
}

/// The sublayer at `$index` of a block, whose module is `$module`.
macro_rules! sublayer {
    ($index:literal, $module:literal, [$($input:literal),+], $output:literal) => {
        SublayerNames {
            inputs: &[$(concat!("layer.", $index, ".", $module, ".", $input)),+],
            output: concat!("layer.", $index, ".", $module, ".", $output),
            norm: concat!("layer.", $index, ".layer_norm"),
        }
    };
}

pub fn design(checkpoint: &Checkpoint) -> Result<Design> {
    let config: Config = checkpoint.config()?;
    let (activation, encoder_feed_forward, decoder_feed_forward) = match config.feed_forward_proj {
        FeedForward::Relu => (
            Activation::Relu,
            sublayer!(1, "DenseReluDense", ["wi"], "wo"),
            sublayer!(2, "DenseReluDense", ["wi"], "wo"),
        ),
        FeedForward::GatedGelu => (
            Activation::GeluTanh,
            sublayer!(1, "DenseReluDense", ["wi_0", "wi_1"], "wo"),
            sublayer!(2, "DenseReluDense", ["wi_0", "wi_1"], "wo"),
        ),
    };
    let encoder = Blueprint {
        width: config.d_model,
        layers: config.num_layers,
        heads: Heads {
            queries: config.num_heads,
            keys: config.num_heads,
            size: config.d_kv,
            scale: 1.0,
        },
        causal: false,
        norm: NormKind { centred: false, epsilon: config.layer_norm_epsilon },
        norm_first: true,
        activation,
        inner_width: config.d_ff,
        token_scale: 1.0,
        positions: Positions::Relative {
            table: "block.0.layer.0.SelfAttention.relative_attention_bias",
            buckets: config.relative_attention_num_buckets,
            max_distance: config.relative_attention_max_distance.unwrap_or(128),
        },
        names: Names {
            prefix: "encoder.",
            tokens: "embed_tokens",
            shared_tokens: &["shared", "decoder.embed_tokens", "encoder.embed_tokens"],
            output_norm: Some("final_layer_norm"),
            blocks: "block",
            attention: sublayer!(0, "SelfAttention", ["q", "k", "v"], "o"),
            feed_forward: encoder_feed_forward,
            ..Names::default()
        },
    };
    let decoder = Blueprint {
        layers: config.num_decoder_layers.unwrap_or(config.num_layers),
        causal: true,
        names: Names {
            prefix: "decoder.",
            cross_attention: Some(sublayer!(1, "EncDecAttention", ["q", "k", "v"], "o")),
            feed_forward: decoder_feed_forward,
            ..encoder.names
        },
        ..encoder.clone()
    };
    let scaled = config.scale_decoder_outputs.or(config.tie_word_embeddings).unwrap_or(true);
    let output_scale = if scaled { (config.d_model as f32).sqrt().recip() } else { 1.0 };
    let opening = vec![config.decoder_start_token_id.unwrap_or(0)];
    let source = SourceDesign { encoder, limit: config.n_positions.unwrap_or(512), opening };
    Ok(Design { source: Some(source), decoder, output_scale, exact_head: false })
}

/// The row of the relative bias table for a key that lies `offset` after its query.
///
/// Near distances have a bucket each, and far ones share buckets that widen logarithmically.
pub fn bucket(offset: isize, causal: bool, buckets: usize, max_distance: usize) -> u32 {
    let (first, count, distance) = match (causal, offset > 0) {
        (true, _) => (0, buckets, offset.min(0).unsigned_abs()),
        (false, after) => (usize::from(after) * buckets / 2, buckets / 2, offset.unsigned_abs()),
    };
    let exact = count / 2;
    if distance < exact {
        return (first + distance) as u32;
    }
    let share = (distance as f32 / exact as f32).ln() / (max_distance as f32 / exact as f32).ln();
    (first + (exact + (share * (count - exact) as f32) as usize).min(count.saturating_sub(1)))
        as u32
}
