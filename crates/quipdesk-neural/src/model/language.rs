//! A model that writes text: a decoder, with or without an encoder before it.

use candle_core::Tensor;
use serde::Deserialize;

use super::blueprint::Blueprint;
use super::context::{Caches, Whole};
use super::{Architecture, Batch, Loader, Stack, bart, gpt2, llama, t5};
use crate::checkpoint::{Checkpoint, Tokenizer};
use crate::cpu::matmul::Format;
use crate::ops::{Linear, Value, cross_entropy};
use crate::{Error, Result};

/// What an architecture makes of its configuration.
pub struct Design {
    pub source: Option<SourceDesign>,
    pub decoder: Blueprint,
    /// The factor on the final states, before the output layer.
    pub output_scale: f32,
    /// Whether the final states are so large that rounding the output layer would blur its logits.
    pub exact_head: bool,
}

pub struct SourceDesign {
    pub encoder: Blueprint,
    /// The most tokens of a source that are read.
    pub limit: usize,
    /// The tokens that the decoder starts from.
    pub opening: Vec<u32>,
}

impl Design {
    pub fn decoder_only(decoder: Blueprint) -> Self {
        Self { source: None, decoder, output_scale: 1.0, exact_head: false }
    }
}

/// What a model is given to continue, in tokens.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Prompt {
    /// The source of an encoder-decoder model, or the text so far of a decoder-only one.
    pub tokens: Vec<u32>,
    /// Tokens that every completion starts with.
    pub prefix: Vec<u32>,
}

#[derive(Deserialize)]
struct Config {
    bos_token_id: Option<u32>,
    eos_token_id: Tokens,
    tie_word_embeddings: Option<bool>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Tokens {
    One(u32),
    Many(Vec<u32>),
}

struct Encoder {
    stack: Stack,
    limit: usize,
    opening: Vec<u32>,
}

pub struct LanguageModel {
    encoder: Option<Encoder>,
    pub(super) decoder: Stack,
    head: Linear,
    output_scale: f32,
    beginning: Option<u32>,
    /// The tokens that end a text. The first is the one that training teaches.
    pub endings: Vec<u32>,
}

impl LanguageModel {
    /// The fastest format that keeps the model's perplexity within 1%.
    pub fn usual_format(checkpoint: &Checkpoint) -> Result<Format> {
        let is_frail = checkpoint.architecture == Architecture::Bart && bart::is_frail(checkpoint)?;
        Ok(if is_frail { Format::Float } else { Format::bf16() })
    }

    pub fn load(loader: &Loader) -> Result<Self> {
        let checkpoint = loader.checkpoint;
        let Design { source, decoder, output_scale, exact_head } = match checkpoint.architecture {
            Architecture::T5 => t5::design(checkpoint)?,
            Architecture::Bart => bart::design(checkpoint)?,
            Architecture::Gpt2 => gpt2::design(checkpoint)?,
            Architecture::Llama => llama::design(checkpoint)?,
            Architecture::Bert => {
                return Err(checkpoint.unsuitable("bert models do not write text"));
            }
        };
        let config: Config = checkpoint.config()?;
        let encoder = source.map(|SourceDesign { encoder, limit, opening }| {
            Stack::load(loader, encoder).map(|stack| Encoder { stack, limit, opening })
        });
        let (encoder, decoder) = (encoder.transpose()?, Stack::load(loader, decoder)?);

        let (width, vocabulary) = (decoder.blueprint.width, decoder.tokens.rows());
        let is_tied = checkpoint.shape("lm_head.weight").is_none()
            && config.tie_word_embeddings != Some(false);
        let mut head = if is_tied {
            loader.tied(&decoder.tokens, exact_head)?
        } else {
            loader.dense("lm_head", width, vocabulary)?
        };
        if checkpoint.shape("final_logits_bias").is_some() {
            let bias = checkpoint.tensor("final_logits_bias", &[1, vocabulary])?.to_vec();
            head = head.with_bias(Some(
                Tensor::from_vec(bias, vocabulary, loader.backend.device())?.into(),
            ));
        }
        let endings = match config.eos_token_id {
            Tokens::One(token) => vec![token],
            Tokens::Many(tokens) => tokens,
        };
        if endings.is_empty() || decoder.tokens.check(&endings).is_err() {
            return Err(checkpoint.unsuitable("it has no token to end a text with"));
        }
        Ok(Self { encoder, decoder, head, output_scale, beginning: config.bos_token_id, endings })
    }

