//! A trunk of tokens that has been read once, and the tree of tokens that continue it.

use candle_core::{Device, Tensor};

use super::context::{Caches, Context};
use super::{Batch, LanguageModel, Prompt};
use crate::cpu::strided::View;
use crate::ops::{Linear, Value, floats};
use crate::{Error, Result};

/// A point in a session from which to go on. The default is the end of the trunk.
#[derive(Clone, Copy, Debug, Default)]
pub struct Node(Option<usize>);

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
    /// The length of the longest prompt.
    longest: usize,
    /// The parent and the token of each node.
    tree: Vec<(Node, u32)>,
    /// How many of the nodes the model has read.
    read: usize,
    watch: Watch,
}

/// Keeps the state of each node after some of the layers.
#[derive(Default)]
struct Watch {
    layers: Vec<usize>,
    states: Vec<Vec<f32>>,
}

impl<'a> Session<'a> {
    /// Whether `prompts` have a trunk in common, and so can be continued in one session.
    pub fn can_share(model: &LanguageModel, prompts: &[Prompt]) -> bool {
        let same_source = prompts.windows(2).all(|pair| pair[0].tokens == pair[1].tokens);
        (same_source || model.source_limit().is_none()) && trunk_length(&inputs(model, prompts)) > 0
    }

    /// Reads one prompt, or several that [`can_share`](Self::can_share) a session. Gives the node
    /// at the end of each, and the logits of the token after it.
    pub fn start(
        model: &'a LanguageModel,
        prompts: &[Prompt],
    ) -> Result<(Self, Vec<Node>, Logits)> {
        let inputs = inputs(model, prompts);
        let trunk = trunk_length(&inputs);
        let (batch, mut caches) = (Batch::of([&inputs[0][..trunk]])?, Caches::default());
        let logits =
            model.read([&prompts[0].tokens[..]], &batch, &[trunk as u32 - 1], Some(&mut caches))?;
        let longest = inputs.iter().map(Vec::len).max().unwrap_or(trunk);
        let (tree, watch) = Default::default();
        let mut session = Self { model, caches, trunk, longest, tree, read: 0, watch };
        if longest == trunk {
            return Ok((session, vec![Node::default()], Logits::new(&logits)?));
        }
        let ends: Vec<Node> =
            inputs.iter().map(|input| session.branch(Node::default(), &input[trunk..])).collect();
        let rows: Vec<u32> = ends.iter().filter_map(|end| Some(end.0? as u32)).collect();
        let logits = session.forward(session.tree.len(), Some(&rows))?;
        Ok((session, ends, logits))
    }

    /// From now on, keeps the state of each node after `layers`.
    pub fn watch(&mut self, layers: &[usize]) -> Result<()> {
        let count = self.model.decoder.blueprint.layers;
        let is_valid = layers.is_sorted_by(|a, b| a < b) && layers.last() < Some(&count);
        Error::require(is_valid, &format!("layers must be in rising order and below {count}"))?;
        self.watch.layers = layers.to_vec();
        Ok(())
    }

    /// For each node read while [watching](Self::watch), its states end to end.
    pub fn into_states(self) -> Vec<Vec<f32>> {
        self.watch.states
    }

    /// How many tokens can be written before the model runs out of positions.
    pub fn room(&self) -> usize {
        self.model.decoder.blueprint.positions.limit() - self.longest + 1
    }

    /// Adds a chain of `tokens` after `from`, for the model to read next. Gives the last node.
    pub fn branch(&mut self, from: Node, tokens: &[u32]) -> Node {
        tokens.iter().fold(from, |parent, &token| {
            self.tree.push((parent, token));
            Node(Some(self.tree.len() - 1))
        })
    }

    /// Has the model read up to `count` of the added tokens, in order. Gives the logits after each.
    pub fn advance(&mut self, count: usize) -> Result<Logits> {
        self.forward(count.min(self.tree.len() - self.read), None)
    }

    fn forward(&mut self, count: usize, wanted: Option<&[u32]>) -> Result<Logits> {
        let (mut batch, mut paths) = (Batch::default(), Vec::with_capacity(count));
        for node in self.read..self.read + count {
            let ancestors = std::iter::successors(Some(node), |&node| self.tree[node].0.0);
            let mut path: Vec<usize> = ancestors.collect();
            path.reverse();
            batch.ids.push(self.tree[node].1);
            batch.positions.push((self.trunk + path.len() - 1) as u32);
            paths.push(path);
        }
        self.read += count;
        let first = self.watch.states.len();
        let mut context =
            Branches { caches: &mut self.caches, paths, watch: &mut self.watch, first };
        let states = self.model.decoder.forward(&batch, &mut context, wanted)?;
        Logits::new(&self.model.logits(states)?)
    }
}

fn inputs(model: &LanguageModel, prompts: &[Prompt]) -> Vec<Vec<u32>> {
    prompts.iter().map(|prompt| model.decoder_input(&prompt.tokens, &prompt.prefix)).collect()
}

/// All of a single input; of several, what they share while leaving each a token of its own.
fn trunk_length(inputs: &[Vec<u32>]) -> usize {
    let shared = |pair: &[Vec<u32>]| {
        let same = pair[0].iter().zip(&pair[1]).take_while(|(a, b)| a == b).count();
        same.min(pair[0].len().min(pair[1].len()).saturating_sub(1))
    };
    inputs.windows(2).map(shared).min().unwrap_or(inputs.first().map_or(0, Vec::len))
}

/// The context of new nodes: the prompt, the source, and each node's own ancestors.
struct Branches<'a> {
    caches: &'a mut Caches,
    paths: Vec<Vec<usize>>,
    watch: &'a mut Watch,
    /// Where the states of these nodes start in `watch`.
    first: usize,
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

    fn observe(&mut self, layer: usize, states: &Value) -> Result<()> {
        if self.watch.layers.contains(&layer) {
            self.watch.states.resize(self.first + self.paths.len(), Vec::new());
            for (kept, row) in self.watch.states[self.first..].iter_mut().zip(states.to_vec2()?) {
                kept.extend::<Vec<f32>>(row);
            }
        }
        Ok(())
    }
}
