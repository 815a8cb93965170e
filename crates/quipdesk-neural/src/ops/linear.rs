//! The linear layer: frozen, trained in full, or frozen under a trained low-rank update.

use std::sync::Arc;

use candle_core::{Result, Tensor};

use super::{Activation, Backend, Lora, Value, floats, record};
use crate::cpu::matmul::{Finish, Format, Input, Packed, Source, multiply};
use crate::cpu::{strided::transpose, sum_rows};

/// `y = x · weightᵀ + bias`. Projections that share an input are stacked into one layer.
pub struct Linear {
    weight: Weight,
    bias: Option<Value>,
    lora: Option<Lora>,
    outputs: usize,
}

/// What follows a linear layer.
#[derive(Clone, Copy)]
pub enum Then<'a> {
    Nothing,
    Activate { activation: Activation, gated: bool },
    Add(&'a Value),
}

enum Weight {
    Frozen(Arc<Frozen>),
    /// Changes at every step, so it is packed at every use.
    Trained(Value, Format),
    Composed(Value),
}

/// A weight packed once for the forward pass and, in training, once more for the backward pass.
pub(super) struct Frozen {
    pub format: Format,
    pub forward: Packed,
    backward: Option<Packed>,
}

impl Frozen {
    pub fn backward(&self) -> Result<&Packed> {
        let missing = || candle_core::Error::msg("the layer was not loaded for training");
        self.backward.as_ref().ok_or_else(missing)
    }
}

impl Linear {
    /// A layer whose weight never changes. Gradients pass through it only if it is `in_training`.
    pub fn frozen(backend: &Backend, weight: &Source, in_training: bool) -> Result<Self> {
        let outputs = weight.rows;
        let weight = match *backend {
            Backend::Fused(format) => Weight::Frozen(Arc::new(Frozen {
                format,
                forward: Packed::from_rows(format, weight),
                backward: in_training.then(|| Packed::from_columns(format, weight)),
            })),
            Backend::Composed(ref device) => Weight::Composed(
                Tensor::from_vec(weight.to_vec(), (outputs, weight.width), device)?.into(),
            ),
        };
        Ok(Self { weight, bias: None, lora: None, outputs })
    }

    /// A layer that learns its `weight`.
    pub fn trained(backend: &Backend, weight: Value) -> Result<Self> {
        let outputs = weight.dim(0)?;
        let weight = match *backend {
            Backend::Fused(format) => Weight::Trained(weight, format),
            Backend::Composed(_) => Weight::Composed(weight),
        };
        Ok(Self { weight, bias: None, lora: None, outputs })
    }

    /// Adds a bias, which can be learnt only along with the weight.
    pub fn with_bias(self, bias: Option<Value>) -> Self {
        Self { bias, ..self }
    }

    /// Adds a low-rank update to a frozen layer.
    pub fn with_lora(self, lora: Lora) -> Self {
        Self { lora: Some(lora), ..self }
    }

    pub fn forward(&self, x: &Value) -> Result<Value> {
        let bias = self.bias.as_ref();
        match (&self.weight, &self.lora) {
            (Weight::Frozen(weight), Some(lora)) => lora.fused(x, weight, bias),
            (Weight::Frozen(weight), None) => {
                let (y, shape) = self.project(x, &weight.forward, Finish::default())?;
                let weight = Arc::clone(weight);
                record([Some(x), None, None], y, shape, move |dy| {
                    Ok([Some(Input::new(dy, shape.1).times(weight.backward()?)), None, None])
                })
            }
            (Weight::Trained(weight, format), _) => self.forward_trained(x, weight, *format),
            (Weight::Composed(weight), lora) => {
                let y = x.matmul(&weight.t()?)?;
                let y = lora.iter().try_fold(y, |y, lora| y + lora.composed(x)?)?;
                bias.into_iter().try_fold(y, |y, bias| y.broadcast_add(bias)).map(Value::from)
            }
        }
    }

    /// The layer and what follows it: in one pass, if no gradient needs what lies between them.
    pub fn forward_then(&self, backend: &Backend, x: &Value, then: Then) -> Result<Value> {
        let inference = match &self.weight {
            Weight::Frozen(weight) if weight.backward.is_none() => Some(&weight.forward),
            _ => None,
        };
        let finished = |weight, finish: Finish<'_>| {
            let (y, shape) = self.project(x, weight, finish)?;
            Tensor::from_vec(y, shape, x.device()).map(Value::from)
        };
        match (then, inference) {
            (Then::Nothing, _) => self.forward(x),
            (Then::Activate { activation, gated: false }, Some(weight)) => {
                finished(weight, Finish { activation: Some(activation), ..Finish::default() })
            }
            (Then::Activate { activation, gated }, _) => {
                activation.forward(backend, &self.forward(x)?, gated)
            }
            (Then::Add(residual), Some(weight)) => {
                finished(weight, Finish { residual: Some(&floats(residual)?), ..Finish::default() })
            }
            (Then::Add(residual), None) => residual.plus(backend, &self.forward(x)?),
        }
    }

    fn project(
        &self,
        x: &Value,
        weight: &Packed,
        finish: Finish,
    ) -> Result<(Vec<f32>, (usize, usize))> {
        let (rows, inputs) = x.dims2()?;
        let bias = self.bias.as_ref().map(|bias| floats(bias)).transpose()?;
        let x = floats(x)?;
        let terms = [(&Input::new(&x, inputs), weight)];
        let bias = bias.as_deref().unwrap_or_default();
        Ok((multiply(&terms, Finish { bias, ..finish }), (rows, self.outputs)))
    }

    fn forward_trained(&self, x: &Value, weight: &Value, format: Format) -> Result<Value> {
        let (outputs, inputs) = weight.dims2()?;
        let packed = Packed::from_rows(format, &Source::of(&floats(weight)?, inputs));
        let (y, shape) = self.project(x, &packed, Finish::default())?;
        let learns_bias = self.bias.as_ref().is_some_and(Value::needs_gradient);
        let saved = (x.clone(), weight.clone());
        record([Some(x), Some(weight), self.bias.as_ref()], y, shape, move |dy| {
            let by_columns = |matrix: &Value| -> Result<Packed> {
                Ok(Packed::from_columns(format, &Source::of(&floats(matrix)?, inputs)))
            };
            let dx = Input::new(dy, outputs).times(&by_columns(&saved.1)?);
            let dw = Input::new(&transpose(dy, outputs), shape.0).times(&by_columns(&saved.0)?);
            Ok([Some(dx), Some(dw), learns_bias.then(|| sum_rows(dy, outputs))])
        })
    }
}
