//! Tells which language a text is in, from how common its words are in each.
//!
//! Headlines are short and full of names. Letter n-grams take those for foreign words, whereas
//! word frequencies find them equally common everywhere.

use crate::{Lang, lexicon::ArchivedWordMap};

/// The frequencies, in tenths of Zipf, that stand for "unlisted" in our own long tables and in the
/// lookalikes' short ones.
const UNLISTED: u64 = 15;
const UNLISTED_LOOKALIKE: u64 = 25;
/// Above this a word is no more telling, so that the "de" of a name cannot decide alone.
const COMMONEST: u64 = 62;
/// How far another language must lead before a text is refused.
const MARGIN: u64 = 15;
const WORDS_READ: usize = 60;

/// Why a text cannot be read.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum DetectError {
    /// It is in a language that can be named but not written in.
    #[error("only English and Portuguese are supported, and this reads as {0}")]
    Unsupported(String),
    /// Too few of its words are known.
    #[error("this does not read as English or Portuguese")]
    Unrecognised,
}

/// The language that a text is written in.
pub fn detect(text: &str) -> Result<Lang, DetectError> {
    let words =
        text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).take(WORDS_READ);
    // A capitalised word may be a name, and counts for less.
    let words: Vec<(String, u64)> = words
        .map(|word| (word.to_lowercase(), if word.starts_with(char::is_uppercase) { 1 } else { 3 }))
        .collect();
    let evidence = |table: &ArchivedWordMap, unlisted: u64| -> u64 {
        let listed = words.iter().filter_map(|(word, weight)| Some((table.get(word)?, weight)));
        listed.map(|(tenths, weight)| weight * tenths.min(COMMONEST).saturating_sub(unlisted)).sum()
    };
    let tables = |lang: Lang| &lang.language().tables;
    let ours = Lang::ALL
        .into_iter()
        .rev()
        .max_by_key(|&lang| evidence(&tables(lang).frequencies, UNLISTED));
    let lang = ours.ok_or(DetectError::Unrecognised)?;

    let lookalikes = Lang::ALL.into_iter().flat_map(|lang| tables(lang).lookalikes.iter());
    let rival =
        lookalikes.map(|other| (evidence(&other.1, UNLISTED_LOOKALIKE), other.0.as_str())).max();
    let lead = evidence(&tables(lang).frequencies, UNLISTED_LOOKALIKE);
    if let Some((_, name)) = rival.filter(|&(score, _)| score > lead + MARGIN) {
        return Err(DetectError::Unsupported(name.to_owned()));
    }
    let known = words.iter().filter(|(word, _)| lang.language().zipf(word) > 0.0).count();
    if known == 0 || 5 * known < 2 * words.len() {
        Err(DetectError::Unrecognised)
    } else {
        Ok(lang)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_do_not_decide_the_language() {
        assert_eq!(detect("Rio de Janeiro cancels carnival"), Ok(Lang::En));
        assert_eq!(detect("Manchester United vence Real Madrid"), Ok(Lang::Pt));
    }

    #[test]
    fn refuses_other_languages() {
        for (text, name) in [
            ("El gobierno sube los impuestos a la gasolina", "Spanish"),
            ("Le gouvernement augmente les impôts", "French"),
            ("Il governo aumenta le tasse sulla benzina", "Italian"),
            ("Die Regierung erhöht die Steuern", "German"),
        ] {
            assert_eq!(detect(text), Err(DetectError::Unsupported(name.to_owned())));
        }
        for text in ["Правительство повышает налоги", "政府が増税", "12 34 !", "xqzt vvkp"]
        {
            assert_eq!(detect(text), Err(DetectError::Unrecognised), "{text}");
        }
    }
}
