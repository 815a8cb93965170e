//! Everything that the bot remembers, in one SQLite file.

mod deliveries;
mod posts;
mod sessions;
mod setbacks;
mod stories;

use std::{
    fs::{File, TryLockError},
    path::Path,
};

use jiff::Timestamp;
use rusqlite::{
    Connection, ToSql, Transaction, TransactionBehavior,
    types::{Assign, FromSql, FromSqlError, FromSqlResult, ValueRef},
};

use crate::Error;
pub(crate) use deliveries::{Attempt, Owed};
pub(crate) use sessions::Session;
pub use setbacks::Setback;

const DATABASE: &str = "outbox.sqlite";
const LOCK: &str = "bot.lock";
const MIGRATIONS: &[&str] = &[include_str!("schema.sql")];

/// A state folder's posts and their progress. Reviewers open it beside the running bot.
pub struct Outbox {
    db: Connection,
}

impl Outbox {
    /// Opens the outbox in a state folder, making both if need be, for their owner's eyes only.
    pub fn open(folder: &Path) -> Result<Self, Error> {
        Ok(Self { db: quipdesk_store::open(&folder.join(DATABASE), MIGRATIONS)? })
    }

    /// Whether a state folder has an outbox.
    pub fn exists(folder: &Path) -> bool {
        folder.join(DATABASE).exists()
    }

    /// A copy in memory, which a dry run can change freely.
    pub(crate) fn copy(folder: &Path) -> Result<Self, Error> {
        Ok(Self { db: quipdesk_store::copy(&folder.join(DATABASE), MIGRATIONS)? })
    }

    /// Holds everything, approved posts too. A request that has already left is not recalled.
    pub fn pause(&self) -> Result<(), Error> {
        Ok(self.db.execute_batch("INSERT OR IGNORE INTO pause VALUES (1)")?)
    }

    /// Ends a pause.
    pub fn resume(&self) -> Result<(), Error> {
        Ok(self.db.execute_batch("DELETE FROM pause")?)
    }

    /// Whether everything is held.
    pub fn is_paused(&self) -> Result<bool, Error> {
        Ok(self.db.prepare("SELECT 1 FROM pause")?.exists([])?)
    }

    /// Does all of the work or none of it, with other writers kept out from the start.
    fn atomically<T>(
        &self,
        work: impl FnOnce(&Connection) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let transaction = Transaction::new_unchecked(&self.db, TransactionBehavior::Immediate)?;
        let outcome = work(&transaction)?;
        transaction.commit()?;
        Ok(outcome)
    }
}

/// One bot's claim on a state folder. The system ends it if the process is killed.
pub(crate) struct Lock(File);

impl Lock {
    pub fn claim(folder: &Path) -> Result<Self, Error> {
        let path = folder.join(LOCK);
        let file = quipdesk_store::private_file(&path).map_err(Error::io(&path))?;
        match file.try_lock() {
            Ok(()) => Ok(Self(file)),
            Err(TryLockError::WouldBlock) => Err(Error::Running(folder.into())),
            Err(TryLockError::Error(cause)) => Err(Error::io(path)(cause)),
        }
    }
}

impl Drop for Lock {
    /// Closing is not enough while a child process that is just starting shares the file.
    fn drop(&mut self) {
        _ = self.0.unlock();
    }
}

/// A time as it is stored.
struct Millis(Timestamp);

impl ToSql for Millis {
    fn to_sql(&self, to: Assign) -> rusqlite::Result<()> {
        self.0.as_millisecond().to_sql(to)
    }
}

impl FromSql for Millis {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        let millis = value.as_i64()?;
        Timestamp::from_millisecond(millis).map(Self).or(Err(FromSqlError::OutOfRange(millis)))
    }
}
