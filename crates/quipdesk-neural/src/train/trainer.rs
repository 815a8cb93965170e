//! A model being trained, one batch at a time.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::Serialize;

use super::optimizer::AdamW;
use super::{Method, Settings};
use crate::checkpoint::Tokenizer;
use crate::cpu::matmul::Format;
use crate::cpu::{add, on_pool};
use crate::model::{Architecture, Batch, LanguageModel, Loader, Parameter, Scorer};
use crate::ops::{Backend, Value};
use crate::tasks::runs;
use crate::{Checkpoint, Compute, Error, Result};

/// Passes that run side by side. Two keep a second core busy through each other's serial
/// stretches; every further one would hold another set of activations in memory.
const CONCURRENT_PASSES: usize = 2;

/// Something to learn, in tokens.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Example {
    input: Vec<u32>,
    target: Target,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
enum Target {
    Text(Vec<u32>),
    Score { types: Vec<u32>, score: f32 },
}

impl Example {
    /// Teaches a model to write exactly `target` after `prompt`.
    pub fn from_tokens(prompt: Vec<u32>, target: Vec<u32>) -> Self {
        Self { input: prompt, target: Target::Text(target) }
    }

    /// The tokens of the input and the target together.
    pub fn tokens(&self) -> usize {
        self.input.len() + self.targets()
    }

    /// How many predictions the example's loss is summed over.
    pub fn targets(&self) -> usize {
        match &self.target {
            Target::Text(tokens) => tokens.len(),
            Target::Score { .. } => 1,
        }
    }
}

/// A batch's loss and its gradient.
#[derive(Clone, Debug)]
pub struct Gradients {
    /// The mean over the batch's targets.
    pub loss: f32,
    /// The gradient of each trained tensor, named and laid out as in `transformers` and PEFT.
    pub tensors: BTreeMap<String, Vec<f32>>,
}

enum Network {
    Writer(Box<LanguageModel>),
    Scorer(Box<Scorer>),
}

/// Trains GPT-2, Llama, T5 or BART to write, or BERT to score.
pub struct Trainer<'a> {
    pub(super) checkpoint: &'a Checkpoint,
    pub(super) settings: Settings,
    pub(super) parameters: Vec<Parameter>,
    pub(super) optimizer: AdamW,
    tokenizer: Tokenizer,
    network: Network,
    backend: Backend,
}

impl<'a> Trainer<'a> {
    /// Loads a model for training. LoRA goes on from the checkpoint's adapter, if it has one.
    pub fn new(checkpoint: &'a Checkpoint, settings: Settings) -> Result<Self> {
        settings.check()?;
        Error::require(checkpoint.compute != Compute::Int8, "8 bits are too few for training")?;
        if let (Some(adapter), Method::Lora { rank, alpha }) =
            (&checkpoint.adapter, settings.method)
        {
            let is_same = adapter.rank == rank && adapter.scale == alpha / rank as f32;
            Error::require(is_same, "an adapter is trained further with its own rank and alpha")?;
        }
        let loader =
            Loader::new(checkpoint, Format::bf16())?.training(settings.method, settings.seed);
        let (tokenizer, network) = Tokenizer::beside(checkpoint, || {
            Ok(match checkpoint.architecture {
                Architecture::Bert => Network::Scorer(Box::new(Scorer::load(&loader)?)),
                _ => Network::Writer(Box::new(LanguageModel::load(&loader)?)),
            })
        })?;
        let tokenizer = tokenizer.truncating(match &network {
            Network::Writer(model) => model.source_limit(),
            Network::Scorer(model) => Some(model.bert.limit()),
        })?;
        let (backend, parameters) = (loader.backend.clone(), loader.into_parameters());
        Ok(Self {
            backend,
            checkpoint,
            settings,
            optimizer: AdamW::new(&parameters),
            parameters,
            tokenizer,
            network,
        })
    }

    /// Teaches the model to write `target` after `prompt`, and then to stop.
    pub fn example(&self, prompt: &str, target: &str) -> Result<Example> {
        let Network::Writer(model) = &self.network else { return Err(self.wrong_example()) };
        let (prompt, mut target) =
            (model.tokenize(&self.tokenizer, prompt)?, self.tokenizer.bare(target)?);
        target.push(model.endings[0]);
        model.check(&prompt, &target)?;
        Ok(Example::from_tokens(prompt, target))
    }

    /// Teaches BERT that a text, or a pair, deserves a `score` between 0 and 1. The sigmoid of what
    /// [`PairScorer`](crate::PairScorer) then gives estimates it.
    pub fn scored_example(&self, text: &str, second: Option<&str>, score: f32) -> Result<Example> {
        Error::require((0.0..=1.0).contains(&score), "a score must be between 0 and 1")?;
        let encoding = match second {
            Some(second) => self.tokenizer.encode((text, second))?,
            None => self.tokenizer.encode(text)?,
        };
        let target = Target::Score { types: encoding.get_type_ids().to_vec(), score };
        Ok(Example { input: encoding.get_ids().to_vec(), target })
    }

