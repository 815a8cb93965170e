//! Why satire could not be written, or a model not trained.

use std::{
    fmt::Display,
    path::{Path, PathBuf},
};

use quipdesk_lang::Lang;

use crate::Recipe;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why satire could not be written, or a model not trained.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error(transparent)]
    Input(#[from] quipdesk_ingest::Error),
    #[error(transparent)]
    Neural(#[from] quipdesk_neural::Error),
    #[error(transparent)]
    Chat(#[from] crate::chat::ChatError),
    #[error(transparent)]
    Alternatives(#[from] crate::probe::SyntaxError),
    #[error("satire in {} needs a chat server; name one with --endpoint", .0.name())]
    NeedsEndpoint(Lang),
    #[error("{0}: there are no headlines to train on")]
    NoPairs(String),
    #[error("{file}: more than {most} headlines")]
    TooManyHeadlines { file: String, most: usize },
    #[error("the {recipe} recipe needs {needs} model, unlike {model}")]
    WrongBase { recipe: Recipe, needs: &'static str, model: String },
    #[error("{}: training has not finished; run the same train command again", .0.display())]
    Unfinished(PathBuf),
    #[error("cannot use {}: {cause}", path.display())]
    File { path: PathBuf, cause: String },
}

impl Error {
    /// For `map_err`, to name the file at fault.
    pub(crate) fn file<E: Display>(path: &Path) -> impl Fn(E) -> Self {
        move |cause| Self::File { path: path.to_owned(), cause: cause.to_string() }
    }
}
