//! Posts: adding them, and reviewing them.

use std::collections::BTreeSet;

use jiff::Timestamp;
use quipdesk_ingest::printable;
use rusqlite::{
    OptionalExtension, Row, params,
    types::{FromSql, FromSqlError, FromSqlResult, ValueRef},
};

use super::{Millis, Outbox};
use crate::{Error, Post, PostId, Progress, State, compose::LONGEST_LINE, config::Account};

impl Outbox {
    /// The posts that wait for approval or have yet to reach an account, oldest first.
    pub fn queue(&self) -> Result<Vec<Post>, Error> {
        let mut query = self.db.prepare(
            "SELECT DISTINCT id FROM posts JOIN deliveries ON post = id
             WHERE state IN ('waiting', 'approved') AND posted_at IS NULL ORDER BY id",
        )?;
        query.query_map([], |row| row.get(0))?.map(|id| self.post(id?)).collect()
    }

    /// Any post, by its number.
    pub fn post(&self, id: PostId) -> Result<Post, Error> {
        let post = self.db.query_row("SELECT * FROM posts WHERE id = ?", [id], read_post);
        let post = post.optional()?.ok_or(Error::NoPost(id))?;
        Ok(Post { deliveries: self.deliveries(id)?, ..post })
    }

    /// Lets a waiting post go out at its next turn.
    pub fn approve(&self, id: PostId) -> Result<(), Error> {
        self.atomically(|_| match self.post(id)?.state {
            State::Waiting => self.set_state(id, State::Approved),
            state => Err(Error::Settled(id, state)),
        })
    }

    /// Replaces the line of a post that has not been sent anywhere. That does not approve it.
    pub fn edit(&self, id: PostId, line: &str) -> Result<(), Error> {
        let line = printable(line).split_whitespace().collect::<Vec<_>>().join(" ");
        let length = line.chars().count();
        if !(1..=LONGEST_LINE).contains(&length) {
            return Err(Error::LineLength(length));
        }
        self.atomically(|db| {
            self.open_post(id)?;
            let sent = "SELECT 1 FROM deliveries WHERE post = ? AND tried_at IS NOT NULL";
            if db.prepare(sent)?.exists([id])? {
                return Err(Error::Sent(id));
            }
            db.execute("UPDATE posts SET line = ? WHERE id = ?", params![line, id])?;
            db.execute("UPDATE deliveries SET stopped = NULL WHERE post = ?", [id])?;
            Ok(())
        })
    }

    /// Keeps a post from every account that does not have it yet. It deletes nothing from those
    /// that do.
    pub fn reject(&self, id: PostId) -> Result<(), Error> {
        self.atomically(|_| {
            let deliveries = self.open_post(id)?.deliveries;
            if deliveries.iter().all(|delivery| matches!(delivery.progress, Progress::Posted(_))) {
                return Err(Error::Sent(id));
            }
            self.set_state(id, State::Rejected)
        })
    }

    /// Turns the picks into posts and spends every candidate, so that none is considered twice.
    pub(crate) fn enqueue(
        &self,
        picks: &[Post],
        accounts: &[Account],
        now: Timestamp,
    ) -> Result<Vec<Post>, Error> {
        self.atomically(|db| {
            db.execute("DELETE FROM candidates", [])?;
            let add = |post: &Post| {
                let Post { line, headline, link, lang, source, score, why, caution, .. } = post;
                let (state, style) = (post.state.to_string(), post.style.to_string());
                let id = db.query_row(
                    "INSERT INTO posts VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
                    params![
                        state,
                        line,
                        headline,
                        link,
                        lang,
                        source,
                        score,
                        why,
                        caution,
                        Millis(now),
                        style
                    ],
                    |row| row.get(0),
                )?;
                for Account { name, .. } in accounts {
                    db.execute("INSERT INTO deliveries (post, account) VALUES (?, ?)", (id, name))?;
                }
                self.post(id)
            };
            picks.iter().map(add).collect()
        })
    }

    /// The expressions chosen or posted since then, and those still in line. Rejected ones count.
    pub(crate) fn sources_since(&self, since: Timestamp) -> Result<BTreeSet<String>, Error> {
        let mut query = self.db.prepare(
            "SELECT source FROM posts JOIN deliveries ON post = id WHERE source IS NOT NULL
             AND (COALESCE(posted_at, chosen_at) > ? OR state = 'approved' AND posted_at IS NULL)",
        )?;
        Ok(query.query_map([Millis(since)], |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    fn open_post(&self, id: PostId) -> Result<Post, Error> {
        let post = self.post(id)?;
        match post.state {
            State::Waiting | State::Approved => Ok(post),
            state => Err(Error::Settled(id, state)),
        }
    }

    fn set_state(&self, id: PostId, state: State) -> Result<(), Error> {
        self.db.execute("UPDATE posts SET state = ? WHERE id = ?", (state.to_string(), id))?;
        Ok(())
    }
}

fn read_post(row: &Row) -> rusqlite::Result<Post> {
    Ok(Post {
        id: row.get("id")?,
        state: row.get("state")?,
        line: row.get("line")?,
        style: row.get_ref("style")?.as_str()?.parse().map_err(FromSqlError::other)?,
        headline: row.get("headline")?,
        link: row.get("link")?,
        lang: row.get("lang")?,
        source: row.get("source")?,
        score: row.get("score")?,
        why: row.get("why")?,
        caution: row.get("caution")?,
        chosen_at: row.get::<_, Millis>("chosen_at")?.0,
        deliveries: Vec::new(),
    })
}

impl FromSql for State {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        value.as_str()?.parse().map_err(FromSqlError::other)
    }
}
