//! The form in which words are indexed and compared, the same for every language.
//!
//! A term is the first seven letters of a word, in lower case, with no accents or plural `s`.
//! Cutting words short joins most of what a stemmer would, and lets one index hold English and
//! Portuguese without telling them apart.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;
use unicode_normalization::char::decompose_canonical;

const LETTERS: usize = 7;
const SHORTEST_PLURAL: usize = 4;

static STOP_WORDS: LazyLock<FxHashSet<&str>> =
    LazyLock::new(|| include_str!("../data/stop-words.txt").split_whitespace().collect());

/// Reads the terms of a text one by one, without allocating.
pub(crate) struct Terms<'a> {
    rest: &'a str,
    stop_words: &'static FxHashSet<&'static str>,
}

impl<'a> Terms<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text, stop_words: &STOP_WORDS }
    }

    /// Puts the next term in `term`. False at the end of the text.
    pub fn next_into(&mut self, term: &mut String) -> bool {
        while let Some(start) = self.rest.find(char::is_alphanumeric) {
            let rest = &self.rest[start..];
            let word;
            (word, self.rest) =
                rest.split_at(rest.find(|c: char| !c.is_alphanumeric()).unwrap_or(rest.len()));
            fold_opening(word, term);
            if !self.stop_words.contains(term.as_str()) {
                if term.len() > LETTERS {
                    term.truncate(
                        term.char_indices().nth(LETTERS).map_or(term.len(), |(at, _)| at),
                    );
                } else if term.len() >= SHORTEST_PLURAL && term.ends_with('s') {
                    term.pop();
                }
                return true;
            }
        }
        false
    }
}

impl Iterator for Terms<'_> {
    type Item = String;

    fn next(&mut self) -> Option<String> {
        let mut term = String::new();
        self.next_into(&mut term).then_some(term)
    }
}

/// Folds one letter more than a term keeps, which shows whether the word ends there.
fn fold_opening(word: &str, folded: &mut String) {
    folded.clear();
    if word.is_ascii() {
        folded.push_str(&word[..word.len().min(LETTERS + 1)]);
        return folded.make_ascii_lowercase();
    }
    for letter in word.chars().take(LETTERS + 1).flat_map(char::to_lowercase) {
        let mut base = None;
        decompose_canonical(letter, |part| _ = base.get_or_insert(part));
        folded.extend(base);
    }
}

pub(crate) type TermSet = FxHashSet<String>;

pub(crate) fn term_set(text: &str) -> TermSet {
    Terms::new(text).collect()
}

/// The share of their terms that two sets have in common. Two empty sets are alike.
pub(crate) fn jaccard(a: &TermSet, b: &TermSet) -> f32 {
    let shared = a.intersection(b).count();
    match a.len() + b.len() - shared {
        0 => 1.0,
        all => shared as f32 / all as f32,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inflections_and_spellings_meet() {
        let cases = [
            ("The Immigrants' fees", "immigra fee"),
            ("immigration FEE", "immigra fee"),
            ("As eleições de São Paulo", "eleicoe sao paulo"),
            ("US gas, 2024", "us gas 2024"),
            ("Ελλάδα \"OR\" title:(東京)", "ελλαδα title 東京"),
        ];
        for (text, terms) in cases {
            assert_eq!(Terms::new(text).collect::<Vec<_>>().join(" "), terms);
        }
    }
}
