//! Loads, runs, decodes and trains pretrained transformers: BERT, T5, BART, GPT-2 and Llama.
//!
//! 1. A [`ModelStore`] turns a Hugging Face name or a folder into a [`Checkpoint`].
//! 2. A task loads it: [`SentenceEncoder`], [`EntityTagger`], [`PairScorer`], [`Summarizer`] or
//!    [`Generator`].
//! 3. A [`train::Trainer`] fine-tunes it, and saves a folder that step 1 opens.
//!
//! ```no_run
//! use quipdesk_neural::{ModelStore, SentenceEncoder};
//!
//! let store = ModelStore::from_env()?;
//! let checkpoint = store.open(SentenceEncoder::DEFAULT_MODEL, |download| {
//!     eprintln!("{} of {} bytes", download.done, download.total);
//! })?;
//! let vectors = SentenceEncoder::load(&checkpoint)?.embed(&["Rates rise", "Juros sobem"])?;
//! let cosine: f32 = vectors[0].iter().zip(&vectors[1]).map(|(a, b)| a * b).sum();
//! # Ok::<(), quipdesk_neural::Error>(())
//! ```
//!
//! Work runs on rayon's current pool. On one machine, results depend on neither the number of
//! threads nor what else is in a batch.

mod checkpoint;
mod compute;
mod cpu;
mod decode;
mod error;
mod hub;
mod model;
mod ops;
mod tasks;
pub mod train;

pub use checkpoint::{Adapter, Checkpoint};
pub use compute::Compute;
pub use decode::{Beam, LengthPenalty, Limits, Sampling};
pub use error::{Error, Result};
pub use hub::{CachedModel, Download, ModelStore};
pub use tasks::{
    Completion, Entity, EntityTagger, Generator, PairScorer, Prompt, Reading, SentenceEncoder,
    Summarizer,
};
