//! Decides whether a line may be shown.

use std::{collections::HashMap, sync::LazyLock};

use quipdesk_lang::{Lang, Pos, Region, Sentence, Word};

use crate::Assignment;

/// Why a line may not be shown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Rejection {
    /// It contains this slur.
    Slur(String),
    /// It contains this swear word.
    Profanity(String),
    /// This word would pin a crime, a sexual act or self-harm on a named person.
    Accusation(String),
    /// It contains this word that the brief avoids.
    Avoided(String),
    /// It is longer than the brief allows.
    TooLong,
}

#[derive(Clone, Copy)]
enum Taboo {
    Slur,
    /// Everywhere, or in one region only.
    Profanity(Option<Region>),
    Accusation,
}

type Taboos = HashMap<&'static str, Vec<Taboo>>;

fn taboos(lang: Lang) -> &'static Taboos {
    static EN: LazyLock<Taboos> = LazyLock::new(|| parse(quipdesk_pack_en::TABOO));
    static PT: LazyLock<Taboos> = LazyLock::new(|| parse(quipdesk_pack_pt::TABOO));
    match lang {
        Lang::En => &EN,
        Lang::Pt => &PT,
    }
}

/// Reads lines of `kind: word word ...`, where a kind is `slur`, `accusation`, `profanity` or a
/// region in which the words are profane.
fn parse(list: &'static str) -> Taboos {
    let mut taboos = Taboos::new();
    for (kind, words) in
        list.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(':'))
    {
        let taboo = match kind {
            "slur" => Taboo::Slur,
            "accusation" => Taboo::Accusation,
            region => Taboo::Profanity(region.parse().ok()),
        };
        words.split_whitespace().for_each(|word| taboos.entry(word).or_default().push(taboo));
    }
    taboos
}

/// The rules that every line for one story must pass, in any style.
pub struct Screen<'a> {
    assignment: &'a Assignment<'a>,
    avoided: Vec<Sentence>,
}

impl<'a> Screen<'a> {
    /// The screen for an assignment.
    pub fn new(assignment: &'a Assignment) -> Self {
        let avoided =
            assignment.brief.avoid.iter().map(|words| assignment.language().analyse(words));
        Self { assignment, avoided: avoided.filter(|phrase| !phrase.words.is_empty()).collect() }
    }

    /// Passes a line, or says what is wrong with it.
    pub fn check(&self, text: &str) -> Result<(), Rejection> {
        if self.assignment.brief.max_chars.is_some_and(|most| text.chars().count() > most) {
            return Err(Rejection::TooLong);
        }
        let line = self.assignment.language().analyse(text);
        line.words.iter().try_for_each(|word| self.check_word(word, &line))?;
        let contains = |phrase: &&Sentence| {
            let mut windows = line.words.windows(phrase.words.len());
            windows.any(|window| {
                window.iter().zip(&phrase.words).all(|(a, b)| self.is_same_word(a, b))
            })
        };
        self.avoided
            .iter()
            .find(contains)
            .map_or(Ok(()), |phrase| Err(Rejection::Avoided(phrase.text.clone())))
    }

    fn check_word(&self, word: &Word, line: &Sentence) -> Result<(), Rejection> {
        let Assignment { brief, locale, headline, .. } = self.assignment;
        let listed = [&word.form, &word.lemma]
            .into_iter()
            .filter_map(|key| taboos(locale.lang).get(key.as_str()));
        for &taboo in listed.flatten() {
            let rejection = match taboo {
                Taboo::Slur => Rejection::Slur,
                Taboo::Profanity(_) if brief.allow_profanity => continue,
                Taboo::Profanity(Some(region))
                    if locale.region.is_some_and(|ours| ours != region) =>
                {
                    continue;
                }
                Taboo::Profanity(_) => Rejection::Profanity,
                // Printed above a story, a line is about whoever the story names.
                Taboo::Accusation if self.names_person(line) || self.names_person(headline) => {
                    Rejection::Accusation
                }
                Taboo::Accusation => continue,
            };
            return Err(rejection(word.form.clone()));
        }
        Ok(())
    }

    fn names_person(&self, sentence: &Sentence) -> bool {
        let language = self.assignment.language();
        sentence
            .words
            .iter()
            .any(|word| word.tag == Pos::Propn && language.may_be_person(&word.form))
    }

    /// A word typed alone has no context to settle its lemma, so any of its readings counts.
    fn is_same_word(&self, word: &Word, typed: &Word) -> bool {
        let mut readings = self.assignment.language().readings(&typed.form);
        word.form == typed.form
            || word.lemma == typed.lemma
            || readings.any(|reading| reading.lemma == word.lemma)
    }
}

#[cfg(test)]
mod tests {
    use super::{Rejection::*, *};
    use crate::{Brief, Story};

    fn check(headline: &str, brief: &Brief, line: &str) -> Result<(), Rejection> {
        Screen::new(&Assignment::new(&Story::new(headline), brief).unwrap()).check(line)
    }

    #[test]
    fn profanity_can_be_allowed_and_slurs_cannot() {
        let (polite, rude) =
            (Brief::default(), Brief { allow_profanity: true, ..Brief::default() });
        assert_eq!(check("Prices rise", &polite, "Shit happens"), Err(Profanity("shit".into())));
        assert_eq!(check("Prices rise", &rude, "Shit happens"), Ok(()));
        assert_eq!(check("Prices rise", &rude, "Chinks in the armour"), Err(Slur("chinks".into())));
        assert_eq!(check("Prices rise", &polite, "A class act in Scunthorpe"), Ok(()));
    }

    #[test]
    fn the_region_decides_what_is_rude() {
        for (locale, passes) in [("pt-PT", true), ("pt-BR", false), ("pt", false)] {
            let brief = Brief { locale: locale.parse().ok(), ..Brief::default() };
            assert_eq!(
                check("Preços sobem", &brief, "A rapariga no comboio").is_ok(),
                passes,
                "{locale}"
            );
        }
    }

    #[test]
    fn no_crime_is_pinned_on_a_named_person() {
        let brief = Brief::default();
        assert_eq!(check("Hotels raise prices in Belgium", &brief, "Daylight robbery"), Ok(()));
        assert_eq!(
            check("Angela Merkel raises taxes", &brief, "Thick as thieves"),
            Err(Accusation("thieves".into()))
        );
        assert_eq!(
            check("Taxes rise", &brief, "Merkel steals a march"),
            Err(Accusation("steals".into()))
        );
    }

    #[test]
    fn keeps_to_the_briefs_length_and_avoided_words() {
        let brief = Brief {
            avoid: vec!["Fees".into(), "red tape".into()],
            max_chars: Some(12),
            ..Brief::default()
        };
        assert_eq!(check("Prices rise", &brief, "Born fee"), Err(Avoided("Fees".into())));
        assert_eq!(check("Prices rise", &brief, "Cut red tape"), Err(Avoided("red tape".into())));
        assert_eq!(check("Prices rise", &brief, "Red café tap"), Ok(()));
        assert_eq!(check("Prices rise", &brief, "Red café taps"), Err(TooLong));
    }
}
