//! Decides whether a line may be shown.

use std::{cell::OnceCell, sync::LazyLock};

use quipdesk_lang::{Lang, Region, Sentence, Word};

use crate::{Assignment, Suggestion};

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
    /// No fault in a line, but a sign in a story.
    Allegation,
}

/// Each taboo with its text, in which `_` stands for the edge of a word.
type Taboos = Vec<(Taboo, String)>;

fn taboos(lang: Lang) -> &'static Taboos {
    static EN: LazyLock<Taboos> = LazyLock::new(|| parse(quipdesk_pack_en::TABOO));
    static PT: LazyLock<Taboos> = LazyLock::new(|| parse(quipdesk_pack_pt::TABOO));
    match lang {
        Lang::En => &EN,
        Lang::Pt => &PT,
    }
}

/// Reads lines of `kind: word word ...`, where a kind is `slur`, `accusation`, `allegation`,
/// `profanity` or a region in which the words are profane. `_` joins a phrase, and `*` leaves one
/// end open.
fn parse(list: &str) -> Taboos {
    let kinds =
        list.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(':'));
    let taboos = kinds.flat_map(|(kind, words)| {
        let taboo = match kind {
            "slur" => Taboo::Slur,
            "accusation" => Taboo::Accusation,
            "allegation" => Taboo::Allegation,
            region => Taboo::Profanity(region.parse().ok()),
        };
        words
            .split_whitespace()
            .map(move |word| (taboo, format!("_{word}_").replace("_*", "").replace("*_", "")))
    });
    taboos.collect()
}

/// The rules that every line for one story must pass, in any style.
pub struct Screen<'a> {
    assignment: &'a Assignment<'a>,
    avoided: Vec<Sentence>,
    story_names_anyone: OnceCell<bool>,
}

impl<'a> Screen<'a> {
    /// The screen for an assignment.
    pub fn new(assignment: &'a Assignment) -> Self {
        let avoided =
            assignment.brief.avoid.iter().map(|words| assignment.language().analyse(words));
        let avoided = avoided.filter(|phrase| !phrase.words.is_empty()).collect();
        Self { assignment, avoided, story_names_anyone: OnceCell::new() }
    }

    /// Passes a line, or says what is wrong with it.
    pub fn check(&self, text: &str) -> Result<(), Rejection> {
        if self.assignment.brief.max_chars.is_some_and(|most| text.chars().count() > most) {
            return Err(Rejection::TooLong);
        }
        let line = self.assignment.language().analyse(text);
        self.check_taboos(&line)?;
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

    /// Passes a suggestion, unless its words or the sense of its source are at fault.
    pub fn check_suggestion(&self, suggestion: &Suggestion) -> Result<(), Rejection> {
        self.check(&suggestion.text)?;
        let language = self.assignment.language();
        let accusation = self
            .taboos_in(&language.analyse(&suggestion.sense))
            .find(|(taboo, _)| matches!(taboo, Taboo::Accusation));
        match accusation {
            Some((_, word)) if self.names_anyone(&language.analyse(&suggestion.text)) => {
                Err(Rejection::Accusation(word))
            }
            _ => Ok(()),
        }
    }

    /// Whether the story suspects someone of a crime.
    pub fn story_alleges(&self) -> bool {
        let lede = self.assignment.language().analyse(self.assignment.story.lede());
        let mut taboos = self.taboos_in(&self.assignment.headline).chain(self.taboos_in(&lede));
        taboos.any(|(taboo, _)| matches!(taboo, Taboo::Allegation))
    }

    fn check_taboos(&self, line: &Sentence) -> Result<(), Rejection> {
        let Assignment { brief, locale, .. } = self.assignment;
        self.taboos_in(line).try_for_each(|(taboo, word)| match taboo {
            Taboo::Slur => Err(Rejection::Slur(word)),
            Taboo::Profanity(_) if brief.allow_profanity => Ok(()),
            Taboo::Profanity(Some(region)) if locale.region.is_some_and(|ours| ours != region) => {
                Ok(())
            }
            Taboo::Profanity(_) => Err(Rejection::Profanity(word)),
            Taboo::Accusation if self.names_anyone(line) => Err(Rejection::Accusation(word)),
            Taboo::Accusation | Taboo::Allegation => Ok(()),
        })
    }

    fn taboos_in(&self, sentence: &Sentence) -> impl Iterator<Item = (Taboo, String)> + use<> {
        let (forms, lemmas): (Vec<_>, Vec<_>) =
            sentence.words.iter().map(|word| (word.form.as_str(), word.lemma.as_str())).unzip();
        let words = format!("_{}_ _{}_", forms.join("_"), lemmas.join("_"));
        let found = taboos(self.assignment.locale.lang)
            .iter()
            .filter(move |(_, text)| words.contains(text));
        found.map(|(taboo, text)| (*taboo, text.trim_matches('_').replace('_', " ")))
    }

    /// Printed above a story, a line is also about whoever the story names. People cannot be told
    /// from firms and places surely enough, so every name counts.
    fn names_anyone(&self, line: &Sentence) -> bool {
        let (language, Assignment { story, headline, .. }) =
            (self.assignment.language(), self.assignment);
        let in_story =
            || language.may_name(headline) || language.may_name(&language.analyse(story.lede()));
        language.may_name(line) || *self.story_names_anyone.get_or_init(in_story)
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
        assert_eq!(check("Prices rise", &polite, "Batshit crazy"), Err(Profanity("shit".into())));
        assert_eq!(check("Prices rise", &rude, "Shit happens"), Ok(()));
        assert_eq!(check("Prices rise", &rude, "Chinks in the armour"), Err(Slur("chink".into())));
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
        assert_eq!(check("Hotels raise their prices", &brief, "Daylight robbery"), Ok(()));
        assert_eq!(
            check("Angela Merkel raises taxes", &brief, "Thick as thieves"),
            Err(Accusation("thief".into()))
        );
        assert_eq!(
            check("Taxes rise", &brief, "Merkel steals a march"),
            Err(Accusation("steal".into()))
        );
    }

    #[test]
    fn a_person_counts_in_the_lede_or_behind_an_everyday_word() {
        let brief = Brief::default();
        for headline in ["Trump raises taxes", "Swift raises ticket prices", "Slot raises prices"] {
            assert_eq!(
                check(headline, &brief, "Caught red-handed"),
                Err(Accusation("red handed".into())),
                "{headline}"
            );
        }
        let body = "The rise was announced on Monday by Rachel Reeves in parliament.".into();
        let story = Story { body, ..Story::new("Taxes rise") };
        assert!(
            Screen::new(&Assignment::new(&story, &brief).unwrap())
                .check("Daylight robbery")
                .is_err()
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
