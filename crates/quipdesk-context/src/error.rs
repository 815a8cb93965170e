//! What can go wrong.

use std::io;
use std::path::{Path, PathBuf};

use crate::{IndexError, SourceFailure};

/// Why context could not be retrieved or stored.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file or feed could not be read.
    #[error(transparent)]
    Input(#[from] quipdesk_ingest::Error),
    /// A model could not be loaded or run.
    #[error(transparent)]
    Model(#[from] quipdesk_neural::Error),
    /// The story is not in a supported language.
    #[error(transparent)]
    Language(#[from] quipdesk_lang::DetectError),
    /// An index cannot be used.
    #[error("{}: {cause}", folder.display())]
    Index {
        /// Where it is.
        folder: PathBuf,
        /// What is wrong with it.
        cause: IndexError,
    },
    /// An online source did not answer.
    #[error(transparent)]
    Service(#[from] ServiceError),
    /// Every source failed.
    #[error("no source answered: {}", .0.iter().map(ToString::to_string).collect::<Vec<_>>().join("; "))]
    NoAnswer(Vec<SourceFailure>),
    /// A feed is on the web, which was not allowed.
    #[error("a feed on the web needs --online: {0}")]
    Offline(String),
    /// A base address is not one.
    #[error("not an http or https address: {0}")]
    Address(String),
    /// A journal could not be read or written.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file or its folder.
        path: PathBuf,
        /// The operating system's complaint.
        cause: io::Error,
    },
}

/// Why an online source gave no documents. It never holds a key.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ServiceError {
    /// The request did not get through.
    #[error("{0}")]
    Unreachable(String),
    /// The answer took too long.
    #[error("no complete answer in time")]
    Timeout,
    /// The service is overloaded or its rate limit was reached.
    #[error("the service is busy and asks for a wait of {seconds} seconds")]
    Busy {
        /// Its `Retry-After`.
        seconds: u64,
    },
    /// An error in the service's own terms, whatever the HTTP status.
    #[error("the service answered with an error: {code}: {message}")]
    Refused {
        /// Its name for the error.
        code: String,
        /// Its explanation.
        message: String,
    },
    /// An HTTP error with no explanation.
    #[error("the server answered {0}")]
    Status(u16),
    /// The answer is not of the service's API.
    #[error("cannot read the answer; check the address: {0}")]
    Malformed(String),
}

impl Error {
    pub(crate) fn file(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::File { path: path.into(), cause }
    }

    pub(crate) fn index<E: Into<IndexError>>(folder: &Path) -> impl Fn(E) -> Self {
        move |cause| Self::Index { folder: folder.into(), cause: cause.into() }
    }
}
