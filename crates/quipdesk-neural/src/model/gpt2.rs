//! GPT-2 (Radford et al., 2019).

use serde::Deserialize;

use super::blueprint::{Blueprint, Names, Positions, SublayerNames};
use super::language::Design;
use crate::ops::{Activation, Heads, NormKind};
use crate::{Checkpoint, Result};

#[derive(Deserialize)]
struct Config {
    n_embd: usize,
    n_layer: usize,
    n_head: usize,
    n_inner: Option<usize>,
    n_positions: usize,
    activation_function: Activation,
    layer_norm_epsilon: f32,
    scale_attn_weights: Option<bool>,
    #[serde(default)]
    scale_attn_by_inverse_layer_idx: bool,
}

pub fn design(checkpoint: &Checkpoint) -> Result<Design> {
    let config: Config = checkpoint.config()?;
    if config.scale_attn_by_inverse_layer_idx || config.scale_attn_weights == Some(false) {
        return Err(checkpoint.unsuitable("only the usual scaling of attention is supported"));
    }
    let decoder = Blueprint {
        width: config.n_embd,
        layers: config.n_layer,
        heads: Heads::dividing(config.n_embd, config.n_head),
        causal: true,
        norm: NormKind { centred: true, epsilon: config.layer_norm_epsilon },
        norm_first: true,
        activation: config.activation_function,
        inner_width: config.n_inner.unwrap_or(4 * config.n_embd),
        token_scale: 1.0,
        positions: Positions::Learned { table: "wpe", limit: config.n_positions, offset: 0 },
        names: Names {
            prefix: "transformer.",
            tokens: "wte",
            output_norm: Some("ln_f"),
            blocks: "h",
            attention: SublayerNames {
                inputs: &["attn.c_attn"],
                output: "attn.c_proj",
                norm: "ln_1",
            },
            feed_forward: SublayerNames {
                inputs: &["mlp.c_fc"],
                output: "mlp.c_proj",
                norm: "ln_2",
            },
            ..Names::default()
        },
    };
    Ok(Design { exact_head: true, ..Design::decoder_only(decoder) })
}
