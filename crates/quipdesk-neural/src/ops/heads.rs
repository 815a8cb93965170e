//! Attention heads: their layout in a row, and the composed attention that every mask reduces to.

use candle_core::{Result, Tensor};

use super::Value;
use crate::cpu::strided::View;
use crate::cpu::{lanes, vectorised};

/// How a layer's attention is divided into heads.
#[derive(Clone, Copy, Debug)]
pub struct Heads {
    pub queries: usize,
    /// Key and value heads, each of which serves an equal share of the query heads.
    pub keys: usize,
    pub size: usize,
    /// The factor on scores.
    pub scale: f32,
}

impl Heads {
    /// Equally many heads of each kind that together span `width`, with the usual scale.
    pub fn dividing(width: usize, count: usize) -> Self {
        let size = width.checked_div(count).unwrap_or(0);
        Self { queries: count, keys: count, size, scale: (size as f32).sqrt().recip() }
    }

    pub fn query_width(self) -> usize {
        self.queries * self.size
    }

    pub fn key_width(self) -> usize {
        self.keys * self.size
    }

    pub(super) fn group(self) -> usize {
        self.queries / self.keys
    }

    /// The keys and the values of one head.
    pub(super) fn split(self, kv: View, head: usize) -> (View, View) {
        let keys = kv.width - 2 * self.key_width() + head * self.size;
        (kv.columns(keys, self.size), kv.columns(keys + self.key_width(), self.size))
    }

    /// Adds one head's relative biases to the unscaled scores of a query at `position`.
    pub(super) fn add_bias(self, scores: &mut [f32], bias: &[f32], position: usize) {
        let bias = &bias[bias.len() / 2 - position..];
        vectorised!(simd => lanes::add_scaled(simd, scores, self.scale.recip(), bias));
    }

    /// Attention of every query to every key. `offset(query, key)` is the key's position less the
    /// query's, or `None` to hide the key.
    pub(super) fn composed(
        self,
        (q, kv, bias): (&Tensor, &Tensor, Option<&Value>),
        offset: impl Fn(usize, usize) -> Option<isize>,
    ) -> Result<Tensor> {
        let (rows, (keys, kv_width)) = (q.dim(0)?, kv.dims2()?);
        let by_head = |x: &Tensor, start, count: usize| {
            let x = x.narrow(1, start, count * self.size)?.reshape(((), count, self.size))?;
            x.transpose(0, 1)?.contiguous()?.reshape((self.keys, (), self.size))
        };
        let k = by_head(kv, kv_width - 2 * self.key_width(), self.keys)?;
        let v = by_head(kv, kv_width - self.key_width(), self.keys)?;
        let scores = by_head(q, 0, self.queries)?.matmul(&k.t()?)?.reshape((self.queries, ()))?;
        let mut scores = (scores * f64::from(self.scale))?;

        let offsets: Vec<_> = (0..rows * keys).map(|at| offset(at / keys, at % keys)).collect();
        if let Some(bias) = bias {
            let centre = bias.dim(1)? as isize / 2;
            let columns = offsets.iter().map(|offset| (centre + offset.unwrap_or(0)) as u32);
            scores = (scores + bias.index_select(&Tensor::from_iter(columns, q.device())?, 1)?)?;
        }
        let mask = offsets.iter().map(|offset| offset.map_or(f32::MIN, |_| 0.0));
        let scores = scores.broadcast_add(&Tensor::from_iter(mask, q.device())?)?;
        let scores = scores.reshape((self.keys, (), keys))?;
        let weights = scores.broadcast_sub(&scores.max_keepdim(2)?.detach())?.exp()?;
        let mixed = weights.broadcast_div(&weights.sum_keepdim(2)?)?.matmul(&v)?;
        mixed.reshape((self.queries, rows, self.size))?.transpose(0, 1)?.reshape((rows, ()))
    }
}
