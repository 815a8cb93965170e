//! Turns systems' offers into the items of a blind survey.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use itertools::Itertools;
use quipdesk_lang::plain_words;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus, seq::SliceRandom};
use serde::{Deserialize, Serialize};

use crate::{Against, Error, Form, Offer};

pub(crate) const MOST_ITEMS: usize = 100_000;
/// Each has a place for every story, so a column of ids taken for systems would fill the memory.
pub(crate) const MOST_SYSTEMS: usize = 100;

/// An item's number in its survey, counted from 1. It says nothing of where the item came from.
pub type ItemId = u32;

/// The choices that a survey is made with.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    /// What is asked.
    pub form: Form,
    /// How many raters each item should get.
    pub raters: usize,
    /// How many of a system's lines for a story are rated. A pairwise survey takes the first.
    pub top: usize,
    /// Whether stories are matched across systems by their ids, and not by their words.
    pub by_id: bool,
    /// Fixes the order of the items.
    pub seed: u64,
}

/// A survey before anyone has answered. Raters see only its stories and items.
#[derive(Debug, PartialEq, Deserialize, Serialize)]
pub struct Design {
    /// What is asked.
    pub form: Form,
    /// How many raters each item should get.
    pub raters: usize,
    /// The stories, if the form shows any.
    pub stories: Vec<String>,
    /// What is rated, grouped by story.
    pub items: BTreeMap<ItemId, Item>,
    /// The key: who wrote what.
    pub systems: Vec<System>,
}

/// What a rater is shown at one time.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, Serialize)]
pub struct Item {
    /// The place of its story.
    pub story: Option<usize>,
    /// The line or document.
    pub line: String,
    /// In a pairwise survey, the second line.
    pub rival: Option<String>,
}

/// One of the things compared.
#[derive(Debug, PartialEq, Deserialize, Serialize)]
pub struct System {
    /// Its name.
    pub name: String,
    /// Its lines as they are shown, best first: for each story, or else for each of its offers.
    pub lines: Vec<Vec<String>>,
}

impl Plan {
    /// As in the study that the form comes from.
    pub fn new(form: Form) -> Self {
        Self { form, raters: form.usual_raters(), top: form.usual_top(), by_id: false, seed: 0 }
    }
}

impl Design {
    /// A story that some system has no offer for is one for which it wrote nothing.
    pub fn new(plan: &Plan, offers: &[Offer]) -> Result<Self, Error> {
        let Plan { form, raters, .. } = *plan;
        let names = offers.iter().map(|offer| &offer.system).unique().collect_vec();
        if names.len() > MOST_SYSTEMS {
            return Err(Error::TooManySystems);
        }
        let (stories, places) = match form.against() {
            Against::Nothing => Default::default(),
            _ => match_stories(offers, plan.by_id)?,
        };
        let system = |name: &String| {
            let mut lines = vec![Vec::new(); stories.len()];
            for (at, offer) in offers.iter().enumerate().filter(|(_, o)| o.system == *name) {
                let shown = offer.lines.iter().map(|line| disguised(line, form));
                let shown = shown.filter(|line| !line.is_empty());
                match places.get(at) {
                    Some(&story) => lines[story].extend(shown),
                    None => lines.push(shown.collect()),
                }
            }
            let top = if form == Form::Pairwise { 1 } else { plan.top };
            lines.iter_mut().for_each(|lines| lines.truncate(top));
            System { name: name.clone(), lines }
        };
        let systems = names.into_iter().map(system).collect();
        let mut design = Self { form, raters, stories, items: BTreeMap::new(), systems };
        design.items = (1..).zip(shuffled(design.distinct_items()?, plan.seed)).collect();
        Ok(design)
    }

    /// The text of an item's story.
    pub fn story(&self, item: &Item) -> Option<&str> {
        item.story.map(|story| self.stories[story].as_str())
    }

    /// The item that shows a line, given its place in [`System::lines`].
    pub(crate) fn item(&self, place: usize, line: &str) -> Item {
        let story = (self.form.against() != Against::Nothing).then_some(place);
        Item { story, line: line.into(), rival: None }
    }

    /// In an order that owes nothing to the order of the systems.
    fn distinct_items(&self) -> Result<BTreeSet<Item>, Error> {
        let places = self.systems.iter().flat_map(|system| system.lines.iter().enumerate());
        let singles: BTreeSet<_> = places
            .flat_map(|(place, lines)| lines.iter().map(move |line| self.item(place, line)))
            .collect();
        let items = if self.form == Form::Pairwise {
            let singles = Vec::from_iter(singles);
            let pairs = singles.chunk_by(same_story).flat_map(|of| of.iter().tuple_combinations());
            let pair = |(a, b): (&Item, &Item)| Item { rival: Some(b.line.clone()), ..a.clone() };
            pairs.take(MOST_ITEMS + 1).map(pair).collect()
        } else {
            singles
        };
        match items.len() {
            0 => Err(Error::NothingToRate),
            1..=MOST_ITEMS => Ok(items),
            _ => Err(Error::TooManyItems),
        }
    }
}

