//! Embeddings followed by transformer blocks: an encoder or a decoder of any architecture.

use rayon::prelude::*;

use super::blueprint::{Blueprint, Positions, SublayerNames};
use super::context::{Batch, Context, Whole};
use super::{Loader, Table};
use crate::ops::{Backend, Linear, Norm, Rotation, Then, Value};
use crate::{Error, Result};

pub struct Stack {
    pub blueprint: Blueprint,
    pub backend: Backend,
    pub tokens: Table,
    token_types: Option<Table>,
    positions: Option<Table>,
    input_norm: Option<Norm>,
    blocks: Vec<Block>,
    output_norm: Option<Norm>,
}

struct Block {
    attention: Sublayer,
    /// With the projection of the source to keys and values.
    cross_attention: Option<(Sublayer, Linear)>,
    feed_forward: Sublayer,
}

/// Two projections around attention or an activation, with a norm and a residual connection.
struct Sublayer {
    input: Linear,
    output: Linear,
    norm: Norm,
}

impl Block {
    fn load(loader: &Loader, blueprint: &Blueprint, index: usize) -> Result<Self> {
        let Blueprint { width, heads, inner_width, ref names, .. } = *blueprint;
        let full = |module: &str| format!("{}{}.{index}.{module}", names.prefix, names.blocks);
        let projection = |modules: &[&str], outputs: &[usize], inputs| {
            let modules = modules.iter().zip(outputs).map(|(module, &n)| (full(module), n));
            loader.projection(&modules.collect::<Vec<_>>(), inputs)
        };
        let sublayer = |names: SublayerNames, outputs: &[usize], inner| -> Result<_> {
            Ok(Sublayer {
                input: projection(names.inputs, outputs, width)?,
                output: projection(&[names.output], &[width], inner)?,
                norm: loader.norm(&full(names.norm), blueprint.norm, width)?,
            })
        };
        let (q, kv) = (heads.query_width(), heads.key_width());
        let qkv: &[usize] =
            if names.attention.inputs.len() == 1 { &[q + 2 * kv] } else { &[q, kv, kv] };
        let cross_attention = |names: SublayerNames| -> Result<_> {
            Ok((sublayer(names, &[q], q)?, projection(&names.inputs[1..], &[kv, kv], width)?))
        };
        Ok(Self {
            attention: sublayer(names.attention, qkv, q)?,
            cross_attention: names.cross_attention.map(cross_attention).transpose()?,
            feed_forward: sublayer(names.feed_forward, &[inner_width; 2], inner_width)?,
        })
    }
}

impl Stack {
    pub fn load(loader: &Loader, blueprint: Blueprint) -> Result<Self> {
        let Blueprint { width, heads, names, .. } = blueprint;
        if heads.size == 0 || heads.queries == 0 || !heads.queries.is_multiple_of(heads.keys) {
            return Err(loader.checkpoint.unsuitable("its attention heads do not divide evenly"));
        }
        let full = |module: &str| format!("{}{module}", names.prefix);
        let table = |module, width| loader.table(&full(module), &[], width);
        let norm = |module| loader.norm(&full(module), blueprint.norm, width);
        let blocks =
            (0..blueprint.layers).into_par_iter().map(|at| Block::load(loader, &blueprint, at));
        Ok(Self {
            tokens: loader.table(&full(names.tokens), names.shared_tokens, width)?,
            token_types: names.token_types.map(|module| table(module, width)).transpose()?,
            positions: match blueprint.positions {
                Positions::Learned { table: module, .. } => Some(table(module, width)?),
                Positions::Relative { table: module, .. } => Some(table(module, heads.queries)?),
                Positions::Rotary { .. } => None,
            },
            input_norm: names.input_norm.map(norm).transpose()?,
            output_norm: names.output_norm.map(norm).transpose()?,
            blocks: blocks.collect::<Result<_>>()?,
            backend: loader.backend.clone(),
            blueprint,
        })
    }

    /// The final state of every token of sequences that depend on nothing else.
    pub fn encode(&self, batch: &Batch) -> Result<Value> {
        self.forward(batch, &mut Whole::new(self, batch, None), None)
    }

