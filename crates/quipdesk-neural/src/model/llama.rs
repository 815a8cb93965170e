//! Llama (Touvron et al., 2023), with grouped queries, as SmolLM2 uses it.

use serde::Deserialize;

use super::blueprint::{Blueprint, Names, Positions, SublayerNames};
use super::language::Design;
use crate::ops::{Activation, Heads, NormKind};
use crate::{Checkpoint, Result};

#[derive(Deserialize)]
struct Config {
    hidden_size: usize,
    num_hidden_layers: usize,
    num_attention_heads: usize,
    num_key_value_heads: Option<usize>,
    head_dim: Option<usize>,
    intermediate_size: usize,
    hidden_act: Activation,
    max_position_embeddings: usize,
    rms_norm_eps: f32,
    /// Where `transformers` kept the base before version 5.
    rope_theta: Option<f32>,
    #[serde(alias = "rope_scaling")]
    rope_parameters: Option<Rope>,
}

#[derive(Default, Deserialize)]
struct Rope {
    rope_theta: Option<f32>,
    rope_type: Option<String>,
    factor: Option<f32>,
}

pub fn design(checkpoint: &Checkpoint) -> Result<Design> {
    let config: Config = checkpoint.config()?;
    let rope = config.rope_parameters.unwrap_or_default();
    if rope.factor.is_some() || rope.rope_type.is_some_and(|kind| kind != "default") {
        return Err(checkpoint.unsuitable("scaled rotary embeddings are not supported"));
    }
    let queries = config.num_attention_heads;
    let heads =
        Heads::dividing(config.head_dim.map_or(config.hidden_size, |size| size * queries), queries);
    Ok(Design::decoder_only(Blueprint {
        width: config.hidden_size,
        layers: config.num_hidden_layers,
        heads: Heads { keys: config.num_key_value_heads.unwrap_or(queries), ..heads },
        causal: true,
        norm: NormKind { centred: false, epsilon: config.rms_norm_eps },
        norm_first: true,
        activation: config.hidden_act,
        inner_width: config.intermediate_size,
        token_scale: 1.0,
        positions: Positions::Rotary {
            base: rope.rope_theta.or(config.rope_theta).unwrap_or(10_000.0),
            limit: config.max_position_embeddings,
        },
        names: Names {
            prefix: "model.",
            tokens: "embed_tokens",
            output_norm: Some("norm"),
            blocks: "layers",
            attention: SublayerNames {
                inputs: &["self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"],
                output: "self_attn.o_proj",
                norm: "input_layernorm",
            },
            feed_forward: SublayerNames {
                inputs: &["mlp.gate_proj", "mlp.up_proj"],
                output: "mlp.down_proj",
                norm: "post_attention_layernorm",
            },
            ..Names::default()
        },
    }))
}