    /// Makes one update, and gives the batch's mean loss before it.
    pub fn step(&mut self, batch: &[&Example]) -> Result<f32> {
        on_pool(|| {
            let (loss, gradients) = self.backward(batch)?;
            self.optimizer.step(&self.settings, &self.parameters, &gradients)?;
            Ok(loss)
        })
    }

    /// What [`step`](Self::step) would descend along, with nothing updated.
    pub fn gradients(&self, batch: &[&Example]) -> Result<Gradients> {
        let (loss, gradients) = on_pool(|| self.backward(batch))?;
        let mut tensors = BTreeMap::new();
        for (parameter, gradient) in self.parameters.iter().zip(&gradients) {
            tensors
                .extend(parameter.split(gradient).into_iter().map(|(name, x)| (name, x.to_vec())));
        }
        Ok(Gradients { loss, tensors })
    }

    /// The mean loss over the examples' targets without smoothing: for text, the log of perplexity.
    pub fn loss(&self, examples: &[Example]) -> Result<f32> {
        let examples: Vec<&Example> = examples.iter().collect();
        let (passes, targets) = self.passes(&examples)?;
        let mut total = 0.0;
        for passes in passes.chunks(CONCURRENT_PASSES) {
            let losses = passes
                .par_iter()
                .map(|pass| Ok(self.summed_loss(pass, 0.0)?.to_scalar::<f32>()?));
            total += on_pool(|| losses.collect::<Result<Vec<_>>>())?
                .into_iter()
                .map(f64::from)
                .sum::<f64>();
        }
        Ok((total / targets) as f32)
    }

    /// Cuts a batch into passes of even size, and counts its targets.
    fn passes<'b>(&self, batch: &'b [&'b Example]) -> Result<(Vec<&'b [&'b Example]>, f64)> {
        Error::require(!batch.is_empty(), "there are no examples")?;
        let passes = runs(batch, self.settings.tokens_per_pass, |example| example.tokens()).len();
        let even = passes
            .next_multiple_of(if passes > 1 { CONCURRENT_PASSES } else { 1 })
            .min(batch.len());
        let cut = |pass: usize| &batch[pass * batch.len() / even..(pass + 1) * batch.len() / even];
        let targets: usize = batch.iter().map(|example| example.targets()).sum();
        Ok(((0..even).map(cut).collect(), targets as f64))
    }

    /// The mean loss and each parameter's gradient. Passes are always added in the same order.
    fn backward(&self, batch: &[&Example]) -> Result<(f32, Vec<Vec<f32>>)> {
        let (passes, targets) = self.passes(batch)?;
        let vars: Vec<_> =
            self.parameters.iter().map(|parameter| parameter.var.as_tensor()).collect();
        let run = |pass: &&[&Example]| -> Result<(f32, Vec<Vec<f32>>)> {
            let loss = self.summed_loss(pass, self.settings.label_smoothing)?;
            let loss = loss.scaled(&self.backend, targets.recip() as f32)?;
            let (value, gradients) = (loss.to_scalar()?, loss.gradients(&vars)?);
            let gradients =
                gradients.into_iter().zip(&self.parameters).map(|(gradient, parameter)| {
                    gradient.ok_or_else(|| {
                        Error::Tensor(format!("no gradient reached {}", parameter.name()))
                    })
                });
            Ok((value, gradients.collect::<Result<_>>()?))
        };
        let (mut total, mut sums) = (0.0, Vec::new());
        for passes in passes.chunks(CONCURRENT_PASSES) {
            for (loss, gradients) in passes.par_iter().map(run).collect::<Result<Vec<_>>>()? {
                total += loss;
                if sums.is_empty() {
                    sums = gradients;
                } else {
                    sums.par_iter_mut().zip(gradients).for_each(|(sum, more)| add(sum, &more));
                }
            }
        }
        Ok((total, sums))
    }

    fn summed_loss(&self, examples: &[&Example], smoothing: f32) -> Result<Value> {
        let (mut pairs, mut scores) = (Vec::new(), Vec::new());
        for Example { input, target } in examples {
            match (target, &self.network) {
                (Target::Text(tokens), Network::Writer(_)) => pairs.push((&input[..], &tokens[..])),
                (Target::Score { types, score }, Network::Scorer(_)) => {
                    pairs.push((&input[..], &types[..]));
                    scores.push(score * (1.0 - smoothing) + smoothing / 2.0);
                }
                _ => return Err(self.wrong_example()),
            }
        }
        match &self.network {
            Network::Writer(model) => model.loss(&pairs, smoothing),
            Network::Scorer(model) => model.loss(&Batch::new(pairs)?, &scores),
        }
    }

    fn wrong_example(&self) -> Error {
        self.checkpoint
            .unsuitable("bert learns from scores, and the other architectures from texts")
    }
}
