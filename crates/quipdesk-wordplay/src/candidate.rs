//! A line before it is written out.

use std::rc::Rc;

use quipdesk_lang::{Likeness, Replacement};

use crate::{Bank, Method, keyword::Keyword};

/// An entry of the bank and the swaps to make in it.
#[derive(Clone, Debug)]
pub(crate) struct Candidate {
    pub entry: usize,
    pub method: Method,
    pub swaps: Vec<Swap>,
}

#[derive(Clone, Debug)]
pub(crate) struct Swap {
    pub replacement: Replacement,
    pub keyword: Rc<Keyword>,
    /// How the new word sounds beside the old, if that is why it was chosen.
    pub likeness: Option<Likeness>,
}

impl Candidate {
    pub fn unchanged(entry: usize, method: Method) -> Self {
        Self { entry, method, swaps: Vec::new() }
    }

    /// The line, with its swaps made and its grammar repaired.
    pub fn line(&self, bank: &Bank) -> String {
        if self.swaps.is_empty() {
            return bank.text(self.entry).to_owned();
        }
        let replacements: Vec<_> = self.swaps.iter().map(|swap| swap.replacement.clone()).collect();
        bank.lang.language().rewrite(&bank.entry(self.entry).sentence.to_sentence(), &replacements)
    }
}

/// The `count` best-scored items, best first. Ties keep their order.
pub(crate) fn best<T>(count: usize, scored: impl IntoIterator<Item = (T, f32)>) -> Vec<(T, f32)> {
    let mut scored: Vec<(usize, (T, f32))> = scored.into_iter().enumerate().collect();
    let order =
        |a: &(usize, (T, f32)), b: &(usize, (T, f32))| b.1.1.total_cmp(&a.1.1).then(a.0.cmp(&b.0));
    if count < scored.len() {
        scored.select_nth_unstable_by(count, order);
        scored.truncate(count);
    }
    scored.sort_unstable_by(order);
    scored.into_iter().map(|(_, item)| item).collect()
}
