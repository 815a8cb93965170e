//! What stops the bot or a review. Trouble with one feed or account is an event instead.

use std::{io, path::PathBuf};

use crate::{PostId, State, compose::LONGEST_LINE};

/// Why the bot cannot go on, or a review was refused.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The operating system refused.
    #[error("{}: {cause}", path.display())]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// The system's reason.
        cause: io::Error,
    },
    /// The configuration holds a mistake.
    #[error("{}, line {line}: {problem}", path.display())]
    Config {
        /// The configuration file.
        path: PathBuf,
        /// Counted from 1.
        line: usize,
        /// What to repair.
        problem: String,
    },
    /// Another bot holds the state folder.
    #[error("another bot is running on this state folder: {}", .0.display())]
    Running(PathBuf),
    /// The outbox could not be opened.
    #[error(transparent)]
    Open(#[from] quipdesk_store::Error),
    /// The outbox could not be read or written.
    #[error("cannot use the outbox: {0}")]
    Outbox(#[from] rusqlite::Error),
    /// No post has this number.
    #[error("there is no post {0}")]
    NoPost(PostId),
    /// The post is past the state in which this can be done.
    #[error("post {0} is already {1}")]
    Settled(PostId, State),
    /// The post has reached an account, or may have.
    #[error("post {0} has already been sent")]
    Sent(PostId),
    /// An edited line cannot be posted.
    #[error("a line must have from 1 to {LONGEST_LINE} characters, not {0}")]
    LineLength(usize),
}

impl Error {
    pub(crate) fn io(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        |cause| Self::Io { path: path.into(), cause }
    }
}
