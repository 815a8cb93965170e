//! BERT (Devlin et al., 2019), and the head that gives a text or a pair one score.

use candle_core::Tensor;
use serde::Deserialize;

use super::blueprint::{Blueprint, Names, Positions, SublayerNames};
use super::context::Whole;
use super::{Architecture, Batch, Loader, Stack};
use crate::Result;
use crate::ops::{Activation, Heads, Linear, NormKind, Value};

#[derive(Deserialize)]
struct Config {
    hidden_size: usize,
    num_hidden_layers: usize,
    num_attention_heads: usize,
    intermediate_size: usize,
    hidden_act: Activation,
    max_position_embeddings: usize,
    layer_norm_eps: Option<f32>,
    position_embedding_type: Option<String>,
}

const NAMES: Names = Names {
    prefix: "bert.",
    tokens: "embeddings.word_embeddings",
    shared_tokens: &[],
    token_types: Some("embeddings.token_type_embeddings"),
    input_norm: Some("embeddings.LayerNorm"),
    output_norm: None,
    blocks: "encoder.layer",
    attention: SublayerNames {
        inputs: &["attention.self.query", "attention.self.key", "attention.self.value"],
        output: "attention.output.dense",
        norm: "attention.output.LayerNorm",
    },
    cross_attention: None,
    feed_forward: SublayerNames {
        inputs: &["intermediate.dense"],
        output: "output.dense",
        norm: "output.LayerNorm",
    },
};

pub struct Bert(Stack);

impl Bert {
    pub fn load(loader: &Loader) -> Result<Self> {
        let checkpoint = loader.checkpoint;
        if checkpoint.architecture != Architecture::Bert {
            return Err(checkpoint.unsuitable("this task needs a bert model"));
        }
        let config: Config = checkpoint.config()?;
        if let Some(kind) = config.position_embedding_type.filter(|kind| kind != "absolute") {
            return Err(checkpoint.unsuitable(format!("unsupported position embeddings: {kind}")));
        }
        let blueprint = Blueprint {
            width: config.hidden_size,
            layers: config.num_hidden_layers,
            heads: Heads::dividing(config.hidden_size, config.num_attention_heads),
            causal: false,
            norm: NormKind { centred: true, epsilon: config.layer_norm_eps.unwrap_or(1e-12) },
            norm_first: false,
            activation: config.hidden_act,
            inner_width: config.intermediate_size,
            token_scale: 1.0,
            positions: Positions::Learned {
                table: "embeddings.position_embeddings",
                limit: config.max_position_embeddings,
                offset: 0,
            },
            names: NAMES,
        };
        Stack::load(loader, blueprint).map(Self)
    }

    pub fn width(&self) -> usize {
        self.0.blueprint.width
    }

    pub fn limit(&self) -> usize {
        self.0.blueprint.positions.limit()
    }

    /// The final state of every token.
    pub fn encode(&self, batch: &Batch) -> Result<Value> {
        self.0.encode(batch)
    }
}

/// BERT with one output for each sequence.
pub struct Scorer {
    pub bert: Bert,
    pooler: Linear,
    classifier: Linear,
}

impl Scorer {
    /// In training, a model that has no such output is given one.
    pub fn load(loader: &Loader) -> Result<Self> {
        let bert = Bert::load(loader)?;
        let width = bert.width();
        let classifier = match loader.method {
            Some(_) => loader.new_dense("classifier", width, 1)?,
            None => loader.dense("classifier", width, 1)?,
        };
        Ok(Self { bert, pooler: loader.dense("bert.pooler.dense", width, width)?, classifier })
    }

    /// A logit for each sequence.
    pub fn forward(&self, batch: &Batch) -> Result<Value> {
        let (stack, firsts) = (&self.bert.0, batch.sequences.iter().map(|rows| rows.start as u32));
        let mut context = Whole::new(stack, batch, None);
        let states = stack.forward(batch, &mut context, Some(&firsts.collect::<Vec<_>>()))?;
        let pooled = self.pooler.forward(&states)?.map(&stack.backend, Tensor::tanh)?;
        Ok(self.classifier.forward(&pooled)?.map(&stack.backend, Tensor::flatten_all)?)
    }

    /// The binary cross-entropy of each sequence's logit against its score, summed.
    pub fn loss(&self, batch: &Batch, scores: &[f32]) -> Result<Value> {
        Ok(self.forward(batch)?.map(&self.bert.0.backend, |logits| {
            // `ln(1 + e^logit)`, in a form that no logit overflows.
            let softplus = (logits.relu()? + (logits.abs()?.neg()?.exp()? + 1.0)?.log()?)?;
            (softplus - (logits * Tensor::new(scores, logits.device())?)?)?.sum_all()
        })?)
    }
}
