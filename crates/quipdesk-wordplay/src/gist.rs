//! Works out what a story is about and what happens in it.

use std::collections::HashSet;

use quipdesk_core::Assignment;
use quipdesk_lang::{Direction, Language, Pos, Sentence, Word, sigmoid};
use strum::EnumCount;

use crate::{Situation, keyword::Keyword, models::ArchivedModels};

const MOST_KEYWORDS: usize = 10;
/// What is left of a story word's salience when the brief names other words to play on.
const SIDELINED: f32 = 0.3;

/// A story as the default method understands it.
pub(crate) struct Gist {
    /// Single words, the most salient first.
    pub keywords: Vec<Keyword>,
    /// Where its subject lies among the word vectors.
    pub direction: Direction,
    /// The chance of each [`Situation`].
    pub situations: Vec<f32>,
    /// From -1 for bad news to 1 for good.
    pub tone: f32,
}

impl Gist {
    /// `None` if the story has no word that the language knows the meaning of.
    pub fn read(assignment: &Assignment, models: &ArchivedModels) -> Option<Self> {
        let (language, brief) = (assignment.language(), assignment.brief);
        let mut keywords = salient_words(language, &assignment.headline, models);
        reinforce(
            &mut keywords,
            salient_words(language, &language.analyse(assignment.story.opening()), models),
        );
        if !brief.about.is_empty() {
            keywords.iter_mut().for_each(|keyword| keyword.salience *= SIDELINED);
            let chosen = chosen_words(assignment, &keywords);
            keywords.splice(0..0, chosen);
        }
        keywords.sort_by(|a, b| b.salience.total_cmp(&a.salience));
        let mut seen = HashSet::new();
        keywords.retain(|keyword| seen.insert(keyword.lemma.clone()));
        keywords.truncate(MOST_KEYWORDS);
        keywords.iter().find(|keyword| keyword.row.is_some())?;

        // The most salient word counts in full, and no word for nothing.
        let peak = keywords[0].salience.max(f32::EPSILON);
        keywords.iter_mut().for_each(|keyword| keyword.salience = (keyword.salience / peak).sqrt());
        let rows = keywords.iter().filter_map(|keyword| Some((keyword.row?, keyword.salience)));
        let direction = language.vectors().blend(rows);

        let responses =
            language.responses(&models.situations, &language.rows(&assignment.headline));
        let mut situations: Vec<f32> =
            models.situations.decide(responses).into_iter().map(sigmoid).collect();
        let tones = situations.split_off(Situation::COUNT);
        Some(Self { keywords, direction, situations, tone: tones[0] - tones[1] })
    }
}

/// The brief's `about` words, read as the story uses them if it does.
pub(crate) fn chosen_words(assignment: &Assignment, in_story: &[Keyword]) -> Vec<Keyword> {
    let language = assignment.language();
    let mut chosen = Vec::new();
    for typed in &assignment.brief.about {
        let sentence = language.analyse(typed);
        for (at, word) in sentence
            .words
            .iter()
            .enumerate()
            .filter(|(_, word)| sentence.words.len() == 1 || is_playable(word))
        {
            let used = in_story.iter().find(|keyword| {
                keyword.lemma == word.lemma || keyword.text.to_lowercase() == word.form
            });
            let keyword =
                used.cloned().unwrap_or_else(|| Keyword::new(language, &sentence, at..at + 1, 1.0));
            chosen.push(Keyword { salience: 1.0, ..keyword });
        }
    }
    chosen
}

fn salient_words(
    language: &Language,
    sentence: &Sentence,
    models: &ArchivedModels,
) -> Vec<Keyword> {
    let keyword = |(at, inputs): (usize, Vec<f32>)| {
        Keyword::new(language, sentence, at..at + 1, models.salience.chance(&inputs))
    };
    salience_inputs(language, sentence).into_iter().map(keyword).collect()
}

