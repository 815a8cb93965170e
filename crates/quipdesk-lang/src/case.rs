//! Letter case: reading it and applying a house style.

use strum::{Display, EnumString, VariantNames};

use crate::{Language, Pos, Region, Word};

/// A house style for capitals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum Case {
    /// A Capital on Each Main Word.
    Title,
    /// Capitals on the first word and on names.
    Sentence,
    /// ALL CAPITALS.
    Upper,
}

/// The word with its first letter in upper case.
pub fn capitalise(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

pub(crate) fn is_shouted(text: &str) -> bool {
    !text.contains(char::is_lowercase)
}

pub(crate) fn is_acronym(word: &str) -> bool {
    word.chars().filter(|c| c.is_uppercase()).count() > 1 && is_shouted(word)
}

/// Whether the text is in Title Case or CAPITALS, so that a capital does not mark a name.
pub(crate) fn is_all_capitalised(tokens: &[&str]) -> bool {
    let long =
        || tokens.iter().filter(|token| token.chars().filter(|c| c.is_alphabetic()).count() > 3);
    let capitalised = long().filter(|token| token.starts_with(char::is_uppercase)).count();
    capitalised >= 2 && 5 * capitalised >= 4 * long().count()
}

/// `word` with the capitals of `model`.
pub(crate) fn cased_like(model: &str, word: &str) -> String {
    match model {
        _ if is_acronym(model) => word.to_uppercase(),
        _ if model.starts_with(char::is_uppercase) => capitalise(word),
        _ => word.to_owned(),
    }
}

impl Language {
    /// The text in a house style.
    pub fn recase(&self, text: &str, case: Case) -> String {
        if case == Case::Upper {
            return text.to_uppercase();
        }
        let main: Vec<_> = text.split(' ').filter(|word| !self.grammar().is_minor(word)).collect();
        let all_capitalised = is_all_capitalised(&main);
        let shouted = is_shouted(text);
        let last = text.trim_end_matches(|c: char| !c.is_alphanumeric()).len();
        let mut opens = true;
        self.map_words(text, |word, written| {
            let is_clitic = text[..word.span.start].ends_with(char::is_alphanumeric);
            let opens_compound =
                text[word.span.end..].starts_with('-') && !text[..word.span.start].ends_with('-');
            let is_minor =
                self.grammar().is_minor(&word.form) && word.span.end != last && !opens_compound;
            let is_name = word.tag == Pos::Propn || self.grammar().is_always_capital(&word.form);
            let mixed = written.chars().skip(1).any(char::is_uppercase) && !shouted;
            let lower =
                if mixed || !all_capitalised { written.to_owned() } else { written.to_lowercase() };
            let capital =
                opens || (all_capitalised && is_name) || (case == Case::Title && !is_minor);
            opens = matches!((written, case), ("." | "?" | "!", _) | (":", Case::Title))
                || (opens && word.tag == Pos::Punct);
            if capital && !is_clitic && !mixed { capitalise(&lower) } else { lower }
        })
    }

    /// The text in a region's spelling.
    pub fn respell(&self, text: &str, region: Region) -> String {
        self.map_words(text, |word, written| match self.spelling(&word.form, region) {
            Some(local) if word.tag != Pos::Propn => cased_like(written, local),
            _ => written.to_owned(),
        })
    }

    fn map_words(&self, text: &str, mut change: impl FnMut(&Word, &str) -> String) -> String {
        let sentence = self.analyse(text);
        let mut changed = String::with_capacity(text.len());
        for (index, word) in sentence.words.iter().enumerate() {
            changed += sentence.gap_before(index);
            changed += &change(word, &text[word.span.clone()]);
        }
        changed + &text[sentence.words.last().map_or(0, |word| word.span.end)..]
    }
}

#[cfg(test)]
mod tests {
    use super::{Case::*, Region::*};
    use crate::Lang::{En, Pt as Portuguese};

    #[test]
    fn applies_house_styles() {
        for (lang, text, case, styled) in [
            (En, "Money doesn't grow on fees", Title, "Money Doesn't Grow on Fees"),
            (En, "the in-laws are out-of-date", Title, "The In-Laws Are Out-of-Date"),
            (En, "what NASA dreams of", Title, "What NASA Dreams Of"),
            (En, "The Last Train To London", Sentence, "The last train to London"),
            (En, "Gone with the Wind", Sentence, "Gone with the wind"),
            (En, "Star wars: a new hope", Title, "Star Wars: A New Hope"),
            (En, "the iPhone of my eye", Sentence, "The iPhone of my eye"),
            (Portuguese, "água na boca", Title, "Água na Boca"),
            (Portuguese, "mão à obra", Upper, "MÃO À OBRA"),
        ] {
            assert_eq!(lang.language().recase(text, case), styled);
        }
    }

    #[test]
    fn respells_for_a_region_and_leaves_other_words() {
        for (text, region, local) in [
            ("The four colours of humour", Us, "The four colors of humor"),
            ("Love thy neighbor", Gb, "Love thy neighbour"),
            ("Um génio sem prémio", Br, "Um gênio sem prêmio"),
            ("O gênio e o estômago", Pt, "O génio e o estômago"),
        ] {
            assert_eq!(region.lang().language().respell(text, region), local);
        }
    }
}
