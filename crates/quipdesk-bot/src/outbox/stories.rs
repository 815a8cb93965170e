//! Which stories have been seen, and which of them have yet to be considered.

use jiff::Timestamp;
use quipdesk_core::Story;
use quipdesk_ingest::http::Validators;
use rusqlite::{Connection, OptionalExtension, params};
use url::Url;

use super::{Millis, Outbox};
use crate::{
    Error,
    choose::Candidate,
    feed::{Edition, Item},
    link,
};

impl Outbox {
    /// What the feed last answered with. `None` until its backlog has been seen.
    pub(crate) fn validators(&self, feed: &Url) -> Result<Option<Validators>, Error> {
        let sql = "SELECT etag, last_modified FROM feeds WHERE url = ?";
        let validators = self.db.query_row(sql, [feed.as_str()], |row| {
            Ok(Validators { etag: row.get(0)?, last_modified: row.get(1)? })
        });
        Ok(validators.optional()?)
    }

    /// Saves items and validators together, or a crash could hide the items behind a 304.
    pub(crate) fn take_in(
        &self,
        feed: &Url,
        edition: &Edition,
        now: Timestamp,
    ) -> Result<(), Error> {
        self.atomically(|db| {
            let is_backlog = self.validators(feed)?.is_none();
            for item in &edition.items {
                let Item { story, link, is_live, is_archived } = item;
                let (key, headline, body) = (link::key(link), &story.headline, &story.body);
                if mark_seen(db, feed, item)? && !is_backlog && !is_archived {
                    let (feed, link) = (feed.as_str(), link.as_str());
                    db.execute(
                        "INSERT INTO candidates VALUES (?, ?, ?, ?, ?, ?, ?)",
                        params![key, feed, link, headline, body, is_live, Millis(now)],
                    )?;
                } else {
                    // A story can turn grim while it waits its turn.
                    db.execute(
                        "UPDATE candidates SET headline = ?, body = ?, is_live = is_live OR ?
                         WHERE key = ? AND feed = ?",
                        params![headline, body, is_live, key, feed.as_str()],
                    )?;
                }
            }
            let Validators { etag, last_modified } = &edition.validators;
            let row = params![feed.as_str(), etag, last_modified];
            db.execute("INSERT OR REPLACE INTO feeds VALUES (?, ?, ?)", row)?;
            Ok(())
        })
    }

    /// Drops the stories and unreviewed lines that date from before `oldest`.
    pub(crate) fn expire(&self, oldest: Timestamp) -> Result<(), Error> {
        self.atomically(|db| {
            db.execute("DELETE FROM candidates WHERE found_at < ?", [Millis(oldest)])?;
            db.execute(
                "UPDATE posts SET state = 'expired' WHERE state = 'waiting' AND chosen_at < ?",
                [Millis(oldest)],
            )?;
            Ok(())
        })
    }

    pub(crate) fn candidates(&self) -> Result<Vec<Candidate>, Error> {
        let mut query = self.db.prepare("SELECT * FROM candidates ORDER BY rowid")?;
        let candidates = query.query_map([], |row| {
            let story = Story {
                url: row.get("link")?,
                headline: row.get("headline")?,
                body: row.get("body")?,
                ..Story::default()
            };
            Ok(Candidate { feed: row.get("feed")?, story, is_live: row.get("is_live")? })
        })?;
        Ok(candidates.collect::<Result<_, _>>()?)
    }
}

/// Whether the item is new under both its link and its guid. Both are remembered either way, so a
/// story is still known after one changes and then the other.
fn mark_seen(db: &Connection, feed: &Url, item: &Item) -> Result<bool, Error> {
    let mut insert = db.prepare("INSERT OR IGNORE INTO seen VALUES (?)")?;
    let mut is_new = insert.execute([link::key(&item.link)])? == 1;
    if let Some(guid) = &item.story.id {
        // Two feeds may both number their items from 1.
        is_new &= insert.execute([format!("{feed} {guid}")])? == 1;
    }
    Ok(is_new)
}
