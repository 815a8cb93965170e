//! Builds a language pack from plain tables.

mod paradigms;
mod perceptron;

use std::collections::BTreeMap;

pub use perceptron::TaggedSentence;

use crate::{
    Morph, Pos, Reading, Sound, VectorTable, language::Tables, lexicon::WordMap, pack::Pack,
};

/// What a language pack is made from.
#[derive(Default)]
pub struct Sources {
    /// Lower-case forms and their readings, likeliest first.
    pub lexicon: Vec<(String, Reading)>,
    /// Zipf frequencies.
    pub frequencies: Vec<(String, f32)>,
    /// The frequencies of languages that could be mistaken for this one, by name.
    pub lookalikes: BTreeMap<String, Vec<(String, f32)>>,
    /// Pronunciations in phonetic symbols, for a language whose spelling does not give them.
    pub sounds: Vec<(String, String)>,
    /// European and American spellings of the same word.
    pub spellings: Vec<(String, String)>,
    /// Word vectors, commonest first. A capitalised word is a name.
    pub vectors: VectorTable,
    /// Sentences to train the tagger on.
    pub treebank: Vec<TaggedSentence>,
}

/// The bytes of a language pack.
pub fn pack(sources: Sources) -> Vec<u8> {
    let Sources { mut lexicon, frequencies, lookalikes, sounds, spellings, vectors, treebank } =
        sources;
    for name in vectors.words().iter().filter(|word| word.starts_with(char::is_uppercase)) {
        let form = name.to_lowercase();
        lexicon.push((
            form.clone(),
            Reading { lemma: form, tag: Pos::Propn, morph: Morph::default() },
        ));
    }
    let mut phones = Vec::new();
    let sounds = word_map(sounds.iter().map(|(word, symbols)| {
        let (start, sound) = (phones.len(), Sound::parse(symbols));
        phones.extend(sound.phones());
        (word.as_str(), (start * 256 + sound.phones().len()) as u64)
    }));
    let mut tables = Tables {
        analyses: paradigms::analyses(&lexicon),
        inflections: paradigms::inflections(&lexicon),
        frequencies: frequency_map(&frequencies),
        lookalikes: lookalikes
            .into_iter()
            .map(|(name, words)| (name, frequency_map(&words)))
            .collect(),
        sounds,
        phones,
        spellings: [
            spellings.iter().cloned().collect(),
            spellings.into_iter().map(|(a, b)| (b, a)).collect(),
        ],
        vectors,
        tagger: Vec::new(),
    };
    tables.tagger = perceptron::train(&treebank, &Pack::new(&tables));
    Pack::new(&tables).as_bytes().to_vec()
}

fn frequency_map(words: &[(String, f32)]) -> WordMap {
    word_map(words.iter().map(|(word, zipf)| (word.as_str(), (zipf * 10.0).round() as u64)))
}

fn word_map<'a>(entries: impl Iterator<Item = (&'a str, u64)>) -> WordMap {
    let sorted: BTreeMap<&str, u64> = entries.collect();
    WordMap(fst::Map::from_iter(sorted).expect("the keys are sorted").into_fst().into_inner())
}
