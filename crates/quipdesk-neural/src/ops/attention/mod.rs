//! Attention within and between whole sequences, as used by encoders, prompts and training.
//!
//! Queries are the first columns of their tensor; keys and then values are the last columns of
//! theirs. So self-attention reads all three from the output of one stacked projection.

mod backward;

use std::ops::Range;
use std::sync::Arc;

use candle_core::{Result, Tensor};

use super::{Backend, Floats, Heads, Value, floats, record};
use crate::cpu::lanes::{self, LANES};
use crate::cpu::strided::{View, product};
use crate::cpu::{raw::map_strips, vectorised};

/// Queries handled together: few enough that a causal mask skips most of what it hides.
const BLOCK: usize = 16;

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
                if let Some(bias) = bias {
                    for (position, scores) in (start..).zip(scores.chunks_mut(width)) {
                        self.heads.add_bias(scores, bias.row(query_head), position);
                    }
                }
                vectorised!(simd => for (index, scores) in scores.chunks_mut(width).enumerate() {
                    let visible = if self.causal { start + index + 1 } else { keys };
                    lanes::softmax(simd, scores, visible, scale);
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
                self.weigh(operands, (span, head), &mut scratch, |_, first, weights| {
                    let mixed =
                        product(&mut mixed, weights, values.rows(span.keys.start, weights.width));
                    for (out, mixed) in out[first..].iter_mut().zip(mixed.chunks(size)) {
                        out.push(mixed);
                    }
                });
            }
        })
    }
}

fn with_operands<T>(
    (q, memory, bias): &(Value, Option<Value>, Option<Value>),
    work: impl FnOnce(Operands) -> T,
) -> Result<T> {
    let (q, kv) = (floats(q)?, floats(memory.as_ref().unwrap_or(q))?);
    let bias = bias.as_ref().map(|bias| floats(bias)).transpose()?;
    Ok(work(Operands { q: q.view(), kv: kv.view(), bias: bias.as_ref().map(Floats::view) }))
}
