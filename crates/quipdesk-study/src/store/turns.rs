//! Hands items to the raters who have a link, so that each gets the number asked for.

use std::{
    collections::{HashMap, HashSet},
    hash::{DefaultHasher, Hash, Hasher},
};

use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, TransactionBehavior};
use serde::Serialize;

use super::{Store, design, rate};
use crate::{Design, Error, Form, ItemId, Question};

/// How long an item is kept for a rater who may have walked away.
const HOLD_SECONDS: i64 = 30 * 60;

/// All that a rater is ever sent.
#[derive(Debug, Serialize)]
pub struct Turn {
    /// The survey's kind.
    pub form: Form,
    /// What is asked.
    pub questions: &'static [Question],
    /// How many items this rater has answered.
    pub done: usize,
    /// How many more they could, if nobody else did.
    pub left: usize,
    /// The one to answer now.
    pub item: Option<Prompt>,
}

/// An item as its rater sees it.
#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct Prompt {
    /// What to send the answers under.
    pub id: ItemId,
    /// The story, if the form shows it.
    pub story: Option<String>,
    /// The line or document.
    pub line: String,
    /// In a pairwise survey, the second line.
    pub rival: Option<String>,
}

/// Where one rater stands.
struct Standing {
    rater: i64,
    design: Design,
    done: HashSet<ItemId>,
    /// How many others have rated each item, or hold it.
    claims: HashMap<ItemId, usize>,
}

impl Store {
    /// The next item for the rater with this key, which is then held for them. Each rater has an
    /// order of their own, in which a story's items stay together.
    pub fn turn(&mut self, key: &str, now: Timestamp) -> Result<Turn, Error> {
        let change = self.db.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let standing = Standing::read(&change, key, now)?;
        let Standing { rater, design, done, .. } = &standing;
        let is_due = |id: &ItemId| !done.contains(id) && standing.has_room(*id);
        let due: Vec<_> = design.items.iter().filter(|(id, _)| is_due(id)).collect();
        let next = due.iter().min_by_key(|(id, item)| (lot(key, item.story), lot(key, id)));

        change.execute("DELETE FROM holds WHERE rater = ?", [rater])?;
        if let Some((id, _)) = next {
            let hold = (rater, id, now.as_second() + HOLD_SECONDS);
            change.execute("INSERT INTO holds VALUES (?, ?, ?)", hold)?;
        }
        change.commit()?;
        let item = next.map(|&(&id, item)| Prompt {
            id,
            story: design.story(item).map(String::from),
            line: item.line.clone(),
            rival: item.rival.clone(),
        });
        let form = design.form;
        Ok(Turn { form, questions: form.questions(), done: done.len(), left: due.len(), item })
    }

    /// Keeps a rater's answers, in place of any that they gave for the item before.
    pub fn answer(
        &mut self,
        key: &str,
        item: ItemId,
        answers: &[u8],
        now: Timestamp,
    ) -> Result<(), Error> {
        let change = self.db.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let standing = Standing::read(&change, key, now)?;
        if !standing.done.contains(&item) && !standing.has_room(item) {
            return Err(Error::Taken(item));
        }
        rate(&change, &standing.design, standing.rater, item, answers)?;
        Ok(change.commit()?)
    }
}

impl Standing {
    fn read(db: &Connection, key: &str, now: Timestamp) -> Result<Self, Error> {
        let find = "SELECT id, survey FROM raters WHERE key = ?";
        let found = db.query_row(find, [key], |row| row.try_into()).optional()?;
        let (rater, survey): (i64, String) = found.ok_or(Error::NoRater)?;
        let (mut done, mut claims) = (HashSet::new(), HashMap::new());
        let mut query = db.prepare(
            "SELECT rater, item FROM (
                 SELECT rater, item FROM ratings
                 UNION SELECT rater, item FROM holds WHERE until > ? AND rater != ?
             ) JOIN raters ON id = rater WHERE survey = ?",
        )?;
        for claim in query.query_map((now.as_second(), rater, &survey), |row| row.try_into())? {
            let (claimant, item): (i64, ItemId) = claim?;
            if claimant == rater {
                done.insert(item);
            } else {
                *claims.entry(item).or_default() += 1;
            }
        }
        Ok(Self { rater, design: design(db, &survey)?, done, claims })
    }

    fn has_room(&self, item: ItemId) -> bool {
        self.claims.get(&item).copied().unwrap_or_default() < self.design.raters
    }
}

