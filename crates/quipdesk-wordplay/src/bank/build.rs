//! Analyses expressions and indexes them.

use std::collections::{BTreeMap, HashMap};

use quipdesk_lang::{Lang, Pos, Sentence, pack::Pack, plain_words};
use rkyv::rancor::{Panic, ResultExt};

use super::{Bag, Bank, Contents, Entry, Slot, Term, key};
use crate::{Expression, paper::TermIndex};

pub(super) struct Builder {
    lang: Lang,
    entries: Vec<Entry>,
    terms: Vec<Term>,
    term_numbers: HashMap<String, u32>,
}

impl Builder {
    pub fn new(lang: Lang) -> Self {
        Self { lang, entries: Vec::new(), terms: Vec::new(), term_numbers: HashMap::new() }
    }

    /// Carries on from a finished bank, without analysing its entries again.
    pub fn resume(bank: &Bank) -> Self {
        let terms: Vec<Term> = rkyv::deserialize::<_, Panic>(&bank.contents.terms).always_ok();
        Self {
            lang: bank.lang,
            entries: rkyv::deserialize::<_, Panic>(&bank.contents.entries).always_ok(),
            term_numbers: terms.iter().map(|term| term.lemma.clone()).zip(0..).collect(),
            terms,
        }
    }

    pub fn add<'a>(mut self, expressions: impl IntoIterator<Item = &'a Expression>) -> Self {
        for expression in expressions {
            let entry = self.entry(expression);
            self.entries.push(entry);
        }
        self
    }

    fn entry(&mut self, expression: &Expression) -> Entry {
        let language = self.lang.language();
        let sentence = language.analyse(&expression.text);
        let literal = self.bag(content_lemmas(&sentence));
        let gloss = self.bag(content_lemmas(&language.analyse(&expression.meaning)));
        // A bare list has only its words to go by.
        let is_bare = expression.subjects.is_empty() && expression.cues.is_empty();
        Entry {
            key: key(&expression.text),
            is_title: expression.is_title,
            fame: expression.fame,
            region: expression.region,
            tone: expression.tone,
            situations: expression.situations.clone(),
            meaning: expression.meaning.clone(),
            subjects: if is_bare {
                literal.clone()
            } else {
                self.bag(plain_words(&expression.subjects))
            },
            cues: if is_bare { gloss.clone() } else { self.bag(plain_words(&expression.cues)) },
            sentence,
            literal,
            gloss,
        }
    }

    fn bag(&mut self, lemmas: impl Iterator<Item = String>) -> Bag {
        let mut terms: Vec<u32> = lemmas.map(|lemma| self.term(lemma)).collect();
        terms.sort_unstable();
        terms.dedup();
        let rows = terms.iter().filter_map(|&term| self.terms[term as usize].row);
        let sum = self.lang.language().vectors().sum(rows.map(|row| (row, 1.0)));
        Bag { terms, scale: 1.0 / sum.iter().map(|x| x * x).sum::<f32>().sqrt().max(1.0) }
    }

    fn term(&mut self, lemma: String) -> u32 {
        let language = self.lang.language();
        *self.term_numbers.entry(lemma).or_insert_with_key(|lemma| {
            let rarity = ((6.5 - language.zipf(lemma)) / 3.0).clamp(0.0, 1.0);
            self.terms.push(Term {
                lemma: lemma.clone(),
                row: language.row(language.vectors(), lemma),
                rarity,
            });
            self.terms.len() as u32 - 1
        })
    }

    pub fn finish(self) -> Bank {
        let Self { lang, entries, terms, .. } = self;
        let mut places: BTreeMap<&str, Vec<(u32, u8)>> = BTreeMap::new();
        for (entry, Entry { sentence, .. }) in (0..).zip(&entries) {
            for (at, word) in (0..=u8::MAX).zip(&sentence.words) {
                if word.form.chars().all(char::is_alphabetic)
                    && !matches!(word.tag, Pos::Aux | Pos::Det)
                {
                    places.entry(&word.form).or_default().push((entry, at));
                }
            }
        }
        let slot = |(form, places): (&str, _)| Slot {
            form: form.to_owned(),
            sound: lang.language().sound(form),
            places,
        };
        let slots = places.into_iter().map(slot).collect();
        let mut keys: Vec<(u64, u32)> = entries.iter().map(|entry| entry.key).zip(0..).collect();
        keys.sort_unstable();
        let index = TermIndex::new(entries.iter().map(|entry| entry.sentence.text.as_str()));
        Bank { lang, contents: Pack::new(&Contents { entries, terms, slots, keys, index }) }
    }
}

fn content_lemmas(sentence: &Sentence) -> impl Iterator<Item = String> {
    sentence.words.iter().filter(|word| word.tag.is_content()).map(|word| word.lemma.clone())
}
