//! Who and what a story is about.

use std::ops::Range;

use quipdesk_lang::{Case, Language, Pos, Sentence};
use quipdesk_neural::EntityTagger;
use serde::Serialize;
use strum::Display;

use crate::terms::{TermSet, term_set};
use crate::text::without_dateline;
use crate::{Error, tag_names};

const KEY_PHRASES: usize = 3;
const PHRASE_WORDS: usize = 3;
/// Nouns this common, such as "man" and "time", say nothing of a story.
const COMMON_ZIPF: f32 = 5.5;

/// A name or key phrase, whole and as the story writes it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Entity {
    /// Its words.
    pub text: String,
    /// What it names.
    pub kind: EntityKind,
    /// The text in which it stands.
    pub field: Field,
    /// Where it stands there, in bytes.
    #[serde(flatten)]
    pub bytes: Range<usize>,
}

/// What an entity names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, Serialize)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
pub enum EntityKind {
    /// A person.
    Person,
    /// A company, party, team or institution.
    Organisation,
    /// A place.
    Location,
    /// A nationality, event, product or work.
    Misc,
    /// A name found by the language pack, which does not tell kinds apart.
    Name,
    /// A key phrase of a story that names nobody.
    Phrase,
}

impl EntityKind {
    /// The kind for one of CoNLL's labels, such as `PER`.
    pub fn of_label(label: &str) -> Self {
        match label {
            "PER" => Self::Person,
            "ORG" => Self::Organisation,
            "LOC" => Self::Location,
            _ => Self::Misc,
        }
    }
}

/// A part of a story.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Field {
    /// The headline.
    Headline,
    /// The lede.
    Lede,
}

/// The headline or the lede, ready for finding names in.
pub(crate) struct Reading<'a> {
    pub field: Field,
    written: &'a str,
    /// Where `sentence` starts in `written`.
    offset: usize,
    /// With no dateline, and with capitals only where they mark a name.
    pub sentence: Sentence,
}

impl<'a> Reading<'a> {
    pub fn new(language: &Language, field: Field, written: &'a str) -> Self {
        let text = without_dateline(written);
        let recased = language.recase(text, Case::Sentence);
        // Offsets must hold for the text as written, and a few letters change length with case.
        let is_aligned = recased.chars().map(char::len_utf8).eq(text.chars().map(char::len_utf8));
        let sentence = language.analyse(if is_aligned { &recased } else { text });
        Self { field, written, offset: written.len() - text.len(), sentence }
    }

    fn is_recased(&self) -> bool {
        self.sentence.text != self.written[self.offset..]
    }

    fn entity(&self, kind: EntityKind, bytes: Range<usize>) -> Entity {
        let bytes = self.offset + bytes.start..self.offset + bytes.end;
        Entity { text: self.written[bytes.clone()].into(), kind, field: self.field, bytes }
    }

    fn entity_of_words(&self, kind: EntityKind, words: Range<usize>) -> Entity {
        let words = &self.sentence.words[words];
        self.entity(kind, words[0].span.start..words[words.len() - 1].span.end)
    }
}

/// The names in a story, each once and those of the headline first, or else its key phrases.
pub(crate) fn find(
    language: &Language,
    tagger: Option<&EntityTagger>,
    readings: &[Reading],
) -> Result<Vec<Entity>, Error> {
    let mut names: Vec<Entity> = match tagger {
        Some(tagger) => tagged_names(tagger, readings)?,
        None => readings.iter().flat_map(|reading| pack_names(language, reading)).collect(),
    };
    if let [headline, lede] = readings {
        let [ours, theirs] = [headline, lede].map(|reading| term_set(&reading.sentence.text));
        let shares = |name: &Entity, terms| !term_set(&name.text).is_disjoint(terms);
        // Title Case hides where a name ends, so the lede has the say on the words that it has.
        if headline.is_recased() {
            names.retain(|name| name.field == Field::Lede || !shares(name, &theirs));
        }
        names.sort_by_cached_key(|name| !shares(name, &ours));
    }
    let names = distinct(names);
    Ok(if names.is_empty() { key_phrases(language, readings) } else { names })
}

fn tagged_names(tagger: &EntityTagger, readings: &[Reading]) -> Result<Vec<Entity>, Error> {
    let texts: Vec<&str> = readings.iter().map(|reading| &*reading.sentence.text).collect();
    let names = readings.iter().zip(tag_names(tagger, &texts)?).flat_map(|(reading, names)| {
        names.into_iter().map(move |(kind, bytes)| reading.entity(kind, bytes))
    });
    Ok(names.collect())
}

