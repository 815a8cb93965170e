//! The search library's failures, in the user's terms.

use std::io::{self, ErrorKind};
use std::sync::Arc;

use tantivy::TantivyError;
use tantivy::directory::error::{LockError, OpenReadError, OpenWriteError};

/// Why an index cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum IndexError {
    /// There is none.
    #[error("no index here; make one with quipdesk index add")]
    Missing,
    /// Its files would be mixed with the user's own.
    #[error("the folder holds other files and no index; choose a new or empty one")]
    Occupied,
    /// It has another layout.
    #[error("the index was made by another program or version; add its files to a new one")]
    OtherFormat,
    /// One of its files is missing, cut short or changed.
    #[error("the index is damaged; add its files to a new one")]
    Damaged,
    /// It takes one writer at a time.
    #[error("another process is adding to this index")]
    Busy,
    /// The operating system refused.
    #[error(transparent)]
    Io(Arc<io::Error>),
    /// The search library failed.
    #[error("cannot use the index: {0}")]
    Engine(TantivyError),
}

impl From<io::Error> for IndexError {
    fn from(error: io::Error) -> Self {
        Self::Io(error.into())
    }
}

impl From<TantivyError> for IndexError {
    fn from(error: TantivyError) -> Self {
        use TantivyError as Engine;
        match error {
            Engine::LockFailure(LockError::LockBusy, _) => Self::Busy,
            Engine::IncompatibleIndex(_)
            | Engine::OpenReadError(OpenReadError::IncompatibleIndex(_)) => Self::OtherFormat,
            Engine::DataCorruption(_)
            | Engine::DeserializeError(_)
            | Engine::OpenReadError(OpenReadError::FileDoesNotExist(_)) => Self::Damaged,
            Engine::IoError(io_error)
            | Engine::LockFailure(LockError::IoError(io_error), _)
            | Engine::OpenReadError(OpenReadError::IoError { io_error, .. })
            | Engine::OpenWriteError(OpenWriteError::IoError { io_error, .. }) => {
                match io_error.kind() {
                    // Its decoders report through I/O errors, of kinds that the system's are not.
                    ErrorKind::InvalidData | ErrorKind::UnexpectedEof => Self::Damaged,
                    _ => Self::Io(io_error),
                }
            }
            // Some failed writes come back only as their message.
            Engine::InternalError(message) => io::Error::other(message).into(),
            other => Self::Engine(other),
        }
    }
}
