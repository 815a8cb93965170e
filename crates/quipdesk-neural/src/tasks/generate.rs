//! Writing text, and weighing text that is already written.

use crate::checkpoint::Tokenizer;
use crate::cpu::lanes::log_sum_exp;
use crate::cpu::on_pool;
use crate::decode::Draft;
use crate::model::{LanguageModel, Loader, Prompt, Session};
use crate::{Beam, Checkpoint, Limits, Result, Sampling};

/// Tokens weighed at once. Each takes a row of logits as long as the vocabulary.
const WEIGHED_TOKENS: usize = 256;

type Rows<T> = Vec<Vec<T>>;

/// A text that a model wrote.
#[derive(Clone, Debug, PartialEq)]
pub struct Completion {
    /// The prompt's prefix and what follows it.
    pub text: String,
    /// The tokens of `text`.
    pub tokens: Vec<u32>,
    /// The model's log-probability of the tokens after the prefix and of any that ended them,
    /// before temperature or penalties.
    pub log_probability: f32,
    /// Whether the model ended the text itself, before the limit on length did.
    pub ended: bool,
}

/// What a model makes of a text that it is given.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    /// The log-probability of each token, and lastly of ending there.
    pub log_probabilities: Vec<f32>,
    /// For each token, its states after the layers that were asked for, end to end.
    pub states: Vec<Vec<f32>>,
}

/// Continues a prompt with GPT-2 or Llama, or answers a source with T5 or BART.
///
/// Every method reads its prompt once, however many texts it writes or weighs.
pub struct Generator {
    tokenizer: Tokenizer,
    model: LanguageModel,
}

impl Generator {
    /// Loads a GPT-2, Llama, T5 or BART model.
    pub fn load(checkpoint: &Checkpoint) -> Result<Self> {
        let loader = Loader::new(checkpoint, LanguageModel::usual_format(checkpoint)?)?;
        let (tokenizer, model) = Tokenizer::beside(checkpoint, || LanguageModel::load(&loader))?;
        Ok(Self { tokenizer: tokenizer.truncating(model.source_limit())?, model })
    }

    /// Whether the model has an encoder, which reads the prompt as a source to answer.
    pub fn has_encoder(&self) -> bool {
        self.model.source_limit().is_some()
    }

    /// A prompt whose completions all start with `prefix`, which may be empty.
    ///
    /// The two are tokenized apart, as training does with a prompt and its target. A source is cut
    /// at the encoder's limit; any other text that is too long fails when it is used.
    pub fn prompt(&self, text: &str, prefix: &str) -> Result<Prompt> {
        Ok(Prompt {
            tokens: self.model.tokenize(&self.tokenizer, text)?,
            prefix: self.tokenize(prefix)?,
        })
    }

    /// The tokens of `text`, with no special ones added.
    pub fn tokenize(&self, text: &str) -> Result<Vec<u32>> {
        self.tokenizer.bare(text)
    }

    /// The text made by taking the likeliest token at each step.
    pub fn greedy(&self, prompt: &Prompt, limits: &Limits) -> Result<Completion> {
        let beam = Beam { width: 1, limits: limits.clone(), ..Beam::default() };
        Ok(self.beam(prompt, &beam)?.swap_remove(0))
    }

    /// The texts that beam search finds, best first: at least one, and at most the beam's width.
    pub fn beam(&self, prompt: &Prompt, beam: &Beam) -> Result<Vec<Completion>> {
        self.complete(on_pool(|| beam.run(&self.model, prompt))?)
    }

    /// Randomly chosen texts, the same ones for the same seed.
    pub fn sample(&self, prompt: &Prompt, sampling: &Sampling) -> Result<Vec<Completion>> {
        self.complete(on_pool(|| sampling.run(&self.model, std::slice::from_ref(prompt)))?)
    }

