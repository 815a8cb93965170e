//! Full-form morphology: from a form to its readings, and from a lemma to its forms.

use rkyv::{Archive, Serialize};

use crate::{Morph, Pos};

/// The most letters of an ending that an unlisted word is judged by.
pub(crate) const LONGEST_ENDING: usize = 4;

/// One analysis of a word form.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reading {
    /// The dictionary form.
    pub lemma: String,
    /// The part of speech.
    pub tag: Pos,
    /// Gender, number, person and tense.
    pub morph: Morph,
}

/// A map from words to numbers, stored as a finite-state transducer.
#[derive(Archive, Serialize)]
pub(crate) struct WordMap(pub Vec<u8>);

impl ArchivedWordMap {
    pub fn get(&self, word: &str) -> Option<u64> {
        fst::Map::new(self.0.as_slice()).ok()?.get(word)
    }
}

/// Turns a form into its lemma or a lemma into a form.
#[derive(Archive, Serialize, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Edit {
    /// Bytes to drop from the end.
    pub strip: u8,
    pub append: String,
    pub tag: Pos,
    pub morph: Morph,
}

impl ArchivedEdit {
    pub fn apply(&self, word: &str) -> String {
        [&word[..word.len() - usize::from(self.strip)], &self.append].concat()
    }
}

/// Words that take the same edits share a paradigm, which keeps 400,000 forms under a megabyte.
#[derive(Archive, Serialize)]
pub(crate) struct Paradigms {
    pub words: WordMap,
    /// The usual paradigm of each ending, for words that are not listed.
    pub endings: WordMap,
    pub edits: Vec<Vec<Edit>>,
}

impl ArchivedParadigms {
    /// The edits that the lexicon lists for a word, likeliest first.
    pub fn listed(&self, word: &str) -> &[ArchivedEdit] {
        self.words.get(word).map_or(&[], |paradigm| &self.edits[paradigm as usize])
    }

    /// The edits of listed words that end like this one, closest ending first.
    pub fn guessed<'a>(&'a self, word: &'a str) -> impl Iterator<Item = &'a ArchivedEdit> {
        endings(word)
            .filter_map(|ending| self.endings.get(ending))
            .flat_map(|paradigm| self.edits[paradigm as usize].iter())
    }
}

/// A word's endings, longest first, that leave it a stem.
pub(crate) fn endings(word: &str) -> impl Iterator<Item = &str> {
    let shortest_stem = word.chars().count().saturating_sub(LONGEST_ENDING).max(1);
    word.char_indices().skip(shortest_stem).map(|(start, _)| &word[start..])
}
