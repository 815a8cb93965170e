//! Fine-tuning, in full or with LoRA.
//!
//! A run is a pure function of the model, the examples and the [`Settings`]. So one that is killed
//! and started again ends with the same weights, bit for bit, as one that was left alone.

mod batches;
mod export;
mod optimizer;
mod run;
mod settings;
mod trainer;

pub use run::{Progress, Record, Run};
pub use settings::{BatchSize, Method, Rates, Schedule, Settings};
pub use trainer::{Example, Gradients, Trainer};

/// A hash of `value` that is the same on every platform and in every release.
pub(crate) fn fingerprint(value: &impl serde::Serialize) -> [u8; 32] {
    let json = serde_json::to_vec(value).expect("only plain data is fingerprinted");
    let digest = ring::digest::digest(&ring::digest::SHA256, &json);
    digest.as_ref().try_into().expect("SHA-256 has 32 bytes")
}