    /// What [`sample`](Self::sample) gives for each prompt, up to rounding.
    ///
    /// Prompts that begin alike, or that have the same source, are read and continued together,
    /// which takes little longer than one prompt with as many candidates in all.
    pub fn sample_each(
        &self,
        prompts: &[Prompt],
        sampling: &Sampling,
    ) -> Result<Vec<Vec<Completion>>> {
        if !Session::can_share(&self.model, prompts) {
            return prompts.iter().map(|prompt| self.sample(prompt, sampling)).collect();
        }
        let all = self.complete(on_pool(|| sampling.run(&self.model, prompts))?)?;
        Ok(all.chunks(sampling.candidates).map(<[_]>::to_vec).collect())
    }

    /// For each text, the log-probability of each of its tokens after the prompt and its prefix,
    /// and lastly of ending there. Their sum is the log-probability of the text.
    pub fn log_probabilities(&self, prompt: &Prompt, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        let readings = self.read(prompt, texts, &[])?;
        Ok(readings.into_iter().map(|reading| reading.log_probabilities).collect())
    }

    /// Weighs each text after the prompt, and keeps its states after `layers`, which are counted
    /// from zero and given in rising order.
    pub fn read(&self, prompt: &Prompt, texts: &[&str], layers: &[usize]) -> Result<Vec<Reading>> {
        let texts: Vec<_> = texts.iter().map(|text| self.tokenize(text)).collect::<Result<_>>()?;
        let ending = self.model.endings[0];
        let (notes, states) = self.follow(prompt, &texts, layers, |logits, next| {
            logits[next.unwrap_or(ending) as usize] - log_sum_exp(logits)
        })?;
        let mut states = states.into_iter();
        let readings = notes.into_iter().zip(&texts).map(|(log_probabilities, text)| Reading {
            log_probabilities,
            states: states.by_ref().take(text.len()).collect(),
        });
        Ok(readings.collect())
    }

    /// The logits of the next token after the prompt, and then after each of `tokens`.
    pub fn logits(&self, prompt: &Prompt, tokens: &[u32]) -> Result<Vec<Vec<f32>>> {
        let (mut notes, _) = self.follow(prompt, &[tokens.to_vec()], &[], |row, _| row.to_vec())?;
        Ok(notes.swap_remove(0))
    }

    /// Reads each text after the prompt. `note` gets every row of logits and the token that
    /// follows it, if one does. Gives each text's notes, and every token's states after `layers`.
    fn follow<T: Send>(
        &self,
        prompt: &Prompt,
        texts: &[Vec<u32>],
        layers: &[usize],
        note: impl Fn(&[f32], Option<u32>) -> T + Sync,
    ) -> Result<(Rows<T>, Rows<f32>)> {
        on_pool(|| {
            let (mut session, ends, first) =
                Session::start(&self.model, std::slice::from_ref(prompt))?;
            session.watch(layers)?;
            let mut followers = Vec::new();
            for (index, text) in texts.iter().enumerate() {
                self.model.check_vocabulary(text)?;
                session.branch(ends[0], text);
                followers.extend((1..=text.len()).map(|next| (index, text.get(next).copied())));
            }
            let mut notes: Vec<Vec<T>> = first.read(|logits| {
                texts.iter().map(|text| vec![note(logits.row(0), text.first().copied())]).collect()
            })?;
            for followers in followers.chunks(WEIGHED_TOKENS) {
                session.advance(followers.len())?.read(|logits| {
                    for (row, &(index, next)) in followers.iter().enumerate() {
                        notes[index].push(note(logits.row(row), next));
                    }
                })?;
            }
            Ok((notes, session.into_states()))
        })
    }

    fn complete(&self, drafts: Vec<Draft>) -> Result<Vec<Completion>> {
        let complete = |Draft { tokens, log_probability, ended, .. }| {
            Ok(Completion { text: self.tokenizer.decode(&tokens)?, tokens, log_probability, ended })
        };
        drafts.into_iter().map(complete).collect()
    }
}
