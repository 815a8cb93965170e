//! The gradients of fused attention.
//!
//! The weights are worked out again, since keeping them would take memory quadratic in length.

use rayon::prelude::*;

use super::{Attention, Operands};
use crate::cpu::lanes::{self, LANES, load, starts, store};
use crate::cpu::strided::{View, add_product, product};
use crate::cpu::vectorised;
use crate::ops::{Gradients, Heads};

/// Gradients for one key head, and for each of the query heads that it serves.
struct HeadGradients {
    queries: Vec<Vec<f32>>,
    keys: Vec<f32>,
    values: Vec<f32>,
    biases: Vec<Vec<f32>>,
}

impl Attention {
    /// Unless attention `crosses`, the keys' and values' gradients go beside the queries'.
    pub(super) fn backward(&self, operands: Operands, dy: View, crosses: bool) -> Gradients {
        let (Operands { q, kv, .. }, Heads { size, keys, .. }) = (operands, self.heads);
        let by_head: Vec<_> =
            (0..keys).into_par_iter().map(|head| self.head_gradients(operands, dy, head)).collect();
        let place = |out: &mut [f32], width: usize, column: usize, head: &[f32]| {
            for (out, values) in out.chunks_mut(width).zip(head.chunks(size)) {
                out[column..][..size].copy_from_slice(values);
            }
        };
        let mut dq = vec![0.0; q.rows * q.width];
        for (head, queries) in by_head.iter().flat_map(|head| &head.queries).enumerate() {
            place(&mut dq, q.width, head * size, queries);
        }
        let mut dkv = crosses.then(|| vec![0.0; kv.rows * kv.width]);
        let (out, key_width) = (dkv.as_mut().unwrap_or(&mut dq), self.heads.key_width());
        for (head, gradients) in by_head.iter().enumerate() {
            let column = kv.width - 2 * key_width + head * size;
            place(out, kv.width, column, &gradients.keys);
            place(out, kv.width, column + key_width, &gradients.values);
        }
        [Some(dq), dkv, Some(by_head.into_iter().flat_map(|head| head.biases).flatten().collect())]
    }

    fn head_gradients(&self, operands: Operands, dy: View, head: usize) -> HeadGradients {
        let (Operands { q, kv, bias }, Heads { size, scale, .. }) = (operands, self.heads);
        let (group, offsets) = (self.heads.group(), bias.map_or(0, |bias| bias.width));
        let mut out = HeadGradients {
            queries: vec![vec![0.0; q.rows * size]; group],
            keys: vec![0.0; kv.rows * size],
            values: vec![0.0; kv.rows * size],
            biases: vec![vec![0.0; offsets]; group],
        };
        let (mut scratch, mut turned_values, mut turned, mut d_scores) = Default::default();
        for span in self.spans.iter() {
            let (k, v) = self.heads.split(kv.rows(span.keys.start, span.keys.len()), head);
            let v = v.transpose_into(&mut turned_values, v.rows.next_multiple_of(LANES));
            self.weigh(operands, (span, head), &mut scratch, |query_head, first, weights| {
                let (rows, seen, member) = (weights.rows, weights.width, query_head % group);
                let [q, dy] = [q, dy].map(|x| x.rows(first, rows).columns(query_head * size, size));
                let padded = seen.next_multiple_of(LANES);
                let d_scores = product(&mut d_scores, dy, v.columns(0, padded));
                through_softmax(d_scores, weights.columns(0, padded), scale);
                let d_scores = View::new(d_scores, padded).columns(0, seen);

                if bias.is_some() {
                    vectorised!(simd => for index in 0..rows {
                        let position = first - span.queries.start + index;
                        let d_bias = &mut out.biases[member][offsets / 2 - position..][..seen];
                        lanes::add_scaled(simd, d_bias, scale.recip(), d_scores.row(index));
                    });
                }
                let at = span.keys.start * size;
                add_product(&mut out.queries[member][first * size..], d_scores, k.rows(0, seen));
                add_product(&mut out.keys[at..], d_scores.transpose_into(&mut turned, rows), q);
                add_product(&mut out.values[at..], weights.transpose_into(&mut turned, rows), dy);
            });
        }
        out
    }
}

/// Turns the gradient of `weights` into that of the scores they came from, before `scale`.
fn through_softmax(gradient: &mut [f32], weights: View, scale: f32) {
    vectorised!(simd => for (index, gradient) in gradient.chunks_mut(weights.width).enumerate() {
        let weights = weights.row(index);
        let mean = lanes::dot(simd, weights, gradient);
        for at in starts(weights.len()) {
            let above_mean = load(simd, gradient, at) - mean;
            store(above_mean * load(simd, weights, at) * scale, gradient, at);
        }
    });
}
