//! Attention within and between whole sequences, as used by encoders, prompts and training.
//!
//! Queries are the first columns of their tensor; keys and then values are the last columns of
//! theirs. So self-attention reads all three from the output of one stacked projection.

use std::ops::Range;
use std::sync::Arc;

use candle_core::{Result, Tensor};
use rayon::prelude::*;

use super::{Backend, Floats, Gradients, Value, floats, record};
use crate::cpu::lanes::{self, LANES, load, starts, store};
use crate::cpu::strided::{View, add_product, product};
use crate::cpu::{map_strips, row, vectorised};

/// Queries handled together: few enough that a causal mask skips most of what it hides.
const BLOCK: usize = 16;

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

/// The rows of one sequence's queries, and of the keys they attend to.
#[derive(Clone, Debug)]
pub struct Span {
    pub queries: Range<usize>,
    pub keys: Range<usize>,
}

/// Who attends to whom in a batch.
#[derive(Clone)]
pub struct Attention {
    pub heads: Heads,
    pub spans: Arc<[Span]>,
    /// Whether a query sees only keys at or before its own position.
    pub causal: bool,
}

/// The inputs of a fused pass.
#[derive(Clone, Copy)]
struct Operands<'a> {
    q: View<'a>,
    kv: View<'a>,
    bias: Option<View<'a>>,
}

/// Where in a head's row of relative biases the bias of a query at `position` to key 0 is.
pub(super) fn bias_start(bias: View, position: usize) -> usize {
    bias.width / 2 - position
}

impl Attention {
    /// Attends from `q` to `memory`, or without one to `q`'s own keys and values.
    ///
    /// `bias` has a row for each head, added to scores by the key's position relative to the
    /// query's; its middle column is for equal positions.
    pub fn forward(
        &self,
        backend: &Backend,
        q: &Value,
        memory: Option<&Value>,
        bias: Option<&Value>,
    ) -> Result<Value> {
        if backend.is_composed() {
            return self.composed(q, memory.unwrap_or(q), bias).map(Value::from);
        }
        let saved = (q.clone(), memory.cloned(), bias.cloned());
        let y = with_operands(&saved, |operands| self.mix(operands))?;
        let (attention, shape) = (self.clone(), (q.dim(0)?, self.heads.query_width()));
        let (crosses, learns_bias) = (memory.is_some(), bias.is_some_and(Value::needs_gradient));
        record([Some(q), memory, bias], y, shape, move |dy| {
            let dy = View::new(dy, shape.1);
            let [dq, dkv, d_bias] = with_operands(&saved, |x| attention.backward(x, dy, crosses))?;
            Ok([dq, dkv, d_bias.filter(|_| learns_bias)])
        })
    }

    fn composed(&self, q: &Tensor, kv: &Tensor, bias: Option<&Value>) -> Result<Tensor> {
        let span_of: Vec<&Span> =
            self.spans.iter().flat_map(|span| span.queries.clone().map(move |_| span)).collect();
        self.heads.composed((q, kv, bias), |query, key| {
            let Span { queries, keys } = span_of[query];
            let offset = key as isize - keys.start as isize - (query - queries.start) as isize;
            (keys.contains(&key) && !(self.causal && offset > 0)).then_some(offset)
        })
    }

    /// Works out the attention weights of key head `head` for `span`, a block of queries at a
    /// time. `visit` gets the query head, the block's first row, and its rows of padded weights.
    fn weigh(
        &self,
        Operands { q, kv, bias }: Operands,
        (span, head): (&Span, usize),
        [turned_keys, scores]: &mut [Vec<f32>; 2],
        mut visit: impl FnMut(usize, usize, View),
    ) {
        let Heads { size, scale, .. } = self.heads;
        let (length, keys) = (span.queries.len(), span.keys.len());
        let (k, _) = self.heads.split(kv.rows(span.keys.start, keys), head);
        let k = k.transpose_into(turned_keys, keys.next_multiple_of(LANES));
        for query_head in head * self.heads.group()..(head + 1) * self.heads.group() {
            for start in (0..length).step_by(BLOCK) {
                let (first, rows) = (span.queries.start + start, BLOCK.min(length - start));
                let seen = if self.causal { start + rows } else { keys };
                let width = seen.next_multiple_of(LANES);
                let q = q.rows(first, rows).columns(query_head * size, size);
                let scores = product(scores, q, k.columns(0, width));
                vectorised!(simd => for (position, scores) in (start..).zip(scores.chunks_mut(width)) {
                    if let Some(bias) = bias {
                        let bias = &bias.row(query_head)[bias_start(bias, position)..];
                        lanes::add_scaled(simd, scores, scale.recip(), bias);
                    }
                    lanes::softmax(simd, scores, if self.causal { position + 1 } else { keys }, scale);
                });
                visit(query_head, first, View::new(scores, width).columns(0, seen));
            }
        }
    }

