//! One score for a pair of texts, or for a single one.

use rayon::prelude::*;
use tokenizers::{EncodeInput, Encoding};

use super::in_groups;
use crate::checkpoint::Tokenizer;
use crate::cpu::matmul::Format;
use crate::model::{Batch, Loader, Scorer};
use crate::{Checkpoint, Result};

/// A cross-encoder: BERT reads two texts together and gives one logit, higher for a better match.
pub struct PairScorer {
    tokenizer: Tokenizer,
    model: Scorer,
}

impl PairScorer {
    /// Scores how well an English passage answers a query.
    pub const DEFAULT_MODEL: &str = "cross-encoder/ms-marco-MiniLM-L6-v2";

    /// Loads a BERT model with a classifier of one output.
    pub fn load(checkpoint: &Checkpoint) -> Result<Self> {
        let loader = Loader::new(checkpoint, Format::bf16())?;
        let (tokenizer, model) = Tokenizer::beside(checkpoint, || Scorer::load(&loader))?;
        Ok(Self { tokenizer: tokenizer.truncating(Some(model.bert.limit()))?, model })
    }

    /// A logit for each pair. If a pair is too long, its longer text is cut.
    pub fn score(&self, pairs: &[(&str, &str)]) -> Result<Vec<f32>> {
        self.score_inputs(pairs)
    }

    /// A logit for each text, from a model that was trained on single texts.
    pub fn score_texts(&self, texts: &[&str]) -> Result<Vec<f32>> {
        self.score_inputs(texts)
    }

    fn score_inputs<'a>(
        &self,
        inputs: &[impl Into<EncodeInput<'a>> + Copy + Sync],
    ) -> Result<Vec<f32>> {
        let encodings = inputs.par_iter().map(|&input| self.tokenizer.encode(input));
        in_groups(&encodings.collect::<Result<Vec<_>>>()?, Encoding::len, |group| {
            let batch = Batch::new(group.iter().map(|pair| (pair.get_ids(), pair.get_type_ids())))?;
            Ok(self.model.forward(&batch)?.to_vec1()?)
        })
    }
}
