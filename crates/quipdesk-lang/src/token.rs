//! Splits text into sentences, words and punctuation marks.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use crate::{Lang, grammar::Grammar};

/// The byte spans of a text's tokens. A hyphen inside a word separates tokens and is not one.
pub(crate) fn spans(text: &str, grammar: &dyn Grammar) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    for (start, piece) in text.split_word_bound_indices() {
        let end = start + piece.len();
        let joins_words = piece == "-"
            && text[..start].ends_with(char::is_alphanumeric)
            && text[end..].starts_with(char::is_alphanumeric);
        if piece.trim().is_empty() || joins_words {
            continue;
        }
        match grammar.clitic_start(piece) {
            Some(clitic) => spans.extend([start..start + clitic, start + clitic..end]),
            None => spans.push(start..end),
        }
    }
    spans
}

/// The spelling that the tables are keyed by.
pub(crate) fn fold(word: &str) -> String {
    let lower = word.to_lowercase();
    if lower.contains('’') { lower.replace('’', "'") } else { lower }
}

/// A text's runs of letters and digits, in lower case, whatever its language.
pub fn plain_words(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
}

/// The sentences of a text that has a paragraph a line.
pub fn sentences(lang: Lang, text: &str) -> impl Iterator<Item = &str> {
    let code = lang.to_string();
    let sentences = text.lines().flat_map(move |line| sentencex::segment(&code, line));
    sentences.map(str::trim).filter(|sentence| sentence.contains(char::is_alphanumeric))
}

/// At most so many words from the start of a text.
///
/// # Panics
///
/// If `count` is zero.
pub fn first_words(text: &str, count: usize) -> &str {
    text.match_indices(char::is_whitespace).nth(count - 1).map_or(text, |(end, _)| &text[..end])
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use crate::{Case, Lang};

    fn forms(lang: Lang, text: &str) -> Vec<String> {
        lang.language().analyse(text).words.into_iter().map(|word| word.form).collect()
    }

    #[test]
    fn splits_clitics_and_keeps_contractions() {
        assert_eq!(
            forms(Lang::En, "It’s NASA's, DON'T"),
            ["it", "'s", "nasa", "'s", ",", "do", "n't"]
        );
        assert_eq!(
            forms(Lang::Pt, "Isola-se à frente - já"),
            ["isola", "se", "à", "frente", "-", "já"]
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_text_gives_ordered_spans_on_character_boundaries(text in "(\\PC|[ \\-'’nNsStTİßã\\n]){0,40}") {
            for lang in Lang::ALL {
                let language = lang.language();
                let mut end = 0;
                for word in language.analyse(&text).words {
                    prop_assert!(end <= word.span.start && word.span.start < word.span.end);
                    prop_assert!(text.get(word.span.clone()).is_some());
                    language.sound(&word.form);
                    end = word.span.end;
                }
                prop_assert_eq!(language.recase(&text, Case::Title).is_empty(), text.is_empty());
            }
        }
    }
}
