//! The non-linearity of a feed-forward layer, plain or gated.

use candle_core::{Result, Tensor};

use super::{Activation, Backend, Value, floats, record};
use crate::cpu::lanes::{load, starts, store};
use crate::cpu::{map_rows, row, vectorised};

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

    fn composed(self, x: &Tensor) -> Result<Tensor> {
        match self {
            Self::Relu => x.relu(),
            Self::Silu => x.silu(),
            Self::Gelu => x.gelu_erf(),
            Self::GeluTanh => x.gelu(),
        }
    }
}
