//! Each post's way to each account.

use jiff::Timestamp;
use rusqlite::{OptionalExtension, ToSql, params};
use serde_json::Value;

use super::{Millis, Outbox};
use crate::{Delivery, Error, Post, PostId, Progress};

/// An approved post that an account is not known to have.
pub(crate) struct Owed<'a> {
    pub account: &'a str,
    pub post: Post,
    /// An earlier request that may have arrived.
    pub doubt: Option<Attempt>,
}

/// A request, and when it was first made.
#[derive(Clone)]
pub(crate) struct Attempt {
    pub parcel: Value,
    pub tried_at: Timestamp,
}

impl Outbox {
    /// The account's next post: one in doubt, or else the oldest.
    pub(crate) fn owed<'a>(&self, account: &'a str) -> Result<Option<Owed<'a>>, Error> {
        let sql = "SELECT id, parcel, tried_at FROM posts JOIN deliveries ON post = id
                   WHERE account = ? AND state = 'approved' AND posted_at IS NULL AND stopped IS NULL
                   ORDER BY tried_at IS NULL, id";
        let next = self.db.query_row(sql, [account], |row| {
            let saved = row.get::<_, Option<Value>>(1)?.zip(row.get(2)?);
            let doubt = saved.map(|(parcel, Millis(tried_at))| Attempt { parcel, tried_at });
            Ok((row.get(0)?, doubt))
        });
        let owed = |(id, doubt)| Ok(Owed { account, post: self.post(id)?, doubt });
        next.optional()?.map(owed).transpose()
    }

    pub(crate) fn last_posted(&self, account: &str) -> Result<Option<Timestamp>, Error> {
        let sql = "SELECT MAX(posted_at) FROM deliveries WHERE account = ?";
        let last: Option<Millis> = self.db.query_row(sql, [account], |row| row.get(0))?;
        Ok(last.map(|last| last.0))
    }

    /// Saves a request before it is sent. This is the last word on whether it may be: it says no
    /// if a person has paused the bot, or rejected or edited the post, since it was read.
    pub(crate) fn begin(&self, owed: &Owed, attempt: &Attempt) -> Result<bool, Error> {
        let Owed { account, post, .. } = owed;
        let changed = self.db.execute(
            "UPDATE deliveries SET parcel = ?, tried_at = ? WHERE post = ? AND account = ?
             AND EXISTS (SELECT 1 FROM posts WHERE id = post AND state = 'approved' AND line = ?)
             AND NOT EXISTS (SELECT 1 FROM pause)",
            params![attempt.parcel, Millis(attempt.tried_at), post.id, account, post.line],
        )?;
        Ok(changed == 1)
    }

    /// Forgets a request that certainly failed, unless an earlier one is still in doubt.
    pub(crate) fn undo(&self, owed: &Owed) -> Result<(), Error> {
        match owed.doubt {
            Some(_) => Ok(()),
            None => self.update(owed, "parcel = NULL, tried_at = NULL", &[]),
        }
    }

    pub(crate) fn stop(&self, owed: &Owed, reason: &str) -> Result<(), Error> {
        self.atomically(|_| {
            self.undo(owed)?;
            self.update(owed, "stopped = ?", params![reason])
        })
    }

    pub(crate) fn record(&self, owed: &Owed, url: &str, now: Timestamp) -> Result<(), Error> {
        self.update(owed, "url = ?, posted_at = ?", params![url, Millis(now)])
    }

    pub(super) fn deliveries(&self, post: PostId) -> Result<Vec<Delivery>, Error> {
        let mut query = self.db.prepare(
            "SELECT account, url, stopped, tried_at IS NOT NULL FROM deliveries
             WHERE post = ? ORDER BY rowid",
        )?;
        let deliveries = query.query_map([post], |row| {
            let progress = match (row.get(1)?, row.get(2)?, row.get(3)?) {
                (Some(url), _, _) => Progress::Posted(url),
                (None, Some(reason), _) => Progress::Stopped(reason),
                (None, None, true) => Progress::InDoubt,
                (None, None, false) => Progress::Unsent,
            };
            Ok(Delivery { account: row.get(0)?, progress })
        })?;
        Ok(deliveries.collect::<Result<_, _>>()?)
    }

    fn update(&self, owed: &Owed, changes: &str, values: &[&dyn ToSql]) -> Result<(), Error> {
        let sql = format!("UPDATE deliveries SET {changes} WHERE post = ? AND account = ?");
        self.db.execute(&sql, &*[values, params![owed.post.id, owed.account]].concat())?;
        Ok(())
    }
}
