//! The evidence that a passage bears on a story.

use quipdesk_lang::{Direction, plain_words};
use serde::{Deserialize, Serialize};
use strum::{EnumCount, VariantArray};

use crate::query::Keyword;
use crate::terms::{TermSet, term_set};
use crate::{Document, Kind, Query};

/// About the four sentences that a synthetic document takes.
const WORDS_READ: usize = 80;
/// The weight of a usual story's keywords, which brings [`Signal::Words`] near a share.
const USUAL_WEIGHT: f32 = 60.0;
/// Commoner words, on the Zipf scale, only blur a passage's vector.
const COMMON_ZIPF: f32 = 5.5;

/// One kind of evidence. Each lies roughly between 0 and 1.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    EnumCount,
    VariantArray,
    Serialize,
    Deserialize,
)]
#[serde(rename_all = "snake_case")]
pub enum Signal {
    /// How much of the story's keywords the passage has, by weight.
    Words,
    /// The share of the headline's keywords that it has, by weight.
    Headline,
    /// The share of the story's entities that it mentions.
    Entities,
    /// The cosine of their mean word vectors.
    Vectors,
    /// Whether it is news.
    News,
    /// The cosine of their sentence embeddings. Zero without an encoder.
    Embedding,
}

/// A value for each [`Signal`], in their order.
pub type Signals = [f32; Signal::COUNT];

/// What passages are compared with.
pub(super) struct Gauge<'a> {
    query: &'a Query,
    entities: Vec<TermSet>,
    direction: Direction,
}

impl<'a> Gauge<'a> {
    pub fn new(query: &'a Query) -> Self {
        let rows = query.keywords.iter().filter_map(|keyword| Some((keyword.row?, keyword.weight)));
        let entities = query.entities.iter().map(|entity| term_set(&entity.text)).collect();
        Self { query, entities, direction: query.lang.language().vectors().blend(rows) }
    }

    /// Every signal that needs no model.
    pub fn read(&self, passage: &Document) -> Signals {
        let text = excerpt(passage, WORDS_READ);
        let terms = term_set(&text);
        let weigh = |counts: fn(&Keyword) -> bool| {
            let keywords = self.query.keywords.iter().filter(|keyword| counts(keyword));
            keywords.fold((0.0, f32::EPSILON), |(found, all), keyword| {
                let is_found = terms.contains(&keyword.term);
                (found + if is_found { keyword.weight } else { 0.0 }, all + keyword.weight)
            })
        };
        let mentions = self.entities.iter().filter(|name| name.is_subset(&terms)).count();
        std::array::from_fn(|signal| match Signal::VARIANTS[signal] {
            Signal::Words => {
                // A plain share would let one word of a bare headline count for too much.
                let (found, all) = weigh(|_| true);
                found / (all * USUAL_WEIGHT).sqrt()
            }
            Signal::Headline => {
                let (found, all) = weigh(|keyword| keyword.in_headline);
                found / all
            }
            Signal::Entities => mentions as f32 / self.entities.len().max(1) as f32,
            Signal::Vectors => self.direction.cosine(&self.direction_of(&text)),
            Signal::News => f32::from(passage.kind == Kind::News),
            Signal::Embedding => 0.0,
        })
    }

    fn direction_of(&self, text: &str) -> Direction {
        let language = self.query.lang.language();
        let vectors = language.vectors();
        vectors.blend(plain_words(text).filter_map(|word| {
            let rarity = Some(COMMON_ZIPF - language.zipf(&word)).filter(|rarity| *rarity > 0.0)?;
            Some((vectors.row(&word)?, rarity))
        }))
    }
}

/// The title and the first words of the text.
pub(super) fn excerpt(passage: &Document, words: usize) -> String {
    let text = quipdesk_lang::first_words(&passage.text, words);
    if text.starts_with(&passage.title) {
        text.into()
    } else {
        format!("{}. {text}", passage.title)
    }
}