    fn mix(&self, operands: Operands) -> Vec<f32> {
        let (size, group) = (self.heads.size, self.heads.group());
        map_strips((operands.q.rows, self.heads.query_width()), group * size, |head, out| {
            let (mut scratch, mut mixed) = Default::default();
            let (_, values) = self.heads.split(operands.kv, head);
            for span in self.spans.iter() {
                self.weigh(operands, (span, head), &mut scratch, |query_head, first, weights| {
                    let mixed =
                        product(&mut mixed, weights, values.rows(span.keys.start, weights.width));
                    for (out, mixed) in out[first..].iter_mut().zip(mixed.chunks(size)) {
                        out[query_head % group * size..][..size].copy_from_slice(mixed);
                    }
                });
            }
        })
    }

    fn backward(&self, operands: Operands, dy: View, crosses: bool) -> Gradients {
        let (Operands { q, kv, .. }, Heads { size, keys, .. }) = (operands, self.heads);
        let by_head: Vec<_> =
            (0..keys).into_par_iter().map(|head| self.head_gradients(operands, dy, head)).collect();
        let scatter = |out: &mut [f32], width: usize, start: usize, values: &[f32]| {
            for (out, values) in out.chunks_mut(width).zip(values.chunks(size)) {
                out[start..][..size].copy_from_slice(values);
            }
        };
        let mut dq = vec![0.0; q.rows * q.width];
        let mut dkv = crosses.then(|| vec![0.0; kv.rows * kv.width]);
        for (head, gradients) in by_head.iter().enumerate() {
            for (member, queries) in gradients.queries.chunks(q.rows * size).enumerate() {
                scatter(&mut dq, q.width, (head * self.heads.group() + member) * size, queries);
            }
            let (out, start) =
                (dkv.as_mut().unwrap_or(&mut dq), kv.width - (2 * keys - head) * size);
            scatter(out, kv.width, start, &gradients.keys);
            scatter(out, kv.width, start + keys * size, &gradients.values);
        }
        [Some(dq), dkv, Some(by_head.into_iter().flat_map(|head| head.bias).collect())]
    }

    /// Recomputes the weights instead of storing them, which would take memory quadratic in length.
    fn head_gradients(&self, operands: Operands, dy: View, head: usize) -> HeadGradients {
        let (Operands { q, kv, bias }, Heads { size, scale, .. }) = (operands, self.heads);
        let group = self.heads.group();
        let mut out = HeadGradients {
            queries: vec![0.0; group * q.rows * size],
            keys: vec![0.0; kv.rows * size],
            values: vec![0.0; kv.rows * size],
            bias: vec![0.0; group * bias.map_or(0, |bias| bias.width)],
        };
        let (mut scratch, mut turned_values, mut turned, mut d_scores) = Default::default();
        for span in self.spans.iter() {
            let (k, v) = self.heads.split(kv.rows(span.keys.start, span.keys.len()), head);
            let v = v.transpose_into(&mut turned_values, v.rows.next_multiple_of(LANES));
            self.weigh(operands, (span, head), &mut scratch, |query_head, first, weights| {
                let (rows, seen, member) = (weights.rows, weights.width, query_head % group);
                let [q, dy] = [q, dy].map(|x| x.rows(first, rows).columns(query_head * size, size));
                let width = seen.next_multiple_of(LANES);
                let d_scores = product(&mut d_scores, dy, v.columns(0, width));
                vectorised!(simd => for (index, pull) in d_scores.chunks_mut(width).enumerate() {
                    let weights = weights.columns(0, width).row(index);
                    let mean = lanes::dot(simd, weights, pull);
                    for at in starts(width) {
                        store((load(simd, pull, at) - mean) * load(simd, weights, at) * scale, pull, at);
                    }
                });
                if let Some(bias) = bias {
                    for index in 0..rows {
                        let start = bias_start(bias, first - span.queries.start + index);
                        let out = &mut out.bias[member * bias.width + start..][..seen];
                        let pull = row(d_scores, width, index);
                        vectorised!(simd => lanes::add_scaled(simd, out, scale.recip(), pull));
                    }
                }
                let d_scores = View::new(d_scores, width).columns(0, seen);
                let (at_queries, at_keys) = ((member * operands.q.rows + first) * size, span.keys.start * size);
                add_product(&mut out.queries[at_queries..], d_scores, k.rows(0, seen));
                add_product(&mut out.keys[at_keys..], d_scores.transpose_into(&mut turned, rows), q);
                add_product(&mut out.values[at_keys..], weights.transpose_into(&mut turned, rows), dy);
            });
        }
        out
    }
}

/// Gradients for one key head and the query heads it serves, one head after another.
struct HeadGradients {
    queries: Vec<f32>,
    keys: Vec<f32>,
    values: Vec<f32>,
    bias: Vec<f32>,
}

fn with_operands<T>(
    (q, memory, bias): &(Value, Option<Value>, Option<Value>),
    work: impl FnOnce(Operands) -> T,
) -> Result<T> {
    let (q, kv) = (floats(q)?, floats(memory.as_ref().unwrap_or(q))?);
    let bias = bias.as_ref().map(|bias| floats(bias)).transpose()?;
    Ok(work(Operands { q: q.view(), kv: kv.view(), bias: bias.as_ref().map(Floats::view) }))
}