/// A thing's place in a rater's order.
fn lot(key: &str, thing: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    (key, thing).hash(&mut hasher);
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;
    use crate::{Plan, design::tests::offers};

    const START: Timestamp = Timestamp::UNIX_EPOCH;

    /// A survey of `stories` with three documents each, and the keys of four raters.
    fn survey(stories: usize, raters: usize) -> (Store, Vec<String>, tempfile::TempDir) {
        let folder = tempfile::tempdir().unwrap();
        let mut store = Store::open(folder.path()).unwrap();
        store.db.pragma_update(None, "synchronous", "off").unwrap();
        let stories = (0..stories).map(|story| story.to_string()).collect_vec();
        let rows = stories.iter().map(|story| ("x", &**story, &["a", "b", "c"][..])).collect_vec();
        let plan = Plan { raters, ..Plan::new(Form::Retrieval) };
        store.create("trial", &Design::new(&plan, &offers(&rows)).unwrap()).unwrap();
        store.invite("trial", &["a", "b", "c", "d"].map(String::from), false).unwrap();
        let keys = store.links("trial").unwrap().into_iter().map(|link| link.key).collect();
        (store, keys, folder)
    }

    fn finish(store: &mut Store, key: &str, now: Timestamp) -> Vec<Prompt> {
        let answer = || {
            let item = store.turn(key, now).unwrap().item?;
            store.answer(key, item.id, &[1], now).unwrap();
            Some(item)
        };
        std::iter::from_fn(answer).collect()
    }

    #[test]
    fn each_rater_has_their_own_order_and_resumes_it() {
        let (mut store, keys, folder) = survey(10, 2);
        let first = store.turn(&keys[0], START).unwrap().item;
        let mut store = Store::open(folder.path()).unwrap();
        let [one, other] = [0, 1].map(|rater| finish(&mut store, &keys[rater], START));
        assert_eq!(first.as_ref(), one.first());
        assert_ne!(one, other);
        assert_eq!(one.iter().map(|item| &item.story).dedup().count(), 10);
    }

    #[test]
    fn an_item_waits_for_its_rater_but_not_for_ever() {
        let (mut store, keys, _folder) = survey(1, 1);
        let held = store.turn(&keys[0], START).unwrap().item.unwrap();
        assert_eq!(finish(&mut store, &keys[1], START).len(), 2);
        let later = Timestamp::from_second(HOLD_SECONDS).unwrap();
        assert_eq!(finish(&mut store, &keys[1], later)[0], held);
        assert!(matches!(store.answer(&keys[0], held.id, &[0], later), Err(Error::Taken(_))));
        store.answer(&keys[1], held.id, &[0], later).unwrap();
        assert_eq!(store.ratings("trial").unwrap().iter().filter(|r| r.answers == [0]).count(), 1);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 12, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn however_raters_come_and_go_each_item_gets_its_number(
            steps in prop::collection::vec((0..4usize, 0..HOLD_SECONDS), 0..40),
        ) {
            let (mut store, keys, _folder) = survey(2, 2);
            let (mut on_screen, mut second) = ([None; 4], 0);
            for (rater, wait) in steps {
                second += wait;
                let now = Timestamp::from_second(second).unwrap();
                if let Some(item) = on_screen[rater] {
                    let outcome = store.answer(&keys[rater], item, &[1], now);
                    prop_assert!(matches!(outcome, Ok(()) | Err(Error::Taken(_))));
                }
                on_screen[rater] = store.turn(&keys[rater], now).unwrap().item.map(|item| item.id);
            }
            let end = Timestamp::from_second(second + HOLD_SECONDS).unwrap();
            keys.iter().for_each(|key| _ = finish(&mut store, key, end));
            let counts = store.ratings("trial").unwrap().iter().counts_by(|rating| rating.item);
            prop_assert_eq!(counts.into_values().collect_vec(), [2; 6]);
        }
    }
}
