//! Surveys, their raters and their ratings, in one SQLite file.

mod turns;

use std::path::Path;

use itertools::Itertools;
use rusqlite::{Connection, OptionalExtension, Row, TransactionBehavior};

use crate::{Design, Error, ItemId, Rating};
pub use turns::{Prompt, Turn};

const DATABASE: &str = "surveys.sqlite";
const MIGRATIONS: &[&str] = &[include_str!("schema.sql")];
const KEY_BYTES: usize = 16;

/// The database. Several processes may use it at once, and every change is whole and on disk when
/// its method returns.
pub struct Store {
    db: Connection,
}

/// A rater's way in.
#[derive(Debug)]
pub struct Link {
    /// The rater's name.
    pub rater: String,
    /// The secret that opens their survey.
    pub key: String,
    /// How many items they have rated.
    pub done: u32,
}

impl Store {
    /// Opens the database in a folder, making both if need be, for their owner's eyes only.
    pub fn open(folder: &Path) -> Result<Self, Error> {
        let db = quipdesk_store::open(&folder.join(DATABASE), MIGRATIONS)?;
        db.pragma_update(None, "foreign_keys", true)?;
        Ok(Self { db })
    }

    /// Keeps a new survey.
    pub fn create(&self, name: &str, design: &Design) -> Result<(), Error> {
        let insert = "INSERT OR IGNORE INTO surveys VALUES (?, ?)";
        match self.db.execute(insert, (name, serde_json::to_string(design)?))? {
            0 => Err(Error::NameTaken(name.into())),
            _ => Ok(()),
        }
    }

    /// Deletes a survey, with its links and ratings.
    pub fn remove(&self, survey: &str) -> Result<(), Error> {
        match self.db.execute("DELETE FROM surveys WHERE name = ?", [survey])? {
            0 => Err(Error::NoSurvey(survey.into())),
            _ => Ok(()),
        }
    }

    /// The surveys' names, oldest first.
    pub fn names(&self) -> Result<Vec<String>, Error> {
        let mut query = self.db.prepare("SELECT name FROM surveys ORDER BY rowid")?;
        Ok(query.query_map([], |row| row.get(0))?.try_collect()?)
    }

    /// A survey as it was made.
    pub fn design(&self, survey: &str) -> Result<Design, Error> {
        design(&self.db, survey)
    }

    /// A survey's ratings, in the order of its items.
    pub fn ratings(&self, survey: &str) -> Result<Vec<Rating>, Error> {
        let mut query = self.db.prepare(
            "SELECT name, is_model, item, answers FROM ratings JOIN raters ON id = rater
             WHERE survey = ? ORDER BY item, name",
        )?;
        let rating = |row: &Row| {
            let (rater, is_by_model, item, answers) = row.try_into()?;
            Ok(Rating { rater, is_by_model, item, answers })
        };
        Ok(query.query_map([survey], rating)?.try_collect()?)
    }

    /// Keeps all of these ratings, or none. Unless it `may_replace` them, one that contradicts what
    /// its rater said before is refused: two people may have been given one name.
    pub fn import(
        &mut self,
        survey: &str,
        ratings: &[Rating],
        may_replace: bool,
    ) -> Result<(), Error> {
        let change = self.db.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let design = design(&change, survey)?;
        let enrol = "INSERT INTO raters (survey, name, is_model) VALUES (?1, ?2, ?3)
                     ON CONFLICT DO UPDATE SET is_model = is_model OR ?3 RETURNING id";
        let contradicted = "SELECT 1 FROM ratings WHERE rater = ? AND item = ? AND answers != ?";
        for Rating { rater: name, is_by_model, item, answers } in ratings {
            let rater = change.query_one(enrol, (survey, name, is_by_model), |row| row.get(0))?;
            if !may_replace && change.prepare(contradicted)?.exists((rater, item, answers))? {
                return Err(Error::Contradiction { rater: name.clone(), item: *item });
            }
            rate(&change, &design, rater, *item, answers)?;
        }
        Ok(change.commit()?)
    }

    /// Gives a key to each of these raters who has none, or with `renew` a new one to all of them.
    pub fn invite(&mut self, survey: &str, raters: &[String], renew: bool) -> Result<(), Error> {
        let change = self.db.transaction_with_behavior(TransactionBehavior::Immediate)?;
        design(&change, survey)?;
        let enrol = "INSERT INTO raters (survey, name, key) VALUES (?1, ?2, ?3)
                     ON CONFLICT (survey, name) DO UPDATE SET key = ?3 WHERE key IS NULL OR ?4";
        for rater in raters {
            change.execute(enrol, (survey, rater, new_key()?, renew))?;
        }
        Ok(change.commit()?)
    }

    /// The raters who have a key, in the order in which they joined.
    pub fn links(&self, survey: &str) -> Result<Vec<Link>, Error> {
        let mut query = self.db.prepare(
            "SELECT name, key, (SELECT count(*) FROM ratings WHERE rater = id) FROM raters
             WHERE survey = ? AND key NOT NULL ORDER BY id",
        )?;
        let link = |row: &Row| row.try_into().map(|(rater, key, done)| Link { rater, key, done });
        Ok(query.query_map([survey], link)?.try_collect()?)
    }
}

fn design(db: &Connection, survey: &str) -> Result<Design, Error> {
    let find = "SELECT design FROM surveys WHERE name = ?";
    let json: Option<String> = db.query_one(find, [survey], |row| row.get(0)).optional()?;
    Ok(serde_json::from_str(&json.ok_or_else(|| Error::NoSurvey(survey.into()))?)?)
}

fn rate(
    db: &Connection,
    design: &Design,
    rater: i64,
    item: ItemId,
    answers: &[u8],
) -> Result<(), Error> {
    design.items.get(&item).ok_or(Error::NoItem(item))?;
    design.form.check(answers)?;
    db.execute("INSERT OR REPLACE INTO ratings VALUES (?, ?, ?)", (rater, item, answers))?;
    Ok(())
}

fn new_key() -> Result<String, Error> {
    let mut bytes = [0; KEY_BYTES];
    getrandom::fill(&mut bytes).map_err(Error::Randomness)?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn format_1_opens_whole() {
        let folder = tempfile::tempdir().unwrap();
        let saved = include_bytes!("../../fixtures/surveys-1.sqlite");
        std::fs::write(folder.path().join(DATABASE), saved).unwrap();
        let store = Store::open(folder.path()).unwrap();
        let (design, ratings) = (store.design("v").unwrap(), store.ratings("v").unwrap());
        assert_eq!(design.story(&design.items[&4]), Some("Fees rise"));
        assert_eq!(design.systems[1].lines, [vec!["caro pão"], vec![]]);
        assert_eq!((ratings[3].item, &ratings[3].answers[..]), (4, &[1, 3, 3, 1][..]));
    }
}
