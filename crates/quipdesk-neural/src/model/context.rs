//! What a stack's tokens are, and what each may attend to.

use std::ops::Range;

use super::Stack;
use crate::ops::{Attention, Backend, Cache, Linear, Span, Value};
use crate::{Error, Result};

/// Tokens, one for each row of a stack's activations.
#[derive(Default)]
pub struct Batch {
    pub ids: Vec<u32>,
    pub positions: Vec<u32>,
    /// Which text of a pair each token is in.
    pub types: Vec<u32>,
    /// The rows of each sequence.
    pub sequences: Vec<Range<usize>>,
}

impl Batch {
    /// Lays sequences end to end. Each comes with its token types, which may be left empty.
    pub fn new<'a>(sequences: impl IntoIterator<Item = (&'a [u32], &'a [u32])>) -> Result<Self> {
        let mut batch = Self::default();
        for (ids, types) in sequences {
            Error::require(!ids.is_empty(), "a sequence has no tokens")?;
            batch.sequences.push(batch.ids.len()..batch.ids.len() + ids.len());
            batch.ids.extend(ids);
            batch.positions.extend(0..ids.len() as u32);
            batch.types.extend(types);
            batch.types.resize(batch.ids.len(), 0);
        }
        Ok(batch)
    }

    /// Sequences of one text each.
    pub fn of<'a>(sequences: impl IntoIterator<Item = &'a [u32]>) -> Result<Self> {
        Self::new(sequences.into_iter().map(|ids| (ids, &[][..])))
    }
}

/// Supplies the keys and values that a stack's layers attend to. Layers call it in order.
pub trait Context {
    /// Self-attention, given the layer's stacked queries, keys and values.
    fn attend(&mut self, layer: usize, qkv: &Value, bias: Option<&Value>) -> Result<Value>;

    /// Attention to the encoded source, which `memory` projects to keys and values.
    fn consult(&mut self, layer: usize, q: &Value, memory: &Linear) -> Result<Value>;

    /// Is shown the states that a layer passes on.
    fn observe(&mut self, _layer: usize, _states: &Value) -> Result<()> {
        Ok(())
    }
}

/// The keys and values of every layer.
#[derive(Default)]
pub struct Caches {
    pub own: Vec<Cache>,
    pub source: Vec<Cache>,
}

/// The context of sequences that are read from their start, all at once.
pub struct Whole<'a> {
    backend: &'a Backend,
    own: Attention,
    source: Option<(Value, Attention)>,
    /// Where to keep the keys and values, if the one sequence is going to be continued.
    pub caches: Option<&'a mut Caches>,
}

impl<'a> Whole<'a> {
    /// `source` is the encoder's output and input, with a sequence for each of those in `batch`.
    pub fn new(stack: &'a Stack, batch: &Batch, source: Option<(Value, Batch)>) -> Self {
        let attention = |keys: &Batch, causal| {
            let pairs = batch.sequences.iter().cloned().zip(keys.sequences.iter().cloned());
            let spans = pairs.map(|(queries, keys)| Span { queries, keys }).collect();
            Attention { heads: stack.blueprint.heads, spans, causal }
        };
        Self {
            backend: &stack.backend,
            own: attention(batch, stack.blueprint.causal),
            source: source.map(|(encoded, keys)| (encoded, attention(&keys, false))),
            caches: None,
        }
    }
}

impl Context for Whole<'_> {
    fn attend(&mut self, _layer: usize, qkv: &Value, bias: Option<&Value>) -> Result<Value> {
        if let Some(caches) = &mut self.caches {
            caches.own.push(Cache::new(self.backend, self.own.heads, qkv)?);
        }
        Ok(self.own.forward(self.backend, qkv, None, bias)?)
    }

    fn consult(&mut self, _layer: usize, q: &Value, memory: &Linear) -> Result<Value> {
        let missing = || Error::Invalid("the decoder was given no source".into());
        let (encoded, attention) = self.source.as_ref().ok_or_else(missing)?;
        let kv = memory.forward(encoded)?;
        if let Some(caches) = &mut self.caches {
            caches.source.push(Cache::new(self.backend, attention.heads, &kv)?);
        }
        Ok(attention.forward(self.backend, q, Some(&kv), None)?)
    }
}