/// The distinct stories, and each offer's place among them.
fn match_stories(offers: &[Offer], by_id: bool) -> Result<(Vec<String>, Vec<usize>), Error> {
    let (mut stories, mut known) = (Vec::<String>::new(), HashMap::new());
    let place = |Offer { system, id, story, .. }: &Offer| {
        let no_id = || Error::NoStoryId { system: system.clone(), story: story.clone() };
        let key = if by_id { id.clone().ok_or_else(no_id)? } else { wording(story) };
        let place = *known.entry(key).or_insert(stories.len());
        match stories.get_mut(place) {
            // One system may give the whole of a story, and another only its headline.
            Some(told) if by_id && told.len() < story.len() => told.clone_from(story),
            Some(_) => {}
            None => stories.push(story.clone()),
        }
        Ok(place)
    };
    let places = offers.iter().map(place).collect::<Result<_, Error>>()?;
    Ok((stories, places))
}

/// A text without its capitals and punctuation, which programs and spreadsheets alter.
pub(crate) fn wording(text: &str) -> String {
    plain_words(text).join(" ")
}

/// So that formatting gives nothing away.
fn disguised(line: &str, form: Form) -> String {
    if form == Form::Retrieval {
        return line.into();
    }
    let line = line.split_whitespace().join(" ").to_lowercase();
    let line = line.replace(['‘', '’'], "'").replace(['“', '”'], "\"");
    line.strip_suffix('.').filter(|rest| !rest.ends_with('.')).unwrap_or(&line).trim_end().into()
}

fn same_story(a: &Item, b: &Item) -> bool {
    a.story == b.story
}

/// Keeps each story's items together, and gives the lines of a pair their sides.
fn shuffled(items: BTreeSet<Item>, seed: u64) -> Vec<Item> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut items = Vec::from_iter(items);
    items.chunk_by_mut(same_story).for_each(|of_story| of_story.shuffle(&mut rng));
    for Item { line, rival, .. } in &mut items {
        if let Some(rival) = rival.as_mut().filter(|_| rng.random_bool(0.5)) {
            std::mem::swap(line, rival);
        }
    }
    items
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;

    /// Each row is a system, a story and its lines.
    pub fn offers(rows: &[(&str, &str, &[&str])]) -> Vec<Offer> {
        let offer = |&(system, story, lines): &(&str, &str, &[&str])| Offer {
            system: system.into(),
            id: None,
            story: story.into(),
            lines: lines.iter().map(|&line| line.into()).collect(),
        };
        rows.iter().map(offer).collect()
    }

    pub fn design(form: Form, rows: &[(&str, &str, &[&str])]) -> Design {
        Design::new(&Plan::new(form), &offers(rows)).unwrap()
    }

    #[test]
    fn lines_that_differ_only_in_format_are_one_item() {
        let design = design(
            Form::Judging,
            &[
                ("a", "Pão sobe", &["It’s  PÃO.", "Wait..."]),
                ("b", "pão sobe!", &["it's pão"]),
                ("b", "Rain", &["It's pão"]),
            ],
        );
        let items = design.items.values().map(|item| (design.story(item).unwrap(), &*item.line));
        let expected = [("Pão sobe", "it's pão"), ("Pão sobe", "wait..."), ("Rain", "it's pão")];
        assert_eq!(items.sorted().collect_vec(), expected);
        assert_eq!(design.systems[0].lines, [vec!["it's pão", "wait..."], vec![]]);
    }

    #[test]
    fn the_items_do_not_depend_on_who_wrote_them() {
        let (ours, theirs): (&[&str], &[&str]) = (&["a", "b", "c"], &["d", "e", "f"]);
        let one = design(Form::Judging, &[("x", "Fees", ours), ("y", "Fees", theirs)]);
        let other = design(Form::Judging, &[("x", "Fees", theirs), ("y", "Fees", ours)]);
        assert_eq!(one.items, other.items);
        assert!(!one.items.values().is_sorted());
    }

    #[test]
    fn either_system_may_come_first_in_a_pair() {
        let stories = (0..400).map(|story| story.to_string()).collect_vec();
        let rows = stories.iter().flat_map(|s| [("x", &**s, &["a"][..]), ("y", s, &["b"])]);
        let design = design(Form::Pairwise, &rows.collect_vec());
        let leads = design.items.values().filter(|item| item.line == "a").count();
        assert!(design.items.len() == 400 && (160..=240).contains(&leads), "{leads}");
    }

    #[test]
    fn a_system_for_every_row_is_refused() {
        let names = (0..=MOST_SYSTEMS).map(|name| name.to_string()).collect_vec();
        let rows = names.iter().map(|name| (&**name, &**name, &["a"][..])).collect_vec();
        let design = |rows| Design::new(&Plan::new(Form::Judging), &offers(rows));
        assert!(matches!(design(&rows[..]), Err(Error::TooManySystems)));
        assert!(design(&rows[1..]).is_ok());
    }

    #[test]
    fn matching_by_id_shows_the_fullest_story_and_needs_every_id() {
        let plan = Plan { by_id: true, ..Plan::new(Form::Judging) };
        let mut offers = offers(&[("x", "Fees", &["a"]), ("y", "Fees rise. A lot.", &["b"])]);
        assert!(matches!(Design::new(&plan, &offers), Err(Error::NoStoryId { .. })));
        offers.iter_mut().for_each(|offer| offer.id = Some("7".into()));
        assert_eq!(Design::new(&plan, &offers).unwrap().stories, ["Fees rise. A lot."]);
    }
}
