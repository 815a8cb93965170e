//! Where, and in what precision, a model does its arithmetic.

use candle_core::Device;

use crate::cpu::matmul::Format;
use crate::ops::Backend;
use crate::{Error, Result};

/// Where, and in what precision, a model's matrix products run. All else is always in `f32`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Compute {
    /// A GPU if the build has one and finds one; else the fastest CPU format that suits the task.
    #[default]
    Auto,
    /// The CPU in `f32`.
    Exact,
    /// The CPU with bf16 weights.
    Bf16,
    /// The CPU with 8-bit weights and activations. Too coarse for writing text; not for training.
    Int8,
    /// The GPU of the `cuda` or `metal` feature, in `f32`.
    Gpu,
    /// The GPU's operations run on the CPU: slow, but independent of this crate's kernels.
    Reference,
}

impl Compute {
    /// `usual` is the format that the task takes when left to choose.
    pub(crate) fn backend(self, usual: Format) -> Result<Backend> {
        let gpu = || Device::new_cuda(0).or_else(|_| Device::new_metal(0)).ok();
        Ok(match self {
            Self::Auto => gpu().map_or(Backend::Fused(usual), Backend::Composed),
            Self::Exact => Backend::Fused(Format::Float),
            Self::Bf16 => Backend::Fused(Format::bf16()),
            Self::Int8 => Backend::Fused(Format::int8()),
            Self::Gpu => Backend::Composed(gpu().ok_or_else(|| {
                Error::Invalid("no gpu was found, or the cuda and metal features are off".into())
            })?),
            Self::Reference => Backend::Composed(Device::Cpu),
        })
    }
}
