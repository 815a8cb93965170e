//! Looks up what was said of a system's lines.

use std::collections::HashMap;

use crate::{Design, Item, Rate, Rating, System};

/// Every item's votes on one question.
pub struct Votes<'a> {
    design: &'a Design,
    by_item: HashMap<&'a Item, Vec<u8>>,
}

/// How many of an item's raters it takes.
#[derive(Clone, Copy)]
pub enum Quorum {
    Anyone,
    /// More than half, so a tie fails.
    Majority,
}

impl<'a> Votes<'a> {
    pub fn on(question: &str, design: &'a Design, ratings: &[Rating]) -> Self {
        let (question, mut by_item) = (design.form.position(question), HashMap::<_, Vec<_>>::new());
        for rating in ratings {
            let vote = design.form.counted(&rating.answers, question);
            by_item.entry(&design.items[&rating.item]).or_default().push(vote);
        }
        Self { design, by_item }
    }

    pub fn of_item(&self, item: &Item) -> Option<&[u8]> {
        self.by_item.get(item).map(Vec::as_slice)
    }

    /// The votes of each rated line that is among a system's `top` for its story.
    pub fn of_lines(&self, system: &System, top: usize) -> impl Iterator<Item = &[u8]> {
        system.lines.iter().enumerate().flat_map(move |(place, lines)| {
            lines.iter().take(top).filter_map(move |line| self.of_line(place, line))
        })
    }

    /// The stories for which one of the `top` lines got at least `least`. A story with no line
    /// fails, and one with a line still to be rated is left out.
    pub fn stories(&self, system: &System, top: usize, least: u8, quorum: Quorum) -> Rate {
        Rate::of(system.lines.iter().enumerate().filter_map(|(place, lines)| {
            lines.iter().take(top).try_fold(false, |any, line| {
                Some(any | quorum.is_met(self.of_line(place, line)?, least))
            })
        }))
    }

    fn of_line(&self, place: usize, line: &str) -> Option<&[u8]> {
        self.of_item(&self.design.item(place, line))
    }
}

impl Quorum {
    pub fn is_met(self, votes: &[u8], least: u8) -> bool {
        let ayes = votes.iter().filter(|&&vote| vote >= least).count();
        match self {
            Self::Anyone => ayes > 0,
            Self::Majority => 2 * ayes > votes.len(),
        }
    }
}
