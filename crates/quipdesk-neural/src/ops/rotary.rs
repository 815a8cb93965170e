//! Rotary position embeddings (Su et al., 2021), in Llama's half-split layout.

use std::sync::Arc;

use candle_core::{Result, Tensor};

use super::{Backend, Heads, Value, floats, record};
use crate::cpu::lanes::{load, starts, store};
use crate::cpu::{map_rows, row, vectorised};

/// The angles for a batch of tokens, worked out once for all layers.
#[derive(Clone)]
pub struct Rotation {
    heads: Heads,
    /// For each token, the cosines and then the sines.
    table: Arc<[f32]>,
}

impl Rotation {
    pub fn new(heads: Heads, base: f32, positions: &[u32]) -> Self {
        let half = heads.size / 2;
        let speeds: Vec<f32> =
            (0..half).map(|i| base.powf(i as f32 / half as f32).recip()).collect();
        let table = positions.iter().flat_map(|&position| {
            let angles = speeds.iter().map(move |speed| speed * position as f32);
            angles.clone().map(f32::cos).chain(angles.map(f32::sin))
        });
        Self { heads, table: table.collect() }
    }

    /// Turns the queries and keys of each row, and leaves its values as they are.
    pub fn forward(&self, backend: &Backend, qkv: &Value) -> Result<Value> {
        if backend.is_composed() {
            return self.composed(qkv).map(Value::from);
        }
        let rotation = self.clone();
        record([Some(qkv), None, None], self.turn(&floats(qkv)?, 1.0), qkv.shape(), move |dy| {
            Ok([Some(rotation.turn(dy, -1.0)), None, None])
        })
    }

    fn turn(&self, qkv: &[f32], direction: f32) -> Vec<f32> {
        let (size, half) = (self.heads.size, self.heads.size / 2);
        let turned = self.heads.query_width() + self.heads.key_width();
        let width = turned + self.heads.key_width();
        map_rows(qkv.len() / width, width, |index, out| {
            let (x, (cos, sin)) =
                (row(qkv, width, index), row(&self.table, size, index).split_at(half));
            out[turned..].copy_from_slice(&x[turned..]);
            vectorised!(simd => for (x, out) in x[..turned].chunks(size).zip(out.chunks_mut(size)) {
                let ((a, b), (out_a, out_b)) = (x.split_at(half), out.split_at_mut(half));
                for at in starts(half) {
                    let (a, b) = (load(simd, a, at), load(simd, b, at));
                    let (cos, sin) = (load(simd, cos, at), load(simd, sin, at) * direction);
                    store(a * cos - b * sin, out_a, at);
                    store(b * cos + a * sin, out_b, at);
                }
            });
        })
    }

    fn composed(&self, qkv: &Tensor) -> Result<Tensor> {
        let (Heads { queries, keys, size, .. }, rows) = (self.heads, qkv.dim(0)?);
        let halves = |x: Tensor| -> Result<_> {
            Ok((x.narrow(2, 0, size / 2)?, x.narrow(2, size / 2, size / 2)?))
        };
        let (cos, sin) = halves(Tensor::from_slice(&self.table, (rows, 1, size), qkv.device())?)?;
        let heads = qkv.reshape((rows, (), size))?;
        let (a, b) = halves(heads.narrow(1, 0, queries + keys)?)?;
        let first = (a.broadcast_mul(&cos)? - b.broadcast_mul(&sin)?)?;
        let second = (b.broadcast_mul(&cos)? + a.broadcast_mul(&sin)?)?;
        let values = heads.narrow(1, queries + keys, keys)?;
        Tensor::cat(&[Tensor::cat(&[first, second], 2)?, values], 1)?.reshape(qkv.shape())
    }
}
