//! Everything that the bot remembers, in one SQLite file.

mod deliveries;
mod posts;
mod sessions;
mod setbacks;
mod stories;

use std::path::Path;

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
    use crate::{Progress, State};

    #[test]
    fn format_1_opens_whole() -> Result<(), Box<dyn std::error::Error>> {
        let (folder, server) = (tempfile::tempdir()?, "http://127.0.0.1:38459/");
        let saved = include_bytes!("../../fixtures/outbox-1.sqlite");
        std::fs::write(folder.path().join(DATABASE), saved)?;
        let outbox = Outbox::open(folder.path())?;

        let [sent, edited] = &outbox.queue()?[..] else { panic!("two posts are queued") };
        let progress: Vec<_> = sent.deliveries.iter().map(|to| to.progress.clone()).collect();
        let posted = Progress::Posted("https://example.social/@desk/1".into());
        assert_eq!(progress, [posted, Progress::InDoubt]);
        // The services know a repeated request by these.
        assert_eq!((sent.id, sent.chosen_at.as_millisecond()), (1, 1_798_890_656_345));
        let doubt = outbox.owed("sky")?.and_then(|owed| owed.doubt).unwrap();
        assert_eq!(doubt.parcel["createdAt"], "2027-01-02T11:50:56.477Z");
        assert_eq!((edited.state, &*edited.line), (State::Waiting, "Pão, pão"));
        assert_eq!(edited.labelled_line(), "[Sátira] Pão, pão");
        assert_eq!(outbox.post(3)?.state, State::Rejected);

        let known = outbox.validators(&format!("{server}rss").parse()?)?.unwrap();
        assert_eq!(known.etag.unwrap(), "\"v1\"");
        let backlog = crate::link::key(&"https://example.org/1".parse()?);
        assert!(outbox.db.prepare("SELECT 1 FROM seen WHERE key = ?")?.exists([backlog])?);
        assert_eq!(outbox.candidates()?[0].story.headline, "Bread prices rise");
        assert_eq!(outbox.setbacks()?[0].reason, "the server answered 502");
        assert_eq!(outbox.session(&format!("{server} desk.example"))?.unwrap().refresh, "refresh");
        assert!(outbox.is_paused()?);
        Ok(())
    }
}
