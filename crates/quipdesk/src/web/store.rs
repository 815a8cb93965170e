//! Starred lines and the desk's own expressions, in one SQLite file.

use std::path::Path;

use rusqlite::{Connection, Result, Row, types::FromSqlError};
use serde::{Deserialize, Serialize};

use super::Error;
use crate::Style;

const DATABASE: &str = "desk.sqlite";
const MIGRATIONS: &[&str] = &[include_str!("schema.sql")];

/// A line worth keeping, with the story that it was written for.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Line {
    pub line: String,
    #[serde(default)]
    pub style: Style,
    pub headline: String,
    pub url: Option<String>,
    pub lang: Option<String>,
    pub source: Option<String>,
    pub why: Option<String>,
}

/// A line that has been kept.
#[derive(Serialize)]
pub struct Star {
    pub id: i64,
    pub starred_at: String,
    #[serde(flatten)]
    pub kept: Line,
}

/// One of the desk's own expressions.
#[derive(Serialize)]
pub struct OwnExpression {
    pub id: i64,
    pub text: String,
}

/// The database. Every change is on disk when its method returns.
pub struct Store {
    db: Connection,
}

impl Store {
    /// Opens the database in a folder, making both if need be, for their owner's eyes only.
    pub fn open(folder: &Path) -> Result<Self, Error> {
        Ok(Self { db: quipdesk_store::open(&folder.join(DATABASE), MIGRATIONS)? })
    }

    /// The starred lines, newest first.
    pub fn stars(&self) -> Result<Vec<Star>> {
        self.db.prepare("SELECT * FROM stars ORDER BY id DESC")?.query_map([], read_star)?.collect()
    }

    /// Keeps a line, unless it is already kept for that story.
    pub fn star(&self, kept: &Line) -> Result<()> {
        let Line { line, style, headline, url, lang, source, why } = kept;
        let insert = "INSERT OR IGNORE INTO stars (line, style, headline, url, lang, source, why)
                      VALUES (?, ?, ?, ?, ?, ?, ?)";
        self.db
            .execute(insert, (line, style.to_string(), headline, url, lang, source, why))
            .map(drop)
    }

    /// Forgets a line. It is no error if someone else has already.
    pub fn unstar(&self, id: i64) -> Result<()> {
        self.db.execute("DELETE FROM stars WHERE id = ?", [id]).map(drop)
    }

    /// The desk's own expressions, newest first.
    pub fn expressions(&self) -> Result<Vec<OwnExpression>> {
        let mut query = self.db.prepare("SELECT id, text FROM expressions ORDER BY id DESC")?;
        query
            .query_map([], |row| Ok(OwnExpression { id: row.get(0)?, text: row.get(1)? }))?
            .collect()
    }

    /// Adds an expression, unless it is there.
    pub fn add_expression(&self, text: &str) -> Result<()> {
        self.db.execute("INSERT OR IGNORE INTO expressions (text) VALUES (?)", [text]).map(drop)
    }

    /// Removes an expression, if it is there.
    pub fn remove_expression(&self, id: i64) -> Result<()> {
        self.db.execute("DELETE FROM expressions WHERE id = ?", [id]).map(drop)
    }
}

fn read_star(row: &Row) -> Result<Star> {
    let kept = Line {
        line: row.get("line")?,
        style: row.get_ref("style")?.as_str()?.parse().map_err(FromSqlError::other)?,
        headline: row.get("headline")?,
        url: row.get("url")?,
        lang: row.get("lang")?,
        source: row.get("source")?,
        why: row.get("why")?,
    };
    Ok(Star { id: row.get("id")?, starred_at: row.get("starred_at")?, kept })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn format_1_opens_whole() {
        let folder = tempfile::tempdir().unwrap();
        let saved = include_bytes!("../../tests/fixtures/desk-1.sqlite");
        std::fs::write(folder.path().join(DATABASE), saved).unwrap();
        let store = Store::open(folder.path()).unwrap();
        let star = json!({
            "id": 1, "starred_at": "2027-01-02T11:50:57Z", "line": "Pão, pão, queijo, queijo",
            "headline": "Pão sobe", "url": "https://example.org/1", "lang": "pt",
            "source": "Pão, pão", "why": "It fits.", "style": "wordplay",
        });
        assert_eq!(json!(store.stars().unwrap()), json!([star]));
        assert_eq!(json!(store.expressions().unwrap()), json!([{"id": 1, "text": "Fee for all"}]));
    }
}
