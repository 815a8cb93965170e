//! The models that write candidate lines.

pub mod chat;
mod house;
mod paper;

pub use house::House;
pub use paper::Paper;
use quipdesk_lang::Lang;

use crate::{Pitch, Result};

/// A line as a model wrote it.
#[derive(Clone, Debug, PartialEq)]
pub struct Draft {
    /// One line, in any case.
    pub text: String,
    /// The word that the model was asked to use.
    pub angle: Option<String>,
    /// The mean log-probability of its tokens, if the model tells.
    pub fluency: Option<f32>,
}

/// Writes candidate lines. [`House`] is the usual one.
pub trait Drafter: Send + Sync {
    /// What its lines give as their `method`.
    fn method(&self) -> &'static str;

    /// Whether it can write in this language.
    fn writes(&self, lang: Lang) -> bool {
        lang == Lang::En
    }

    /// As much of a document as it was trained to read, or to have summarised for it.
    fn readable<'a>(&self, document: &'a str) -> &'a str {
        document
    }

    /// Whole lines that open with the pitch's `start`, in the model's own order of preference if it
    /// has one. The same pitch gets the same lines.
    fn draft(&self, pitch: &Pitch) -> Result<Vec<Draft>>;
}

/// The mean log-probability of a completion's tokens, counting the one that ended it.
fn fluency(completion: &quipdesk_neural::Completion) -> Option<f32> {
    Some(completion.log_probability / (completion.tokens.len() + 1) as f32)
}
