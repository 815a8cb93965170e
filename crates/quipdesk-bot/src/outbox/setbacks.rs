//! Failing feeds and accounts. They are stored so that passes from cron back off too.

use std::fmt;

use jiff::Timestamp;
use rusqlite::params;

use super::{Millis, Outbox};
use crate::Error;

/// A feed or account whose last try failed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Setback {
    /// The feed's address, without credentials, or the account's name.
    pub subject: String,
    /// What went wrong.
    pub reason: String,
    /// How many tries in a row have failed.
    pub failures: u32,
    /// When it may be tried again. `None` for a feed that is gone.
    pub retry_at: Option<Timestamp>,
}

impl Setback {
    pub(crate) fn holds_at(&self, now: Timestamp) -> bool {
        self.retry_at.is_none_or(|retry_at| now < retry_at)
    }

    pub(crate) fn outlook(&self) -> String {
        match self.retry_at {
            Some(time) => format!("{}; next try from {time:.0}", self.reason),
            None => format!("{}; it is no longer read", self.reason),
        }
    }
}

impl fmt::Display for Setback {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.subject, self.outlook())
    }
}

impl Outbox {
    /// The feeds and accounts whose last try failed.
    pub fn setbacks(&self) -> Result<Vec<Setback>, Error> {
        let mut query = self.db.prepare("SELECT * FROM setbacks ORDER BY subject")?;
        let setbacks = query.query_map([], |row| {
            Ok(Setback {
                subject: row.get("subject")?,
                reason: row.get("reason")?,
                failures: row.get("failures")?,
                retry_at: row.get::<_, Option<Millis>>("retry_at")?.map(|time| time.0),
            })
        })?;
        Ok(setbacks.collect::<Result<_, _>>()?)
    }

    /// Ends every back-off and gives stopped posts another try, once their cause is repaired.
    pub fn retry(&self) -> Result<(), Error> {
        let sql = "DELETE FROM setbacks; UPDATE deliveries SET stopped = NULL";
        self.atomically(|db| Ok(db.execute_batch(sql)?))
    }

    pub(crate) fn setback(&self, subject: &str) -> Result<Option<Setback>, Error> {
        Ok(self.setbacks()?.into_iter().find(|setback| setback.subject == subject))
    }

    pub(crate) fn set_back(&self, setback: &Setback) -> Result<(), Error> {
        let Setback { subject, reason, failures, retry_at } = setback;
        let row = params![subject, reason, failures, retry_at.map(Millis)];
        self.db.execute("INSERT OR REPLACE INTO setbacks VALUES (?, ?, ?, ?)", row)?;
        Ok(())
    }

    pub(crate) fn clear_setback(&self, subject: &str) -> Result<(), Error> {
        self.db.execute("DELETE FROM setbacks WHERE subject = ?", [subject])?;
        Ok(())
    }
}
