//! Everything that can go wrong at the desk.

use quipdesk_lang::{DetectError, Lang, vector_file::VectorFileError};
use quipdesk_wordplay::{FieldError, Method};

use crate::expressions::MOST_EXPRESSIONS;

/// Why a desk could not be set up, or a story got no lines.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read.
    #[error(transparent)]
    Input(#[from] quipdesk_ingest::Error),
    /// A table of expressions has a header and nothing else.
    #[error("{0}: the table holds no expressions")]
    EmptyList(String),
    /// A list of expressions is longer than any real one.
    #[error("{0}: a list holds {MOST_EXPRESSIONS} expressions at most")]
    LongList(String),
    /// A vector file could not be used.
    #[error(transparent)]
    Vectors(#[from] VectorFileError),
    /// There is nowhere to keep converted files.
    #[error("cannot find a home folder; set QUIPDESK_HOME")]
    NoHome,
    /// The story is not in a supported language.
    #[error(transparent)]
    Language(#[from] DetectError),
    /// The expression to bend is not one.
    #[error(transparent)]
    Expression(#[from] FieldError),
    /// An expression to bend was given to a method that only finds them.
    #[error("--method {0} never changes an expression, so it cannot bend --expression")]
    CannotBend(Method),
    /// A final choice was given to a method that has none.
    #[error("--select needs --method substitution, analogy or vecdiff")]
    NothingToSelect,
    /// The user's expressions are all in another language.
    #[error("the story is in {} and none of the given expressions is", .0.name())]
    NoExpressions(Lang),
    /// The writer had nothing to work with.
    #[error(transparent)]
    Wordplay(#[from] quipdesk_wordplay::Error),
    /// A model could not be fetched, loaded or run.
    #[cfg(feature = "neural")]
    #[error(transparent)]
    Neural(#[from] quipdesk_neural::Error),
    /// Context could not be retrieved.
    #[cfg(feature = "context")]
    #[error(transparent)]
    Context(#[from] quipdesk_context::Error),
    /// Satire could not be written.
    #[cfg(feature = "satire")]
    #[error(transparent)]
    Satire(#[from] quipdesk_satire::Error),
    /// Satire is steered by more than a prompt has room for.
    #[cfg(feature = "satire")]
    #[error("the {0} should be {1} at most")]
    OverLimit(&'static str, usize),
    /// No line of satire could use this as its angle.
    #[cfg(feature = "satire")]
    #[error("about takes words, not {0:?}")]
    WordlessAngle(String),
    /// The method found nothing that passes the screen and the brief.
    #[error("no line suits this story with this method and these limits")]
    NoLine,
}
