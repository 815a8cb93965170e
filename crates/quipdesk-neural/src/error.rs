//! What can go wrong, worded for the person who has to put it right.

use std::fmt::Display;
use std::path::{Path, PathBuf};

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a model could not be fetched, loaded, run or trained.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error("neither a folder nor a model name such as google-t5/t5-small: {0}")]
    BadName(String),
    #[error("the model has not been downloaded: {0}")]
    NotCached(String),
    #[error("the model has not been downloaded and HF_HUB_OFFLINE is set: {0}")]
    Offline(String),
    #[error("cannot download {model}, check the network and try again: {cause}")]
    Network { model: String, cause: String },
    #[error("no such model, or it is private and needs HF_TOKEN (HTTP {status}): {model}")]
    NoSuchModel { model: String, status: u16 },
    #[error("cannot use {}: {cause}", path.display())]
    Io { path: PathBuf, cause: std::io::Error },
    #[error("{} is truncated or damaged{}: {cause}", path.display(), remedy(path))]
    Damaged { path: PathBuf, cause: String },
    #[error("unsupported architecture (bert, t5, bart, gpt2 and llama are supported): {0}")]
    Architecture(String),
    #[error("cannot use the model {model}: {cause}")]
    Unsuitable { model: String, cause: String },
    #[error("the text is too long for a model that reads {limit} tokens: {tokens} tokens")]
    TooLong { tokens: usize, limit: usize },
    #[error("invalid request: {0}")]
    Invalid(String),
    #[error("cannot resume from {}: {cause}", path.display())]
    Resume { path: PathBuf, cause: String },
    #[error("training diverged, try a lower learning rate: step {0}")]
    Diverged(usize),
    #[error("cannot tokenize: {0}")]
    Tokenizer(String),
    #[error("tensor operation failed: {0}")]
    Tensor(String),
}

/// A cached model is never checked against the hub, so fetching it again repairs nothing.
fn remedy(damaged: &Path) -> String {
    let advice = |name| format!(" (run `quipdesk models remove {name}`, then try again)");
    damaged.ancestors().find_map(crate::hub::model_in).map(advice).unwrap_or_default()
}

impl From<candle_core::Error> for Error {
    fn from(error: candle_core::Error) -> Self {
        Self::Tensor(error.to_string())
    }
}

impl Error {
    /// For `map_err`, to name the file that an operation failed on.
    pub(crate) fn io(path: &Path) -> impl Fn(std::io::Error) -> Self {
        move |cause| Self::Io { path: path.to_owned(), cause }
    }

    /// For `map_err`, to name the file that could not be parsed.
    pub(crate) fn damaged<E: Display>(path: &Path) -> impl Fn(E) -> Self {
        move |cause| Self::Damaged { path: path.to_owned(), cause: cause.to_string() }
    }

    /// Fails with `complaint` unless `condition` holds.
    pub(crate) fn require(condition: bool, complaint: &str) -> Result<()> {
        if condition { Ok(()) } else { Err(Self::Invalid(complaint.to_owned())) }
    }
}
