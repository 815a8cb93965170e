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
const PACKED_BYTES: usize = size_of::<u64>();

static STOP_WORDS: LazyLock<FxHashSet<u64>> = LazyLock::new(|| {
    include_str!("../data/stop-words.txt").split_whitespace().map(packed).collect()
});

/// Reads the terms of a text one by one, without allocating.
pub(crate) struct Terms<'a> {
    rest: &'a str,
    stop_words: &'static FxHashSet<u64>,
}

impl<'a> Terms<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text, stop_words: &STOP_WORDS }
    }

    /// Puts the next term in `term`. False at the end of the text.
    pub fn next_into(&mut self, term: &mut String) -> bool {
        while let Some(word) = self.next_word() {
            if word.len() <= PACKED_BYTES && self.stop_words.contains(&packed(word)) {
                continue;
            }
            fold_opening(word, term);
            if term.ends_with('s') && (SHORTEST_PLURAL..=LETTERS).contains(&word.chars().count()) {
                term.pop();
            }
            return true;
        }
        false
    }

    fn next_word(&mut self) -> Option<&'a str> {
        let rest = &self.rest[run_length::<false>(self.rest)..];
        let word;
        (word, self.rest) = rest.split_at(run_length::<true>(rest));
        Some(word).filter(|word| !word.is_empty())
    }
}

/// How many bytes at the start of a text are letters and digits, or are not.
fn run_length<const OF_LETTERS: bool>(text: &str) -> usize {
    let is_in_run = |byte: &u8| byte.is_ascii() && byte.is_ascii_alphanumeric() == OF_LETTERS;
    // Decoding is a large part of indexing, so it starts only at the first byte that needs it.
    let ascii = text.bytes().take_while(is_in_run).count();
    if text.as_bytes().get(ascii).is_none_or(u8::is_ascii) {
        return ascii;
    }
    let rest = &text[ascii..];
    ascii + rest.find(|c: char| c.is_alphanumeric() != OF_LETTERS).unwrap_or(rest.len())
}

impl Iterator for Terms<'_> {
    type Item = String;

    fn next(&mut self) -> Option<String> {
        let mut term = String::new();
        self.next_into(&mut term).then_some(term)
    }
}

/// A short word as one number, which is quick to look up. The bit that is set undoes Latin capitals.
fn packed(word: &str) -> u64 {
    word.bytes().fold(0, |packed, byte| packed << 8 | u64::from(byte | 0x20))
}

/// The letters that a term keeps, in lower case and with no accents.
fn fold_opening(word: &str, folded: &mut String) {
    folded.clear();
    if word.is_ascii() {
        folded.push_str(&word[..word.len().min(LETTERS)]);
        return folded.make_ascii_lowercase();
    }
    for letter in word.chars().take(LETTERS).flat_map(char::to_lowercase) {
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
            ("NÃO às eleições de São Paulo", "eleicoe sao paulo"),
            ("US gas, 2024", "us gas 2024"),
            ("Ελλάδα \"OR\" title:(東京)", "ελλαδα title 東京"),
        ];
        for (text, terms) in cases {
            assert_eq!(Terms::new(text).collect::<Vec<_>>().join(" "), terms);
        }
    }
}