    /// The final state of the `wanted` rows, or of all.
    pub fn forward(
        &self,
        batch: &Batch,
        context: &mut impl Context,
        wanted: Option<&[u32]>,
    ) -> Result<Value> {
        let Blueprint { heads, positions, activation, ref names, .. } = self.blueprint;
        let reach = batch.positions.iter().max().map_or(0, |&last| last as usize + 1);
        if reach > positions.limit() {
            return Err(Error::TooLong { tokens: reach, limit: positions.limit() });
        }
        let bias = self.relative_bias(reach)?;
        let rotation = match positions {
            Positions::Rotary { base, .. } => Some(Rotation::new(heads, base, &batch.positions)),
            _ => None,
        };
        let activate = Then::Activate { activation, gated: names.feed_forward.inputs.len() == 2 };

        let mut x = self.embed(batch)?;
        for (layer, block) in self.blocks.iter().enumerate() {
            x = self.residual(&block.attention, &x, Then::Nothing, |qkv| {
                let qkv =
                    rotation.iter().try_fold(qkv, |qkv, by| by.forward(&self.backend, &qkv))?;
                context.attend(layer, &qkv, bias.as_ref())
            })?;
            if let Some((sublayer, memory)) = &block.cross_attention {
                x = self.residual(sublayer, &x, Then::Nothing, |q| {
                    context.consult(layer, &q, memory)
                })?;
            }
            // After the last attention, rows no longer affect each other.
            if let Some(wanted) = wanted.filter(|_| layer + 1 == self.blocks.len()) {
                x = x.select_rows(&self.backend, wanted)?;
            }
            x = self.residual(&block.feed_forward, &x, activate, Ok)?;
            context.observe(layer, &x)?;
        }
        self.normalise(self.output_norm.as_ref(), x)
    }

    fn embed(&self, batch: &Batch) -> Result<Value> {
        let mut x =
            self.tokens.lookup(&batch.ids)?.scaled(&self.backend, self.blueprint.token_scale)?;
        if let Some(types) = &self.token_types {
            x = x.plus(&self.backend, &types.lookup(&batch.types)?)?;
        }
        if let (Positions::Learned { offset, .. }, Some(table)) =
            (self.blueprint.positions, &self.positions)
        {
            let rows: Vec<u32> = batch.positions.iter().map(|at| at + offset as u32).collect();
            x = x.plus(&self.backend, &table.lookup(&rows)?)?;
        }
        self.normalise(self.input_norm.as_ref(), x)
    }

    /// For each head, the bias of every offset between two of `reach` positions.
    fn relative_bias(&self, reach: usize) -> Result<Option<Value>> {
        let (Positions::Relative { buckets, max_distance, .. }, Some(table)) =
            (self.blueprint.positions, &self.positions)
        else {
            return Ok(None);
        };
        let offsets = 1 - reach as isize..reach as isize;
        let bucket =
            |offset| super::t5::bucket(offset, self.blueprint.causal, buckets, max_distance);
        let by_offset = table.lookup(&offsets.map(bucket).collect::<Vec<_>>())?;
        Ok(Some(by_offset.map(&self.backend, |bias| bias.t()?.contiguous())?))
    }

    fn residual(
        &self,
        Sublayer { input, output, norm }: &Sublayer,
        x: &Value,
        after_input: Then,
        inner: impl FnOnce(Value) -> Result<Value>,
    ) -> Result<Value> {
        let (before, after) =
            if self.blueprint.norm_first { (Some(norm), None) } else { (None, Some(norm)) };
        let projected =
            input.forward_then(&self.backend, &self.normalise(before, x.clone())?, after_input)?;
        self.normalise(after, output.forward_then(&self.backend, &inner(projected)?, Then::Add(x))?)
    }

    fn normalise(&self, norm: Option<&Norm>, x: Value) -> Result<Value> {
        Ok(norm.into_iter().try_fold(x, |x, norm| norm.forward(&self.backend, &x))?)
    }
}