/// An article overrules its headline in part: a word that it keeps returning to gains salience, and
/// one that it never uses loses some.
fn reinforce(keywords: &mut Vec<Keyword>, mentions: Vec<Keyword>) {
    const HEADLINE: f32 = 0.5;
    const MENTION: f32 = 0.15;
    let Some(peak) = mentions.iter().map(|mention| mention.salience).reduce(f32::max) else {
        return;
    };
    keywords.iter_mut().for_each(|keyword| keyword.salience *= HEADLINE);
    for mention in mentions {
        let gain = MENTION * mention.salience / peak.max(f32::EPSILON);
        match keywords.iter_mut().find(|keyword| keyword.lemma == mention.lemma) {
            Some(keyword) => keyword.salience += gain * (1.0 - keyword.salience),
            // A reader who has seen only the headline will not get a pun on a passing mention.
            None => keywords.push(Keyword { salience: 0.2 * gain, ..mention }),
        }
    }
}

pub(crate) fn is_playable(word: &Word) -> bool {
    word.tag.is_content() && word.form.chars().filter(|c| c.is_alphabetic()).count() > 1
}

/// The index of each word that could be played on, and what the salience network is told of it.
pub fn salience_inputs(language: &Language, sentence: &Sentence) -> Vec<(usize, Vec<f32>)> {
    let (vectors, words) = (language.vectors(), &sentence.words);
    let playable = words.iter().enumerate().filter(|(_, word)| is_playable(word));
    let playable: Vec<(usize, Option<u32>)> =
        playable.map(|(at, word)| (at, vectors.row_of(word))).collect();
    let whole = vectors.blend(playable.iter().filter_map(|&(_, row)| Some((row?, 1.0))));
    let inputs = playable.iter().enumerate().map(|(rank, &(at, row))| {
        let tag = |offset: isize| {
            at.checked_add_signed(offset).and_then(|at| words.get(at)).map(|word| word.tag)
        };
        let is = |offset, class| f32::from(tag(offset) == Some(class));
        let mut inputs = vectors.sum(row.map(|row| (row, 1.0)));
        inputs.extend([Pos::Noun, Pos::Propn, Pos::Verb, Pos::Adj].map(|class| is(0, class)));
        inputs.extend(
            [Pos::Noun, Pos::Propn, Pos::Verb, Pos::Adp, Pos::Punct]
                .into_iter()
                .flat_map(|class| [is(-1, class), is(1, class)]),
        );
        inputs.extend([
            language.zipf(&words[at].form) / 6.0,
            row.map_or(0.0, |row| vectors.cosine(row, &whole)),
            f32::from(row.is_none()),
            f32::from(rank == 0),
            f32::from(rank + 1 == playable.len()),
            rank as f32 / playable.len() as f32,
            1.0 / playable.len().min(10) as f32,
        ]);
        (at, inputs)
    });
    inputs.collect()
}

#[cfg(test)]
mod tests {
    use quipdesk_core::{Brief, Story};

    use super::*;
    use crate::models::Models;

    fn read(story: &Story, brief: &Brief) -> Gist {
        let assignment = Assignment::new(story, brief).unwrap();
        Gist::read(&assignment, Models::built_in(assignment.locale.lang)).unwrap()
    }

    #[test]
    fn the_subject_is_not_merely_the_rarest_word() {
        let gist = read(&Story::new("Bakery belatedly unveils cheaper bread"), &Brief::default());
        assert!(
            ["bread", "bakery"].contains(&gist.keywords[0].text.as_str()),
            "{:?}",
            gist.keywords
        );
    }

    #[test]
    fn tells_a_rise_from_a_fall() {
        let [up, down] = ["Preço do pão sobe", "Preço do pão cai"]
            .map(|text| read(&Story::new(text), &Brief::default()).situations);
        assert!(up[Situation::Rise as usize] > down[Situation::Rise as usize]);
        assert!(up[Situation::Fall as usize] < down[Situation::Fall as usize]);
    }

    #[test]
    fn an_article_or_the_brief_can_supply_the_subject() {
        let vague = Story::new("They are back again");
        let body = "Bees have returned. The bees swarmed the hall, and bees now fill the roof. Keepers moved the bees.".into();
        assert_eq!(read(&Story { body, ..vague }, &Brief::default()).keywords[0].lemma, "bee");
        let about = Brief { about: vec!["legroom".into()], ..Brief::default() };
        assert_eq!(read(&Story::new("Airlines cut legroom"), &about).keywords[0].text, "legroom");
    }
}