    /// Where an encoder's input is cut, if the model has an encoder.
    pub fn source_limit(&self) -> Option<usize> {
        self.encoder.as_ref().map(|encoder| encoder.limit)
    }

    /// The tokens of a prompt. A decoder needs at least one, so an empty text gets the beginning.
    pub fn tokenize(&self, tokenizer: &Tokenizer, text: &str) -> Result<Vec<u32>> {
        let tokens = tokenizer.encode(text)?.get_ids().to_vec();
        Ok(if tokens.is_empty() { Vec::from_iter(self.beginning) } else { tokens })
    }

    /// What the decoder reads before it writes the rest: the opening or the prompt, then `start`.
    pub(super) fn decoder_input(&self, prompt: &[u32], start: &[u32]) -> Vec<u32> {
        [self.encoder.as_ref().map_or(prompt, |encoder| &encoder.opening), start].concat()
    }

    /// Reads whole sequences, and gives the logits of the token after each of the `wanted` rows.
    pub(super) fn read<'a>(
        &self,
        prompts: impl IntoIterator<Item = &'a [u32]>,
        batch: &Batch,
        wanted: &[u32],
        caches: Option<&mut Caches>,
    ) -> Result<Value> {
        let source = self.encoder.as_ref().map(|encoder| -> Result<_> {
            let sources = Batch::of(prompts)?;
            Ok((encoder.stack.encode(&sources)?, sources))
        });
        let mut context = Whole::new(&self.decoder, batch, source.transpose()?);
        context.caches = caches;
        self.logits(self.decoder.forward(batch, &mut context, Some(wanted))?)
    }

    pub(super) fn logits(&self, states: Value) -> Result<Value> {
        Ok(self.head.forward(&states.scaled(&self.decoder.backend, self.output_scale)?)?)
    }

    pub fn check_vocabulary(&self, tokens: &[u32]) -> Result<()> {
        self.decoder.tokens.check(tokens)
    }

    /// Fails unless the model can be taught `target` after `prompt`.
    pub fn check(&self, prompt: &[u32], target: &[u32]) -> Result<()> {
        Error::require(
            !prompt.is_empty() && !target.is_empty(),
            "a prompt or target has no tokens",
        )?;
        self.check_vocabulary(target)?;
        let tokens = self.decoder_input(prompt, target).len() - 1;
        let limit = self.decoder.blueprint.positions.limit();
        if tokens > limit { Err(Error::TooLong { tokens, limit }) } else { Ok(()) }
    }

    /// The cross-entropy of each target after its prompt, summed over the targets' tokens.
    pub fn loss(&self, pairs: &[(&[u32], &[u32])], smoothing: f32) -> Result<Value> {
        let (mut inputs, mut wanted, mut targets, mut rows) =
            (Vec::new(), Vec::new(), Vec::new(), 0);
        for &(prompt, target) in pairs {
            self.check(prompt, target)?;
            // The last token is only predicted, never read.
            let input = self.decoder_input(prompt, &target[..target.len() - 1]);
            rows += input.len() as u32;
            wanted.extend(rows - target.len() as u32..rows);
            targets.extend(target);
            inputs.push(input);
        }
        let batch = Batch::of(inputs.iter().map(Vec::as_slice))?;
        let logits = self.read(pairs.iter().map(|pair| pair.0), &batch, &wanted, None)?;
        Ok(cross_entropy(&self.decoder.backend, &logits, &targets, smoothing)?)
    }
}
