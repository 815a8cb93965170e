//! What sources are asked.

use std::ops::RangeInclusive;

use jiff::ToSpan;
use jiff::civil::Date;
use quipdesk_core::Story;
use quipdesk_lang::Lang;
use quipdesk_neural::EntityTagger;

use crate::entities::{self, Field, Reading};
use crate::terms::{TermSet, Terms, term_set};
use crate::{Document, Entity, Error, Kind};

/// How many days before and after a story count as its week.
pub(crate) const WEEK_DAYS: i32 = 7;
/// A word counts for as much as it is rarer than this, on the Zipf scale.
const EMPTY_ZIPF: f32 = 6.5;
/// Rarer words count no more, or one invented name would outweigh the rest of a story.
const RAREST_ZIPF: f32 = 2.5;
const SEARCH_TERMS: usize = 16;
/// Online sources are asked about no more entities than this.
const LOOKUPS: usize = 4;

/// A story, read for retrieval.
#[derive(Clone, Debug)]
pub struct Query {
    /// The story's language.
    pub lang: Lang,
    /// The story's day. Without one, news of any day will do.
    pub date: Option<Date>,
    /// Its names or key phrases, the headline's first.
    pub entities: Vec<Entity>,
    /// The headline and the lede.
    pub(crate) text: String,
    /// The weightiest first.
    pub(crate) keywords: Vec<Keyword>,
}

#[derive(Clone, Debug)]
pub(crate) struct Keyword {
    pub term: String,
    pub weight: f32,
    pub in_headline: bool,
    /// Its word vector.
    pub row: Option<u32>,
}

impl Query {
    /// Reads a story's headline and lede. Without a tagger, the language pack finds the names.
    pub fn new(story: &Story, lang: Lang, tagger: Option<&EntityTagger>) -> Result<Self, Error> {
        let fields = [(Field::Headline, story.headline.as_str()), (Field::Lede, story.lede())];
        let readings: Vec<Reading> = (fields.into_iter())
            .filter(|(_, text)| !text.is_empty())
            .map(|(field, text)| Reading::new(lang.language(), field, text))
            .collect();
        let entities = entities::find(lang.language(), tagger, &readings)?;
        let texts: Vec<&str> = readings.iter().map(|reading| &*reading.sentence.text).collect();
        let keywords = keywords(lang, &readings, &entities);
        Ok(Self { lang, date: story.date, entities, text: texts.join(". "), keywords })
    }

    /// The days from which news is wanted.
    pub fn week(&self) -> Option<RangeInclusive<Date>> {
        let reach = WEEK_DAYS.days();
        self.date.map(|date| date.saturating_sub(reach)..=date.saturating_add(reach))
    }

    /// The terms that a full-text search should look for.
    pub fn terms(&self) -> impl Iterator<Item = &str> {
        self.keywords.iter().take(SEARCH_TERMS).map(|keyword| keyword.term.as_str())
    }

    /// The few entities that are worth a request each.
    pub fn lookups(&self) -> impl Iterator<Item = &str> {
        self.entities.iter().take(LOOKUPS).map(|entity| entity.text.as_str())
    }

    /// False for news of another week.
    pub(crate) fn admits(&self, document: &Document) -> bool {
        let dates = self.week().zip(document.date);
        document.kind == Kind::Reference || dates.is_none_or(|(week, date)| week.contains(&date))
    }

    /// Whether the headline has any word of this name.
    pub(crate) fn headline_mentions(&self, name: &str) -> bool {
        let terms = term_set(name);
        self.keywords.iter().any(|keyword| keyword.in_headline && terms.contains(&keyword.term))
    }
}

/// Content words weighted by rarity, and more for being in a name or in both headline and lede.
fn keywords(lang: Lang, readings: &[Reading], entities: &[Entity]) -> Vec<Keyword> {
    let language = lang.language();
    let named: TermSet = entities.iter().flat_map(|entity| Terms::new(&entity.text)).collect();
    let mut keywords: Vec<Keyword> = Vec::new();
    for Reading { field, sentence, .. } in readings {
        let mut seen = TermSet::default();
        for word in &sentence.words {
            let rarity = EMPTY_ZIPF - language.zipf(&word.form).max(RAREST_ZIPF);
            for term in Terms::new(&word.form) {
                let is_named = named.contains(&term);
                let weight = if is_named { 1.5 * rarity.max(1.0) } else { rarity };
                if !(is_named || word.tag.is_content())
                    || weight <= 0.0
                    || !seen.insert(term.clone())
                {
                    continue;
                }
                match keywords.iter_mut().find(|known| known.term == term) {
                    Some(known) => known.weight += weight,
                    None => keywords.push(Keyword {
                        term,
                        weight,
                        in_headline: *field == Field::Headline,
                        row: language.vectors().row_of(word),
                    }),
                }
            }
        }
    }
    keywords.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    keywords
}
