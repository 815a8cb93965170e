//! Analysed text.

use std::ops::Range;

use rkyv::{Archive, Deserialize, Serialize};

use crate::{Morph, Pos, case::is_shouted};

/// A word or a punctuation mark, read in its context.
#[derive(Clone, Debug, PartialEq, Eq, Archive, Serialize, Deserialize)]
pub struct Word {
    /// Where it stands in the sentence's text, in bytes.
    pub span: Range<usize>,
    /// As written, in lower case and with straight apostrophes.
    pub form: String,
    /// The dictionary form. A name is its own lemma.
    pub lemma: String,
    /// The part of speech.
    pub tag: Pos,
    /// Gender, number, person and tense.
    pub morph: Morph,
}

/// A text and its words.
#[derive(Clone, Debug, PartialEq, Eq, Archive, Serialize, Deserialize)]
pub struct Sentence {
    /// The text as given.
    pub text: String,
    /// Its words, in order.
    pub words: Vec<Word>,
}

impl Sentence {
    /// The text that a run of words covers.
    ///
    /// # Panics
    ///
    /// If the run is empty or reaches past the last word.
    pub fn written(&self, words: Range<usize>) -> &str {
        &self.text[self.words[words.start].span.start..self.words[words.end - 1].span.end]
    }

    /// Whether it is all in CAPITALS.
    pub fn is_shouted(&self) -> bool {
        is_shouted(&self.text)
    }

    /// What stands between a word and the one before it: a space, a hyphen or nothing.
    pub fn gap_before(&self, word: usize) -> &str {
        let start = word.checked_sub(1).map_or(0, |previous| self.words[previous].span.end);
        &self.text[start..self.words[word].span.start]
    }

    /// Whether a word is part of a larger written one, like either half of "don't" or "dá-lhe".
    pub fn is_bound(&self, word: usize) -> bool {
        let joined = |right: usize| {
            let pair = self.words.get(right.wrapping_sub(1)).zip(self.words.get(right));
            pair.is_some_and(|(left, right)| left.tag != Pos::Punct && right.tag != Pos::Punct)
                && !self.gap_before(right).contains(' ')
        };
        joined(word) || joined(word + 1)
    }
}

impl ArchivedSentence {
    /// An owned copy.
    pub fn to_sentence(&self) -> Sentence {
        rkyv::rancor::ResultExt::always_ok(rkyv::deserialize::<_, rkyv::rancor::Panic>(self))
    }
}
