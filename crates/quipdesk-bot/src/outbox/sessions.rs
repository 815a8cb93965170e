//! Bluesky sessions, kept because logins are rationed.

use rusqlite::OptionalExtension;
use serde::Deserialize;

use super::Outbox;
use crate::Error;

/// It has no `Debug`, so that its tokens cannot be printed.
#[derive(Deserialize)]
pub(crate) struct Session {
    pub did: String,
    #[serde(rename = "accessJwt")]
    pub access: String,
    #[serde(rename = "refreshJwt")]
    pub refresh: String,
}

impl Outbox {
    pub(crate) fn session(&self, login: &str) -> Result<Option<Session>, Error> {
        let sql = "SELECT did, access, refresh FROM sessions WHERE login = ?";
        let session = self.db.query_row(sql, [login], |row| {
            Ok(Session { did: row.get(0)?, access: row.get(1)?, refresh: row.get(2)? })
        });
        Ok(session.optional()?)
    }

    pub(crate) fn keep_session(&self, login: &str, session: &Session) -> Result<(), Error> {
        let row = [login, &session.did, &session.access, &session.refresh];
        self.db.execute("INSERT OR REPLACE INTO sessions VALUES (?, ?, ?, ?)", row)?;
        Ok(())
    }
}
