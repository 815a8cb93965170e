//! Layer and RMS normalisation.

use candle_core::{Result, Tensor};
use fearless_simd::{f32x16, prelude::*};

use super::{Backend, Gradients, Value, floats, record};
use crate::cpu::lanes::{self, load, load_or, starts, store};
use crate::cpu::{map_rows, row, sum_rows, vectorised};

#[derive(Clone, Copy, Debug)]
pub struct NormKind {
    /// Whether the mean is taken away first, as in layer normalisation and unlike RMS.
    pub centred: bool,
    pub epsilon: f32,
}

#[derive(Clone)]
pub struct Norm {
    pub kind: NormKind,
    pub gain: Value,
    pub bias: Option<Value>,
}

impl NormKind {
    /// What to subtract from a row, and what to multiply it by then.
    #[inline(always)]
    fn statistics<S: Simd>(self, simd: S, x: &[f32]) -> (f32, f32) {
        let mean = if self.centred { lanes::sum(simd, x) / x.len() as f32 } else { 0.0 };
        let mut squares = f32x16::splat(simd, 0.0);
        for at in starts(x.len()) {
            let deviation = load_or(simd, x, at, mean) - mean;
            squares = deviation.mul_add(deviation, squares);
        }
        (mean, (squares.reduce_sum() / x.len() as f32 + self.epsilon).sqrt().recip())
    }

    /// Each row of `x` normalised, times `gain(row)`, plus `bias` unless that is empty.
    fn apply<'a>(
        self,
        (x, width): (&[f32], usize),
        gain: impl Fn(usize) -> &'a [f32] + Sync,
        bias: &[f32],
    ) -> Vec<f32> {
        map_rows(x.len() / width, width, |index, out| {
            let (x, gain) = (row(x, width, index), gain(index));
            vectorised!(simd => {
                let (mean, scale) = self.statistics(simd, x);
                for at in starts(width) {
                    let y = (load(simd, x, at) - mean) * scale * load(simd, gain, at);
                    store(if bias.is_empty() { y } else { y + load(simd, bias, at) }, out, at);
                }
            });
        })
    }
}

impl Norm {
    pub fn forward(&self, backend: &Backend, x: &Value) -> Result<Value> {
        if backend.is_composed() {
            return self.composed(x).map(Value::from);
        }
        let (gain, bias) =
            (floats(&self.gain)?, self.bias.as_ref().map(|bias| floats(bias)).transpose()?);
        let (gain, bias) = (&*gain, bias.as_deref().unwrap_or_default());
        let y = self.kind.apply((&floats(x)?, gain.len()), |_| gain, bias);
        let (norm, saved) = (self.clone(), x.clone());
        record([Some(x), Some(&self.gain), self.bias.as_ref()], y, x.shape(), move |dy| {
            norm.backward(&floats(&saved)?, dy)
        })
    }

    fn backward(&self, x: &[f32], dy: &[f32]) -> Result<Gradients> {
        let gain = &*floats(&self.gain)?;
        let width = gain.len();
        let dx = map_rows(x.len() / width, width, |index, dx| {
            let (x, dy) = (row(x, width, index), row(dy, width, index));
            vectorised!(simd => {
                let (mean, scale) = self.kind.statistics(simd, x);
                let (mut total, mut along) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 0.0));
                for at in starts(width) {
                    let pull = load(simd, dy, at) * load(simd, gain, at);
                    total += pull;
                    along = pull.mul_add(load(simd, x, at) - mean, along);
                }
                // Normalising undoes any pull along the row itself and, if centred, any shift.
                let shift = if self.kind.centred { total.reduce_sum() / width as f32 } else { 0.0 };
                let along = along.reduce_sum() * scale * scale / width as f32;
                for at in starts(width) {
                    let pull = load(simd, dy, at) * load(simd, gain, at);
                    store((pull - shift - (load(simd, x, at) - mean) * along) * scale, dx, at);
                }
            });
        });
        let d_gain = self.gain.needs_gradient().then(|| {
            sum_rows(&self.kind.apply((x, width), |index| row(dy, width, index), &[]), width)
        });
        let d_bias =
            self.bias.as_ref().is_some_and(Value::needs_gradient).then(|| sum_rows(dy, width));
        Ok([Some(dx), d_gain, d_bias])
    }

    fn composed(&self, x: &Tensor) -> Result<Tensor> {
        let x = if self.kind.centred { x.broadcast_sub(&x.mean_keepdim(1)?)? } else { x.clone() };
        let size = (x.sqr()?.mean_keepdim(1)? + f64::from(self.kind.epsilon))?.sqrt()?;
        let y = x.broadcast_div(&size)?.broadcast_mul(&self.gain)?;
        self.bias.iter().try_fold(y, |y, bias| y.broadcast_add(bias))
    }
}
