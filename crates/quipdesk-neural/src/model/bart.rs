//! BART (Lewis et al., 2020).

use serde::Deserialize;

use super::blueprint::{Blueprint, Names, Positions, SublayerNames};
use super::language::{Design, SourceDesign};
use crate::ops::{Activation, Heads, NormKind};
use crate::{Checkpoint, Result};

#[derive(Deserialize)]
struct Config {
    d_model: usize,
    encoder_layers: usize,
    decoder_layers: usize,
    encoder_attention_heads: usize,
    decoder_attention_heads: usize,
    encoder_ffn_dim: usize,
    decoder_ffn_dim: usize,
    activation_function: Activation,
    max_position_embeddings: usize,
    #[serde(default)]
    scale_embedding: bool,
    decoder_start_token_id: u32,
    bos_token_id: u32,
}

const ENCODER: Names = Names {
    prefix: "model.encoder.",
    tokens: "embed_tokens",
    shared_tokens: &["model.shared", "model.decoder.embed_tokens", "model.encoder.embed_tokens"],
    token_types: None,
    input_norm: Some("layernorm_embedding"),
    output_norm: None,
    blocks: "layers",
    attention: SublayerNames {
        inputs: &["self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"],
        output: "self_attn.out_proj",
        norm: "self_attn_layer_norm",
    },
    cross_attention: None,
    feed_forward: SublayerNames { inputs: &["fc1"], output: "fc2", norm: "final_layer_norm" },
};

const DECODER: Names = Names {
    prefix: "model.decoder.",
    cross_attention: Some(SublayerNames {
        inputs: &["encoder_attn.q_proj", "encoder_attn.k_proj", "encoder_attn.v_proj"],
        output: "encoder_attn.out_proj",
        norm: "encoder_attn_layer_norm",
    }),
    ..ENCODER
};

/// Whether bf16 is too coarse. It moves the perplexity of BART-base by 1 to 6%, in every kind of
/// layer, and that of BART-large by 0.1%.
pub fn is_frail(checkpoint: &Checkpoint) -> Result<bool> {
    Ok(checkpoint.config::<Config>()?.d_model < 1024)
}

pub fn design(checkpoint: &Checkpoint) -> Result<Design> {
    let config: Config = checkpoint.config()?;
    let (width, limit) = (config.d_model, config.max_position_embeddings);
    let encoder = Blueprint {
        width,
        layers: config.encoder_layers,
        heads: Heads::dividing(width, config.encoder_attention_heads),
        causal: false,
        norm: NormKind { centred: true, epsilon: 1e-5 },
        norm_first: false,
        activation: config.activation_function,
        inner_width: config.encoder_ffn_dim,
        token_scale: if config.scale_embedding { (width as f32).sqrt() } else { 1.0 },
        positions: Positions::Learned { table: "embed_positions", limit, offset: 2 },
        names: ENCODER,
    };
    let decoder = Blueprint {
        layers: config.decoder_layers,
        heads: Heads::dividing(width, config.decoder_attention_heads),
        causal: true,
        inner_width: config.decoder_ffn_dim,
        names: DECODER,
        ..encoder.clone()
    };
    let opening = vec![config.decoder_start_token_id, config.bos_token_id];
    Ok(Design {
        source: Some(SourceDesign { encoder, limit, opening }),
        decoder,
        output_scale: 1.0,
        exact_head: false,
    })
}
