//! Everything that the bot remembers, in one SQLite file.

mod deliveries;
mod posts;
mod sessions;
mod setbacks;
mod stories;

use std::{
    fs::{DirBuilder, File, TryLockError},
    path::Path,
    time::Duration,
};

use jiff::Timestamp;
use rusqlite::{
    Connection, MAIN_DB, ToSql, Transaction, TransactionBehavior,
    backup::Progress,
    types::{Assign, FromSql, FromSqlError, FromSqlResult, ValueRef},
};

use crate::Error;
pub(crate) use deliveries::{Attempt, Owed};
pub(crate) use sessions::Session;
pub use setbacks::Setback;

const DATABASE: &str = "outbox.sqlite";
const LOCK: &str = "bot.lock";
/// Each brings the database up from the format before. Their count is the current format.
const MIGRATIONS: [&str; 1] = [include_str!("schema.sql")];
const PATIENCE: Duration = Duration::from_secs(10);

/// A state folder's posts and their progress. Reviewers open it beside the running bot.
pub struct Outbox {
    db: Connection,
}

impl Outbox {
    /// Opens the outbox in a state folder, making both if need be, for their owner's eyes only.
    pub fn open(folder: &Path) -> Result<Self, Error> {
        // Only when it is new: closing a handle would free the locks of this process's others.
        if !Self::exists(folder) {
            // SQLite gives its journal the same permissions.
            private_file(folder, DATABASE)?;
        }
        let path = folder.join(DATABASE);
        Self::migrated(Connection::open(&path)?, &path)
    }

    /// Whether a state folder has an outbox.
    pub fn exists(folder: &Path) -> bool {
        folder.join(DATABASE).exists()
    }

    /// A copy in memory, which a dry run can change freely.
    pub(crate) fn copy(folder: &Path) -> Result<Self, Error> {
        let (mut db, path) = (Connection::open_in_memory()?, folder.join(DATABASE));
        if Self::exists(folder) {
            db.restore(MAIN_DB, &path, None::<fn(Progress)>)?;
        }
        Self::migrated(db, &path)
    }

    fn migrated(db: Connection, path: &Path) -> Result<Self, Error> {
        db.busy_timeout(PATIENCE)?;
        // A commit is the journal's deletion, which must outlast a power cut too.
        db.pragma_update(None, "synchronous", "EXTRA")?;
        let outbox = Self { db };
        outbox.atomically(|db| {
            let version: u32 = db.pragma_query_value(None, "user_version", |row| row.get(0))?;
            let due = MIGRATIONS.get(version as usize..);
            let due = due.ok_or_else(|| Error::NewerOutbox { path: path.into(), version })?;
            for (migration, version) in due.iter().zip(version + 1..) {
                db.execute_batch(migration)?;
                db.pragma_update(None, "user_version", version)?;
            }
            Ok(())
        })?;
        Ok(outbox)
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
        let file = private_file(folder, LOCK)?;
        match file.try_lock() {
            Ok(()) => Ok(Self(file)),
            Err(TryLockError::WouldBlock) => Err(Error::Running(folder.into())),
            Err(TryLockError::Error(cause)) => Err(Error::io(folder.join(LOCK))(cause)),
        }
    }
}

impl Drop for Lock {
    /// Closing is not enough while a child process that is just starting shares the file.
    fn drop(&mut self) {
        _ = self.0.unlock();
    }
}

fn private_file(folder: &Path, name: &str) -> Result<File, Error> {
    let (mut folders, mut files) = (DirBuilder::new(), File::options());
    #[cfg(unix)]
    {
        use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
        folders.mode(0o700);
        files.mode(0o600);
    }
    folders.recursive(true).create(folder).map_err(Error::io(folder))?;
    let path = folder.join(name);
    files.write(true).create(true).truncate(false).open(&path).map_err(Error::io(path))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_newer_format_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        Outbox::open(folder.path()).unwrap().db.pragma_update(None, "user_version", 2).unwrap();
        for opened in [Outbox::open(folder.path()), Outbox::copy(folder.path())] {
            assert!(matches!(opened, Err(Error::NewerOutbox { version: 2, .. })));
        }
    }
}
