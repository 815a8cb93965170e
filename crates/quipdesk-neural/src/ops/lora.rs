//! Low-rank updates of frozen linear layers (Hu et al., 2021).

use std::ops::Range;
use std::sync::Arc;

use candle_core::{Result, Tensor};

use super::linear::Frozen;
use super::{Gradients, Value, floats, record};
use crate::cpu::matmul::{Finish, Input, Packed, Source, multiply};
use crate::cpu::row;
use crate::cpu::strided::{View, add_product, transpose};

/// `scale · x · downᵀ · upᵀ`, with a pair of matrices for each projection stacked in the layer.
#[derive(Clone)]
pub struct Lora {
    /// `rank` rows for each projection.
    pub down: Value,
    /// A row of `rank` values for each output.
    pub up: Value,
    /// The outputs of each projection.
    pub parts: Arc<[Range<usize>]>,
    pub scale: f32,
}

impl Lora {
    pub(super) fn composed(&self, x: &Tensor) -> Result<Tensor> {
        let rank = self.up.dim(1)?;
        let low = (x.matmul(&self.down.t()?)? * f64::from(self.scale))?;
        let updates = self.parts.iter().enumerate().map(|(part, outputs)| {
            let up = self.up.narrow(0, outputs.start, outputs.len())?;
            low.narrow(1, part * rank, rank)?.contiguous()?.matmul(&up.t()?)
        });
        Tensor::cat(&updates.collect::<Result<Vec<_>>>()?, 1)
    }

    /// The whole layer. The update joins the frozen product in registers, in both directions.
    pub(super) fn fused(
        &self,
        x: &Value,
        weight: &Arc<Frozen>,
        bias: Option<&Value>,
    ) -> Result<Value> {
        let (rows, (ranks, inputs)) = (x.dim(0)?, self.down.dims2()?);
        let down = Packed::from_rows(weight.format, &Source::of(&floats(&self.down)?, inputs));
        let up = Packed::from_columns(weight.format, &Source::of(&self.spread()?, self.up.dim(0)?));
        let (values, bias) = (floats(x)?, bias.map(|bias| floats(bias)).transpose()?);
        let input = Input::new(&values, inputs);
        let low = input.times(&down);
        let terms = [(&input, &weight.forward), (&Input::new(&low, ranks), &up)];
        let y = multiply(
            &terms,
            Finish { bias: bias.as_deref().unwrap_or_default(), ..Finish::default() },
        );

        let (lora, saved, weight) = (self.clone(), x.clone(), Arc::clone(weight));
        record([Some(x), Some(&self.down), Some(&self.up)], y, (rows, self.up.dim(0)?), move |dy| {
            lora.backward(&saved, &weight, &low, dy)
        })
    }

    fn backward(&self, x: &Value, weight: &Frozen, low: &[f32], dy: &[f32]) -> Result<Gradients> {
        let ((outputs, rank), (ranks, inputs)) = (self.up.dims2()?, self.down.dims2()?);
        let gradient = Input::new(dy, outputs);
        let up = Packed::from_rows(weight.format, &Source::of(&self.spread()?, outputs));
        let d_low = gradient.times(&up);

        let dx = if x.needs_gradient() {
            let down =
                Packed::from_columns(weight.format, &Source::of(&floats(&self.down)?, inputs));
            let terms = [(&gradient, weight.backward()?), (&Input::new(&d_low, ranks), &down)];
            Some(multiply(&terms, Finish::default()))
        } else {
            None
        };
        let d_down = correlate(View::new(&d_low, ranks), View::new(&floats(x)?, inputs));
        let mut d_up = Vec::with_capacity(outputs * rank);
        for (part, columns) in self.parts.iter().enumerate() {
            let low = View::new(low, ranks).columns(part * rank, rank);
            let dy = View::new(dy, outputs).columns(columns.start, columns.len());
            let turned = transpose(&correlate(low, dy), columns.len());
            d_up.extend(turned.iter().map(|value| value * self.scale));
        }
        Ok([dx, Some(d_down), Some(d_up)])
    }

    /// `scale · upᵀ` as one block-diagonal matrix, in which each projection has its own rows.
    fn spread(&self) -> Result<Vec<f32>> {
        let (outputs, rank) = self.up.dims2()?;
        let turned = transpose(&floats(&self.up)?, rank);
        let mut spread = vec![0.0; self.parts.len() * rank * outputs];
        for (index, out) in spread.chunks_mut(outputs).enumerate() {
            let columns = self.parts[index / rank].clone();
            let values = &row(&turned, outputs, index % rank)[columns.clone()];
            out[columns].iter_mut().zip(values).for_each(|(out, value)| *out = value * self.scale);
        }
        Ok(spread)
    }
}

/// `narrowᵀ · wide`, a few tokens at a time so that `wide` is read in order.
fn correlate(narrow: View, wide: View) -> Vec<f32> {
    const TOKENS: usize = 24;
    let (mut out, mut turned) = (vec![0.0; narrow.width * wide.width], Vec::new());
    for start in (0..narrow.rows).step_by(TOKENS) {
        let count = TOKENS.min(narrow.rows - start);
        let turned = narrow.rows(start, count).transpose_into(&mut turned, count);
        add_product(&mut out, turned, wide.rows(start, count));
    }
    out
}