fn pack_names(language: &Language, reading: &Reading) -> impl Iterator<Item = Entity> {
    let names = language.names(&reading.sentence).into_iter();
    names.map(|words| reading.entity_of_words(EntityKind::Name, words))
}

/// The rarest runs of nouns and adjectives, a headline's before a lede's.
fn key_phrases(language: &Language, readings: &[Reading]) -> Vec<Entity> {
    let mut phrases = Vec::new();
    for reading in readings {
        let in_phrase = |tag: Pos| tag.is_nominal() || tag == Pos::Adj;
        let (mut end, first) = (0, phrases.len());
        for run in reading.sentence.words.chunk_by(|a, b| in_phrase(a.tag) && in_phrase(b.tag)) {
            end += run.len();
            let run = &run[run.len().saturating_sub(PHRASE_WORDS)..];
            let nouns = run.iter().filter(|word| word.tag.is_nominal());
            let rarity: f32 =
                nouns.map(|word| (COMMON_ZIPF - language.zipf(&word.form)).max(0.0)).sum();
            if rarity > 0.0 {
                let phrase = reading.entity_of_words(EntityKind::Phrase, end - run.len()..end);
                phrases.push((rarity, phrase));
            }
        }
        phrases[first..].sort_by(|a, b| b.0.total_cmp(&a.0));
    }
    let phrases = distinct(phrases.into_iter().map(|(_, phrase)| phrase).collect());
    phrases.into_iter().take(KEY_PHRASES).collect()
}

/// Keeps the first mention of each. A person's fullest name takes the place of the short ones.
fn distinct(mentions: Vec<Entity>) -> Vec<Entity> {
    let mut kept: Vec<(Entity, TermSet)> = Vec::new();
    let shortens = |short: &TermSet, (long, terms): (&Entity, &TermSet)| {
        matches!(long.kind, EntityKind::Person | EntityKind::Name) && short.is_subset(terms)
    };
    for mention in mentions {
        let terms = term_set(&mention.text);
        let is_known =
            kept.iter().any(|(e, known)| *known == terms || shortens(&terms, (e, known)));
        if is_known || terms.is_empty() {
            continue;
        }
        match kept.iter_mut().find(|(_, known)| shortens(known, (&mention, &terms))) {
            Some(short) => *short = (mention, terms),
            None => kept.push((mention, terms)),
        }
    }
    kept.into_iter().map(|(entity, _)| entity).collect()
}

#[cfg(test)]
mod tests {
    use quipdesk_lang::Lang;

    use super::*;

    fn entities(lang: Lang, headline: &str, lede: &str) -> Vec<String> {
        let fields = [(Field::Headline, headline), (Field::Lede, lede)];
        let readings = fields.map(|(field, text)| Reading::new(lang.language(), field, text));
        let describe = |entity: Entity| {
            assert_eq!(fields[entity.field as usize].1[entity.bytes], entity.text);
            format!("{} ({})", entity.text, entity.kind)
        };
        find(lang.language(), None, &readings).unwrap().into_iter().map(describe).collect()
    }

    #[test]
    fn portuguese_names_are_whole() {
        let found = entities(Lang::Pt, "Ontem, o Banco de Portugal avisou António Costa", "");
        assert_eq!(found, ["Banco de Portugal (name)", "António Costa (name)"]);
    }

    #[test]
    fn a_full_name_replaces_a_surname_and_a_dateline_is_no_name() {
        let lede = "BERLIN—After a long and dull meeting, Angela Merkel finally went home to bed.";
        assert_eq!(entities(Lang::En, "Aides say Merkel is tired", lede), ["Angela Merkel (name)"]);
    }

    #[test]
    fn the_lede_says_where_a_title_cased_name_ends() {
        let lede = "On a visit to Paris, Angela Merkel outlined a plan for renewable energy.";
        let found = entities(Lang::En, "Merkel Outlines Renewable Energy Plan", lede);
        assert_eq!(found, ["Angela Merkel (name)", "Paris (name)"]);
    }

    #[test]
    fn a_story_that_names_nobody_has_key_phrases() {
        let found = entities(Lang::En, "The airlines have raised their baggage fees again", "");
        assert_eq!(found, ["baggage fees (phrase)", "airlines (phrase)"]);
    }
}
