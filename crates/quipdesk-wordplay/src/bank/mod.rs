//! Expressions, analysed and indexed so that a story can be matched against all of them at once.

mod build;

use std::{hash::Hasher, sync::LazyLock};

use quipdesk_core::Assignment;
use quipdesk_lang::{
    Lang, Region, Sentence, Sound,
    pack::{Format, Pack},
    plain_words,
};
use rkyv::{Archive, Deserialize, Serialize};

use crate::{Expression, Situation, paper::TermIndex};

/// A searchable list of expressions in one language.
pub struct Bank {
    pub(crate) lang: Lang,
    pub(crate) contents: Pack<Contents>,
}

#[derive(Archive, Serialize)]
pub(crate) struct Contents {
    pub entries: Vec<Entry>,
    /// Every lemma that any entry's bags hold.
    pub terms: Vec<Term>,
    /// Every word form that a pun could replace, in alphabetical order.
    pub slots: Vec<Slot>,
    /// Each entry's [`key`] and index, in key order.
    pub keys: Vec<(u64, u32)>,
    pub index: TermIndex,
}

impl Format for Contents {
    const MAGIC: &[u8; 12] = b"quipdesk-bnk";
    const VERSION: u32 = 1;
}

#[derive(Archive, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub sentence: Sentence,
    pub key: u64,
    pub is_title: bool,
    pub fame: u8,
    pub region: Option<Region>,
    pub tone: i8,
    pub situations: Vec<Situation>,
    pub meaning: String,
    /// Its own content words.
    pub literal: Bag,
    pub subjects: Bag,
    pub cues: Bag,
    /// The content words of its meaning.
    pub gloss: Bag,
}

/// A set of terms. Its cosine with a story is the sum of theirs, times `scale`.
#[derive(Clone, Archive, Serialize, Deserialize)]
pub(crate) struct Bag {
    pub terms: Vec<u32>,
    pub scale: f32,
}

#[derive(Archive, Serialize, Deserialize)]
pub(crate) struct Term {
    pub lemma: String,
    pub row: Option<u32>,
    /// From 0 for the commonest words to 1 for rare ones, whose sharing tells more.
    pub rarity: f32,
}

#[derive(Archive, Serialize)]
pub(crate) struct Slot {
    pub form: String,
    pub sound: Sound,
    /// Where it stands: an entry, and a word of that entry.
    pub places: Vec<(u32, u8)>,
}

/// Identifies an expression whatever its capitals and punctuation.
pub fn key(text: &str) -> u64 {
    let mut hasher = fnv::FnvHasher::default();
    plain_words(text).for_each(|word| hasher.write(word.as_bytes()));
    hasher.finish()
}

impl Bank {
    /// The bank that ships with quipdesk.
    pub fn built_in(lang: Lang) -> &'static Self {
        fn embedded(lang: Lang, bytes: &'static [u8]) -> Bank {
            Bank { lang, contents: Pack::embedded(bytes) }
        }
        static EN: LazyLock<Bank> =
            LazyLock::new(|| embedded(Lang::En, quipdesk_pack_wordplay_en::BANK));
        static PT: LazyLock<Bank> =
            LazyLock::new(|| embedded(Lang::Pt, quipdesk_pack_wordplay_pt::BANK));
        match lang {
            Lang::En => &EN,
            Lang::Pt => &PT,
        }
    }

    /// A bank of exactly these expressions, in this order.
    pub fn new<'a>(lang: Lang, expressions: impl IntoIterator<Item = &'a Expression>) -> Self {
        build::Builder::new(lang).add(expressions).finish()
    }

    /// This bank followed by those of the expressions that it lacks.
    pub fn extended<'a>(&self, expressions: impl IntoIterator<Item = &'a Expression>) -> Self {
        let new =
            expressions.into_iter().filter(|expression| self.find(&expression.text).is_none());
        build::Builder::resume(self).add(new).finish()
    }

    /// The number of expressions.
    pub fn len(&self) -> usize {
        self.contents.entries.len()
    }

    /// Whether there are no expressions.
    pub fn is_empty(&self) -> bool {
        self.contents.entries.is_empty()
    }

    /// The index of an expression, whatever its capitals and punctuation.
    pub fn find(&self, text: &str) -> Option<usize> {
        let place =
            self.contents.keys.binary_search_by_key(&key(text), |pair| pair.0.to_native()).ok()?;
        Some(self.contents.keys[place].1.to_native() as usize)
    }

    /// The text of the expression at an index.
    pub fn text(&self, entry: usize) -> &str {
        &self.entry(entry).sentence.text
    }

    /// The bank in the form that a pack embeds.
    pub fn as_bytes(&self) -> &[u8] {
        self.contents.as_bytes()
    }

    pub(crate) fn entry(&self, entry: usize) -> &ArchivedEntry {
        &self.contents.entries[entry]
    }

    pub(crate) fn slot(&self, form: &str) -> Option<&ArchivedSlot> {
        let slots = &self.contents.slots;
        slots.binary_search_by(|slot| slot.form.as_str().cmp(form)).ok().map(|place| &slots[place])
    }
}

impl ArchivedEntry {
    /// Whether the readers know it, it has not been used, and it is near enough to fitting the page
    /// that a shorter word might do it.
    pub fn suits(&self, assignment: &Assignment) -> bool {
        let (brief, text) = (assignment.brief, self.sentence.text.as_str());
        self.region
            .as_ref()
            .zip(assignment.locale.region)
            .is_none_or(|(known_in, readers)| *known_in == readers)
            && brief.max_chars.is_none_or(|most| text.chars().count() <= most.saturating_add(2))
            && !brief.used_sources.contains(text)
    }
}

impl ArchivedBag {
    pub fn terms(&self) -> impl Iterator<Item = usize> {
        self.terms.iter().map(|term| term.to_native() as usize)
    }
}

impl ArchivedTerm {
    pub fn row(&self) -> Option<u32> {
        self.row.as_ref().map(|row| row.to_native())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_built_in_banks_are_large_and_explain_their_sayings() {
        for (lang, least) in [(Lang::En, 4000), (Lang::Pt, 2500)] {
            let entries = &Bank::built_in(lang).contents.entries;
            assert!(entries.len() >= least);
            assert!(entries.iter().all(|entry| entry.is_title || !entry.meaning.is_empty()));
        }
    }

    #[test]
    fn extending_adds_only_what_is_new() {
        let expressions = ["Time is money", "TIME IS MONEY!", "Mind the gap"]
            .map(|text| Expression::new(text).unwrap());
        let bank = Bank::new(Lang::En, &expressions[..1]).extended(&expressions[1..]);
        assert_eq!((bank.len(), bank.find("mind the gap."), bank.find("Mind")), (2, Some(1), None));
    }
}
