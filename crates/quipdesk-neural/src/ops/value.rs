//! Activations, and the way back from a loss to the parameters.
//!
//! Composed operations leave that to candle. Fused ones record their own steps, because candle's
//! backward pass adds every gradient to fresh zeros on a spinning thread pool of its own, which
//! fights with rayon's for the cores and made a training step 40% slower.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};
use std::ops::Deref;
use std::sync::Arc;

use candle_core::{Device, Result, Shape, Tensor, TensorId, Var};

use super::{Backend, floats};
use crate::cpu::lanes::{load, starts, store};
use crate::cpu::{add, map_rows, row, vectorised};

/// The gradient for each input of an operation, if it has one.
pub type Gradients = [Option<Vec<f32>>; 3];

/// A tensor, with the fused step that made it if a trained parameter led to it.
#[derive(Clone)]
pub struct Value {
    tensor: Tensor,
    step: Option<Arc<Step>>,
}

type Backward = dyn Fn(&[f32]) -> Result<Gradients> + Send + Sync;

struct Step {
    /// Greater than that of any step before it.
    depth: usize,
    inputs: [Option<Origin>; 3],
    backward: Box<Backward>,
}

/// Where the gradient of an input goes. Holds no tensor, so what no step saved is freed early.
#[derive(Clone)]
enum Origin {
    Parameter(TensorId),
    Step(Arc<Step>),
}

impl From<Tensor> for Value {
    fn from(tensor: Tensor) -> Self {
        Self { tensor, step: None }
    }
}

impl Deref for Value {
    type Target = Tensor;

    fn deref(&self) -> &Tensor {
        &self.tensor
    }
}

/// Wraps the `output` of a fused operation, whose `backward` turns the gradient of that into those
/// of its `inputs`. Nothing is kept alive unless an input leads to a trained parameter.
pub fn record(
    inputs: [Option<&Value>; 3],
    output: Vec<f32>,
    shape: impl Into<Shape>,
    backward: impl Fn(&[f32]) -> Result<Gradients> + Send + Sync + 'static,
) -> Result<Value> {
    Ok(Value::after(inputs, Tensor::from_vec(output, shape, &Device::Cpu)?, backward))
}

impl Value {
    fn after(
        inputs: [Option<&Self>; 3],
        tensor: Tensor,
        backward: impl Fn(&[f32]) -> Result<Gradients> + Send + Sync + 'static,
    ) -> Self {
        let inputs = inputs.map(|input| input?.origin());
        let depths = inputs.iter().flatten().map(|origin| match origin {
            Origin::Parameter(_) => 0,
            Origin::Step(step) => step.depth + 1,
        });
        let step = depths.max().map(|depth| Step { depth, inputs, backward: Box::new(backward) });
        Self { tensor, step: step.map(Arc::new) }
    }

    fn origin(&self) -> Option<Origin> {
        let parameter = || self.is_variable().then(|| Origin::Parameter(self.id()));
        self.step.clone().map(Origin::Step).or_else(parameter)
    }

    /// Whether a fused operation has to work out a gradient for this input.
    pub fn needs_gradient(&self) -> bool {
        self.step.is_some() || self.is_variable()
    }

    /// Applies candle's operations, for work too light to be worth fusing.
    pub fn map(
        &self,
        backend: &Backend,
        operation: impl FnOnce(&Tensor) -> Result<Tensor>,
    ) -> Result<Self> {
        if backend.is_composed() || !self.needs_gradient() {
            return operation(self).map(Self::from);
        }
        let input = Var::from_tensor(self)?;
        let output = operation(&input)?.contiguous()?;
        Ok(Self::after([Some(self), None, None], output.detach(), move |dy| {
            let dy = Tensor::from_slice(dy, output.shape(), &Device::Cpu)?;
            let found = (&output * dy)?.sum_all()?.backward()?;
            Ok([found.get(&input).map(values).transpose()?, None, None])
        }))
    }

    pub fn scaled(self, backend: &Backend, factor: f32) -> Result<Self> {
        if factor == 1.0 { Ok(self) } else { self.map(backend, |x| x * f64::from(factor)) }
    }

    pub fn select_rows(&self, backend: &Backend, rows: &[u32]) -> Result<Self> {
        let selected = |x: &Tensor| x.index_select(&Tensor::new(rows, x.device())?, 0);
        if backend.is_composed() {
            return selected(self).map(Self::from);
        }
        // candle's own gradient would copy a whole embedding table twice.
        let ((height, width), wanted) = (self.dims2()?, rows.to_vec());
        Ok(Self::after([Some(self), None, None], selected(&self.detach())?, move |dy| {
            let mut dx = vec![0.0; height * width];
            for (&row, dy) in wanted.iter().zip(dy.chunks(width)) {
                add(&mut dx[row as usize * width..][..width], dy);
            }
            Ok([Some(dx), None, None])
        }))
    }

    pub fn plus(&self, backend: &Backend, other: &Self) -> Result<Self> {
        if backend.is_composed() {
            return (&self.tensor + &other.tensor).map(Self::from);
        }
        let ((rows, width), a, b) = (self.dims2()?, &*floats(self)?, &*floats(other)?);
        let sum = map_rows(rows, width, |index, out| {
            let (a, b) = (row(a, width, index), row(b, width, index));
            vectorised!(simd => for at in starts(width) {
                store(load(simd, a, at) + load(simd, b, at), out, at);
            });
        });
        record([Some(self), Some(other), None], sum, self.shape(), |dy| {
            Ok([Some(dy.to_vec()), Some(dy.to_vec()), None])
        })
    }

    /// The gradient of the sum of this value with respect to each of `parameters` that affects it.
    pub fn gradients(self, parameters: &[&Tensor]) -> Result<Vec<Option<Vec<f32>>>> {
        let Some(last) = self.step else {
            let found = self.tensor.backward()?;
            return parameters.iter().map(|&var| found.get(var).map(values).transpose()).collect();
        };
        let mut found: HashMap<TensorId, Vec<f32>> = HashMap::new();
        // Deepest first, so that a step's gradient is complete when its turn comes.
        let mut waiting =
            BTreeMap::from([(last.depth, vec![(last, vec![1.0; self.tensor.elem_count()])])]);
        while let Some((_, steps)) = waiting.pop_last() {
            for (step, gradient) in steps {
                for (origin, gradient) in step.inputs.iter().zip((step.backward)(&gradient)?) {
                    match (origin, gradient) {
                        (Some(Origin::Parameter(id)), Some(gradient)) => match found.entry(*id) {
                            Entry::Occupied(sum) => add(sum.into_mut(), &gradient),
                            Entry::Vacant(sum) => _ = sum.insert(gradient),
                        },
                        (Some(Origin::Step(input)), Some(gradient)) => {
                            let peers = waiting.entry(input.depth).or_default();
                            match peers.iter_mut().find(|(peer, _)| Arc::ptr_eq(peer, input)) {
                                Some((_, sum)) => add(sum, &gradient),
                                None => peers.push((Arc::clone(input), gradient)),
                            }
                        }
                        _ => {}
                    }
                }
            }
        }
        Ok(parameters.iter().map(|var| found.remove(&var.id())).collect())
    }
}

/// A copy of the values of a tensor on any device.
pub fn values(tensor: &Tensor) -> Result<Vec<f32>> {
    tensor.flatten_all()?.to_vec1()
}
