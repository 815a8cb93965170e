//! Swaps words in a sentence and has the grammar repair what that breaks.

use crate::{Language, Morph, Pos, Sentence, capitalise, case};

/// A word to put in place of one of a sentence's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Replacement {
    /// The index of the word that goes.
    pub at: usize,
    /// The new word, already inflected, with capitals only if it is a name.
    pub text: String,
    /// Its part of speech.
    pub tag: Pos,
    /// Its features, which the words around it will be made to agree with.
    pub morph: Morph,
}

/// A word of a sentence under repair. Emptying its text removes it.
pub(crate) struct Piece {
    pub text: String,
    pub tag: Pos,
    pub morph: Morph,
}

impl Piece {
    /// Gives the word other features, if it has such a form.
    pub fn inflect(&mut self, language: &Language, target: Morph) {
        let tag = if self.tag.is_verbal() { Pos::Verb } else { self.tag };
        if let Some(form) =
            language.inflect(&language.read(&self.text, tag, &[]).lemma, tag, target)
        {
            (self.text, self.morph) = form;
        }
    }
}

impl Language {
    /// The sentence with the replacements made, and with articles, agreement and capitals repaired.
    ///
    /// # Panics
    ///
    /// If a replacement points past the last word.
    pub fn rewrite(&self, sentence: &Sentence, replacements: &[Replacement]) -> String {
        let words = &sentence.words;
        let mut pieces: Vec<Piece> = words
            .iter()
            .map(|word| Piece { text: word.form.clone(), tag: word.tag, morph: word.morph })
            .collect();
        for &Replacement { at, ref text, tag, morph } in replacements {
            pieces[at] = Piece { text: text.clone(), tag, morph };
        }
        for replacement in replacements {
            self.grammar().repair(self, &mut pieces, replacement.at, words[replacement.at].morph);
        }

        let written: Vec<&str> =
            words.iter().map(|word| &sentence.text[word.span.clone()]).collect();
        let all_capitalised = case::is_all_capitalised(&written);
        let shouted = sentence.is_shouted();
        let mut line = String::with_capacity(sentence.text.len() + 16);
        // A removed word hands its place, and its capital, to the next.
        let mut vacated = None;
        for (index, piece) in pieces.iter().enumerate() {
            let place = vacated.take().unwrap_or(index);
            if piece.text.is_empty() {
                vacated = Some(place);
                continue;
            }
            let opens =
                place == 0 || words[place - 1].tag == Pos::Punct && words[place].tag != Pos::Propn;
            let capital =
                (opens || all_capitalised) && written[place].starts_with(char::is_uppercase);
            line += sentence.gap_before(place);
            line += &match &piece.text {
                text if *text == words[index].form && place == index => written[index].to_owned(),
                text if shouted => text.to_uppercase(),
                text if capital && !text.contains(char::is_uppercase) => capitalise(text),
                text => text.clone(),
            };
        }
        line
    }
}

/// The sentence with each `old` word swapped for the likeliest reading of `new` as `tag`.
#[cfg(test)]
pub(crate) fn swapped(lang: crate::Lang, text: &str, old: &str, new: &str, tag: Pos) -> String {
    let language = lang.language();
    let sentence = language.analyse(text);
    let at = sentence.words.iter().position(|word| word.form == old).unwrap();
    let morph = language.read(&new.to_lowercase(), tag, &[]).morph;
    language.rewrite(&sentence, &[Replacement { at, text: new.to_owned(), tag, morph }])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Lang;

    #[test]
    fn follows_the_sentences_capitals_and_swaps_whole_words_only() {
        for (text, old, new, tag, line) in [
            ("Time is money", "time", "oil", Pos::Noun, "Oil is money"),
            ("The Fault in Our Stars", "stars", "cars", Pos::Noun, "The Fault in Our Cars"),
            ("ART FOR THE HEART", "art", "tax", Pos::Noun, "TAX FOR THE HEART"),
            ("A night in Paris", "paris", "prison", Pos::Noun, "A night in prison"),
            ("Time is money", "time", "eBay", Pos::Propn, "eBay is money"),
        ] {
            assert_eq!(swapped(Lang::En, text, old, new, tag), line);
        }
    }
}
