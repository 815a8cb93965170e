//! The operations that transformers are made of, each in two forms.
//!
//! The *fused* form runs [`crate::cpu`] kernels and has its own backward pass. The
//! *composed* form uses only candle's basic operations, whose gradients candle derives; it runs on
//! GPUs, and is the oracle that the fused form is tested against.
//!
//! Every activation is a matrix of `f32` with a row per token. Sequences lie end to end, unpadded.

mod activation;
mod attention;
mod cache;
mod floats;
mod heads;
mod linear;
mod lora;
mod loss;
mod norm;
mod rotary;
#[cfg(test)]
mod tests;
mod value;

use candle_core::Device;

pub use attention::{Attention, Span};
pub use cache::Cache;
use floats::Floats;
pub use floats::floats;
pub use heads::Heads;
pub use linear::{Linear, Then};
pub use lora::Lora;
pub use loss::cross_entropy;
pub use norm::{Norm, NormKind};
pub use rotary::Rotation;
use value::{Gradients, record};
pub use value::{Value, values};

pub use crate::cpu::activation::Activation;
use crate::cpu::matmul::Format;

/// Which form of the operations a model uses.
#[derive(Clone, Debug)]
pub enum Backend {
    Fused(Format),
    Composed(Device),
}

impl Backend {
    pub fn device(&self) -> &Device {
        match self {
            Self::Fused(_) => &Device::Cpu,
            Self::Composed(device) => device,
        }
    }

    pub fn is_composed(&self) -> bool {
        matches!(self, Self::Composed(_))
    }
}
