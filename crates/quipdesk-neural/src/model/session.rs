//! A prompt that has been read once, and the tree of tokens that continue it.

use candle_core::{Device, Tensor};

use super::context::{Caches, Context};
use super::{Batch, LanguageModel, Prompt};
use crate::Result;
use crate::cpu::strided::View;
use crate::ops::{Linear, Value, floats};

/// A point in a session from which to go on. The default is the end of the prompt.
#[derive(Clone, Copy, Debug, Default)]
pub struct Node(Option<usize>);

impl Node {
    /// The node that will be added after this one.
    pub fn next(self) -> Self {
        Self(Some(self.0.map_or(0, |index| index + 1)))
    }
}

/// Rows of scores for the next token.
pub struct Logits(Tensor);

impl Logits {
    fn new(logits: &Value) -> Result<Self> {
        Ok(Self(logits.to_device(&Device::Cpu)?.contiguous()?))
    }

    pub fn read<T>(&self, read: impl FnOnce(View) -> T) -> Result<T> {
        Ok(read(floats(&self.0)?.view()))
    }
}

pub struct Session<'a> {
    model: &'a LanguageModel,
    caches: Caches,
    trunk: usize,
    parents: Vec<Node>,
}

impl<'a> Session<'a> {
    /// Reads the prompt and its prefix, and gives the logits of the first token after them.
    pub fn start(model: &'a LanguageModel, prompt: &Prompt) -> Result<(Self, Logits)> {
        let input = model.decoder_input(&prompt.tokens, &prompt.prefix);
        let (batch, mut caches) = (Batch::of([&input[..]])?, Caches::default());
        let last = input.len() as u32 - 1;
        let logits = model.read([&prompt.tokens[..]], &batch, &[last], Some(&mut caches))?;
        Ok((Self { model, caches, trunk: input.len(), parents: Vec::new() }, Logits::new(&logits)?))
    }

    /// How many tokens can be written before the model runs out of positions.
    pub fn room(&self) -> usize {
        self.model.decoder.blueprint.positions.limit() - self.trunk + 1
    }

    /// The most recently added node.
    pub fn last(&self) -> Node {
        Node(self.parents.len().checked_sub(1))
    }

    /// Adds a node for each token, after the node given with it, which may be one added by this
    /// same call. Gives the logits after each.
    pub fn extend(&mut self, steps: &[(Node, u32)]) -> Result<Logits> {
        let (mut batch, mut paths) = (Batch::default(), Vec::with_capacity(steps.len()));
        for &(parent, token) in steps {
            self.parents.push(parent);
            let ancestors = std::iter::successors(self.last().0, |&node| self.parents[node].0);
            let mut path: Vec<usize> = ancestors.collect();
            path.reverse();
            batch.ids.push(token);
            batch.positions.push((self.trunk + path.len() - 1) as u32);
            paths.push(path);
        }
        let mut context = Branches { caches: &mut self.caches, paths };
        Logits::new(&self.model.logits(self.model.decoder.forward(
            &batch,
            &mut context,
            None,
        )?)?)
    }
}

/// The context of new nodes: the prompt, the source, and each node's own ancestors.
struct Branches<'a> {
    caches: &'a mut Caches,
    paths: Vec<Vec<usize>>,
}

impl Context for Branches<'_> {
    fn attend(&mut self, layer: usize, qkv: &Value, bias: Option<&Value>) -> Result<Value> {
        let cache = &mut self.caches.own[layer];
        cache.push(qkv)?;
        Ok(cache.attend(qkv, &self.paths, bias)?.into())
    }

    fn consult(&mut self, layer: usize, q: &Value, _memory: &Linear) -> Result<Value> {
        Ok(self.caches.source[layer].attend(q, &[], None)?.into())
    }
}
