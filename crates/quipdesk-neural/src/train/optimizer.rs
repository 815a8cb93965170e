//! AdamW (Loshchilov and Hutter, 2019), in one pass over each parameter.
//!
//! candle's own keeps its moments private, so a run could not be resumed with it.

use std::cell::RefCell;

use candle_core::{CpuStorage, Device, InplaceOp1, Layout};
use fearless_simd::prelude::*;
use rayon::prelude::*;

use super::Settings;
use crate::cpu::lanes::{self, load, starts, store};
use crate::cpu::vectorised;
use crate::model::Parameter;
use crate::{Error, Result};

/// Values that one task updates, or whose squares it sums in `f32`.
const CHUNK: usize = 1 << 16;

/// The running mean and mean square of a parameter's gradient.
pub type Moments = [Vec<f32>; 2];

pub struct AdamW {
    pub moments: Vec<Moments>,
    /// Updates made so far.
    pub steps: usize,
}

impl AdamW {
    pub fn new(parameters: &[Parameter]) -> Self {
        let zeros = |parameter: &Parameter| [(); 2].map(|()| vec![0.0; parameter.var.elem_count()]);
        Self { moments: parameters.iter().map(zeros).collect(), steps: 0 }
    }

    /// Updates each parameter by its gradient. If any gradient is not finite,
    /// nothing is changed.
    pub fn step(
        &mut self,
        settings: &Settings,
        parameters: &[Parameter],
        gradients: &[Vec<f32>],
    ) -> Result<()> {
        let squares: Vec<f64> =
            gradients.par_iter().map(|gradient| sum_of_squares(gradient)).collect();
        let norm = squares.iter().sum::<f64>().sqrt() as f32;
        if !norm.is_finite() {
            return Err(Error::Diverged(self.steps + 1));
        }
        self.steps += 1;
        let clip = settings.max_gradient_norm.map_or(1.0, |max| (max / (norm + 1e-6)).min(1.0));
        let steps = self.steps;
        (parameters, gradients, &mut self.moments).into_par_iter().try_for_each(
            |(parameter, gradient, moments)| {
                let var = &parameter.var;
                let update = Update {
                    settings,
                    steps,
                    rate: settings.rates.of(parameter.name()) * settings.schedule.factor(steps),
                    decay: if var.rank() > 1 { settings.weight_decay } else { 0.0 },
                    clip,
                    gradient,
                    moments: RefCell::new(moments),
                };
                // On the CPU this is the parameter itself, and there is nothing to copy back.
                let values = var.to_device(&Device::Cpu)?;
                values.inplace_op1(&update)?;
                if !var.device().is_cpu() {
                    var.set(&values.detach().to_device(var.device())?)?;
                }
                Ok(())
            },
        )
    }
}

fn sum_of_squares(gradient: &[f32]) -> f64 {
    let square = |chunk| f64::from(vectorised!(simd => lanes::dot(simd, chunk, chunk)));
    gradient.chunks(CHUNK).map(square).sum()
}

struct Update<'a> {
    settings: &'a Settings,
    steps: usize,
    rate: f32,
    decay: f32,
    clip: f32,
    gradient: &'a [f32],
    moments: RefCell<&'a mut Moments>,
}

impl InplaceOp1 for Update<'_> {
    fn name(&self) -> &'static str {
        "adamw"
    }

    fn cpu_fwd(&self, storage: &mut CpuStorage, _: &Layout) -> candle_core::Result<()> {
        let CpuStorage::F32(values) = storage else { candle_core::bail!("parameters are f32") };
        let Self { settings: &Settings { betas, epsilon, .. }, rate, decay, clip, .. } = *self;
        // Both moments start at zero, and are scaled up to make up for it.
        let filled = |beta: f32| (1.0 - f64::from(beta).powf(self.steps as f64)) as f32;
        let (stride, root) = (rate / filled(betas.0), filled(betas.1).sqrt().recip());
        let [means, squares] = &mut **self.moments.borrow_mut();
        let [values, means, squares] =
            [values, means, squares].map(|all| all.par_chunks_mut(CHUNK));
        let chunks = (values, means, squares, self.gradient.par_chunks(CHUNK)).into_par_iter();
        chunks.for_each(|(values, means, squares, gradient)| {
            vectorised!(simd => for at in starts(values.len()) {
                let gradient = load(simd, gradient, at) * clip;
                let mean = load(simd, means, at) * betas.0 + gradient * (1.0 - betas.0);
                let squared = gradient * gradient;
                let square = load(simd, squares, at) * betas.1 + squared * (1.0 - betas.1);
                let change = mean * stride / square.sqrt().mul_add(root, epsilon);
                store(load(simd, values, at) * (1.0 - rate * decay) - change, values, at);
                store(mean, means, at);
                store(square, squares, at);
            });
        });
        Ok(())
    }
}
