//! Why a database could not be opened.

use std::{io, path::PathBuf};

use rusqlite::ErrorCode;

/// A problem, and the database that has it.
#[derive(Debug, thiserror::Error)]
#[error("{}: {problem}", path.display())]
pub struct Error {
    /// The database file.
    pub path: PathBuf,
    /// What is wrong.
    pub problem: Problem,
}

/// What is wrong with a database.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Problem {
    /// It is in a format that this version does not know.
    #[error("a newer quipdesk wrote this database, in format {format}; upgrade to use it")]
    Newer {
        /// Its format.
        format: u32,
    },
    /// It has tables, and no format that quipdesk could have given it.
    #[error("this is another program's database")]
    Foreign,
    /// It fails SQLite's checks.
    #[error("the database is damaged; restore a backup, or move it away to start afresh")]
    Damaged,
    /// The operating system refused.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// SQLite could not read or write it.
    #[error(transparent)]
    Sqlite(rusqlite::Error),
}

impl From<rusqlite::Error> for Problem {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => Self::Damaged,
            _ => Self::Sqlite(error),
        }
    }
}
