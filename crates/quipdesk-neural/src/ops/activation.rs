//! The non-linearity of a feed-forward layer, plain or gated.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI};

use candle_core::{Result, Tensor};
use fearless_simd::{f32x16, prelude::*};
use serde::Deserialize;

use super::{Backend, Value, floats, record};
use crate::cpu::lanes::{exp, load, starts, store};
use crate::cpu::{map_rows, row, vectorised};

/// An activation function, under the names that model configurations give it.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Activation {
    Relu,
    #[serde(alias = "swish")]
    Silu,
    Gelu,
    #[serde(rename = "gelu_new", alias = "gelu_pytorch_tanh")]
    GeluTanh,
}

impl Activation {
    /// If `gated`, the activated left half of each row is multiplied by its right half.
    pub fn forward(self, backend: &Backend, x: &Value, gated: bool) -> Result<Value> {
        let (rows, inputs) = x.dims2()?;
        let width = if gated { inputs / 2 } else { inputs };
        if backend.is_composed() {
            let y = self.composed(&x.narrow(1, 0, width)?)?;
            return Ok(if gated { (y * x.narrow(1, width, width)?)? } else { y }.into());
        }
        let values = &*floats(x)?;
        let y = map_rows(rows, width, |index, y| {
            let (x, factor) = row(values, inputs, index).split_at(width);
            vectorised!(simd => for at in starts(width) {
                let (value, _) = self.value_and_slope(load(simd, x, at));
                store(if gated { value * load(simd, factor, at) } else { value }, y, at);
            });
        });
        let saved = x.clone();
        record([Some(x), None, None], y, (rows, width), move |dy| {
            let values = &*floats(&saved)?;
            let dx = map_rows(rows, inputs, |index, dx| {
                let (x, factor) = row(values, inputs, index).split_at(width);
                let ((dx, d_factor), dy) = (dx.split_at_mut(width), row(dy, width, index));
                vectorised!(simd => for at in starts(width) {
                    let (value, slope) = self.value_and_slope(load(simd, x, at));
                    let mut dy = load(simd, dy, at);
                    if gated {
                        store(dy * value, d_factor, at);
                        dy *= load(simd, factor, at);
                    }
                    store(dy * slope, dx, at);
                });
            });
            Ok([Some(dx), None, None])
        })
    }

    /// All four are `x` times a share that rises from 0 to 1.
    #[inline(always)]
    fn value_and_slope<S: Simd>(self, x: f32x16<S>) -> (f32x16<S>, f32x16<S>) {
        const NORMAL_PEAK: f32 = FRAC_2_SQRT_PI * FRAC_1_SQRT_2 / 2.0;
        const CUBIC: f32 = 0.044_715;
        let (zero, one) = (f32x16::splat(x.simd, 0.0), f32x16::splat(x.simd, 1.0));
        let (share, rise) = match self {
            Self::Relu => (x.simd_gt(0.0).select(one, zero), zero),
            Self::Silu => {
                let share = one / (exp(-x) + 1.0);
                (share, share * (one - share))
            }
            Self::GeluTanh => {
                let share =
                    one / (exp(x * (x * x).mul_add(CUBIC, 1.0) * (-4.0 * NORMAL_PEAK)) + 1.0);
                let inner_rise = (x * x).mul_add(3.0 * CUBIC, 1.0) * (4.0 * NORMAL_PEAK);
                (share, share * (one - share) * inner_rise)
            }
            Self::Gelu => {
                // The normal distribution's tail, by Abramowitz and Stegun's formula 26.2.17.
                let density = exp(x * x * -0.5) * NORMAL_PEAK;
                let t = one / x.abs().mul_add(0.231_641_9, 1.0);
                let mut series = f32x16::splat(x.simd, 1.330_274_5);
                for coefficient in [-1.821_255_9, 1.781_477_9, -0.356_563_78, 0.319_381_53] {
                    series = series.mul_add(t, coefficient);
                }
                let tail = density * series * t;
                (x.simd_gt(0.0).select(one - tail, tail), density)
            }
        };
        (x * share, x.mul_add(rise, share))
    }

    fn composed(self, x: &Tensor) -> Result<Tensor> {
        match self {
            Self::Relu => x.relu(),
            Self::Silu => x.silu(),
            Self::Gelu => x.gelu_erf(),
            Self::GeluTanh => x.gelu(),
        }
    }
}
