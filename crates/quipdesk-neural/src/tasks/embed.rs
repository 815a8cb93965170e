//! Sentence embeddings.

use rayon::prelude::*;
use serde::Deserialize;

use super::in_groups;
use crate::checkpoint::{POOLING_CONFIG, SENTENCE_CONFIG, Tokenizer};
use crate::cpu::matmul::Format;
use crate::model::{Batch, Bert, Loader};
use crate::{Checkpoint, Result};

/// The widest encoder that runs in 8 bits unasked. BERT-base has a few outsized activations, which
/// leave too few steps for the others.
const MAX_INT8_WIDTH: usize = 384;

#[derive(Deserialize)]
struct Config {
    hidden_size: Option<usize>,
}

#[derive(Default, Deserialize)]
struct SentenceConfig {
    max_seq_length: Option<usize>,
}

#[derive(Default, Deserialize)]
struct PoolingConfig {
    #[serde(default)]
    pooling_mode_cls_token: bool,
}

/// Turns texts into vectors whose dot product is their similarity, with any BERT model.
///
/// A vector is the mean of the tokens' final states, or the first token's if the model's
/// sentence-transformers settings say so. Texts are cut at the model's length limit.
pub struct SentenceEncoder {
    tokenizer: Tokenizer,
    model: Bert,
    first_token_only: bool,
}

impl SentenceEncoder {
    /// A small encoder for fifty languages.
    pub const DEFAULT_MODEL: &str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";

    /// Loads a BERT model.
    pub fn load(checkpoint: &Checkpoint) -> Result<Self> {
        let is_small = checkpoint.config::<Config>()?.hidden_size <= Some(MAX_INT8_WIDTH);
        let loader =
            Loader::new(checkpoint, if is_small { Format::int8() } else { Format::bf16() })?;
        let (tokenizer, model) = Tokenizer::beside(checkpoint, || Bert::load(&loader))?;
        let limit = checkpoint.settings::<SentenceConfig>(SENTENCE_CONFIG)?.max_seq_length;
        let pooling: PoolingConfig = checkpoint.settings(POOLING_CONFIG)?;
        Ok(Self {
            tokenizer: tokenizer
                .truncating(Some(model.limit().min(limit.unwrap_or(usize::MAX))))?,
            model,
            first_token_only: pooling.pooling_mode_cls_token,
        })
    }

    /// The length of each vector.
    pub fn dimensions(&self) -> usize {
        self.model.width()
    }

    /// A unit vector for each text.
    pub fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        let tokens =
            texts.par_iter().map(|&text| Ok(self.tokenizer.encode(text)?.get_ids().to_vec()));
        self.embed_tokens(&tokens.collect::<Result<Vec<_>>>()?)
    }

    /// A unit vector for each sequence of tokens, special ones included.
    pub fn embed_tokens(&self, sequences: &[Vec<u32>]) -> Result<Vec<Vec<f32>>> {
        in_groups(sequences, Vec::len, |group| {
            let batch = Batch::of(group.iter().map(Vec::as_slice))?;
            let states = self.model.encode(&batch)?;
            let pool = |rows: &std::ops::Range<usize>| {
                let count = if self.first_token_only { 1 } else { rows.len() };
                Ok(unit(&states.narrow(0, rows.start, count)?.to_vec2()?))
            };
            batch.sequences.iter().map(pool).collect()
        })
    }
}

/// The direction of the sum of `states`.
fn unit(states: &[Vec<f32>]) -> Vec<f32> {
    let mut sum = states[0].clone();
    for state in &states[1..] {
        sum.iter_mut().zip(state).for_each(|(sum, value)| *sum += value);
    }
    let length = sum.iter().map(|value| value * value).sum::<f32>().sqrt().max(f32::MIN_POSITIVE);
    sum.iter().map(|value| value / length).collect()
}
