//! The words that the metrics count.

use std::collections::HashSet;

use quipdesk_lang::{Lang, plain_words};
use rust_stemmers::{Algorithm, Stemmer};
use unicode_segmentation::UnicodeSegmentation;

use super::overlap::Words;

/// A language's stop words and Snowball stemmer. Published figures depend on these, so they are
/// the usual ones and not quipdesk's own.
pub struct Vocabulary {
    stop_words: HashSet<&'static str>,
    stemmer: Stemmer,
}

impl Vocabulary {
    pub fn of(lang: Lang) -> Self {
        let (list, algorithm) = match lang {
            Lang::En => (include_str!("../../data/stop-words-en.txt"), Algorithm::English),
            Lang::Pt => (include_str!("../../data/stop-words-pt.txt"), Algorithm::Portuguese),
        };
        let lines = list.lines().filter(|line| !line.starts_with('#'));
        Self {
            stop_words: lines.flat_map(str::split_whitespace).collect(),
            stemmer: Stemmer::create(algorithm),
        }
    }

    pub fn is_stop_word(&self, word: &str) -> bool {
        self.stop_words.contains(word)
    }

    pub fn stems(&self, text: &str) -> Words {
        let content = plain_words(text).filter(|word| !self.is_stop_word(word));
        content.map(|word| self.stemmer.stem(&word).into_owned()).collect()
    }
}

/// A line's words as a reader would count them: "nation's" is one.
pub fn words(line: &str) -> Vec<String> {
    line.unicode_words().map(|word| word.to_lowercase().replace('’', "'")).collect()
}
