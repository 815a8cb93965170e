//! The synthetic document: the openings of the best few documents, as one text.

use std::ops::Range;

use quipdesk_lang::{Lang, sentences};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};

use crate::document::digest;
use crate::text::estimate_tokens;
use crate::{Kind, Ranked};

const NEWS_ITEMS: usize = 2;
const OTHERS: usize = 3;
const SENTENCES: usize = 4;

/// Which documents go into a synthetic document, and how much of them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Recipe {
    /// Documents that score less stay out.
    pub min_score: f32,
    /// The longest text, by [`estimate_tokens`].
    pub max_tokens: usize,
    /// With a seed, documents are drawn in proportion to their scores and not taken from the top.
    pub seed: Option<u64>,
}

impl Default for Recipe {
    fn default() -> Self {
        Self { min_score: 0.5, max_tokens: 512, seed: None }
    }
}

/// What a reader needs to know, as one text. Empty if nothing was relevant enough.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Synthetic {
    /// Whole sentences, as their sources wrote them, with a line for each document.
    pub text: String,
    /// Where each stretch of it came from, in order.
    pub parts: Vec<Part>,
}

/// The stretch of a synthetic document that one document gave.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    /// The document's place in the ranking, counted from 1.
    pub rank: usize,
    /// The document's id.
    pub id: String,
    /// The document's title.
    pub title: String,
    /// The source that offered it.
    pub source: String,
    /// Where it was published.
    pub url: Option<String>,
    /// Where the stretch lies in the text, in bytes.
    #[serde(flatten)]
    pub bytes: Range<usize>,
}

impl Synthetic {
    /// Takes four sentences from each of the best two news items and the best three documents that
    /// remain. `ranked` has the best first.
    pub fn compose(lang: Lang, ranked: &[Ranked], recipe: Recipe) -> Self {
        let (mut synthetic, mut room) = (Self::default(), recipe.max_tokens);
        for (rank, Ranked { document, source, .. }) in choose(ranked, recipe) {
            let mut taken = Vec::new();
            for sentence in opening_sentences(lang, &document.text) {
                let Some(left) = room.checked_sub(estimate_tokens(sentence)) else { break };
                room = left;
                taken.push(sentence);
            }
            if taken.is_empty() {
                continue;
            }
            let Self { text, parts } = &mut synthetic;
            text.extend((!text.is_empty()).then_some('\n'));
            let start = text.len();
            text.push_str(&taken.join(" "));
            parts.push(Part {
                rank,
                id: document.id.clone(),
                title: document.title.clone(),
                source: source.clone(),
                url: document.url.clone(),
                bytes: start..text.len(),
            });
        }
        synthetic
    }
}

/// Feeds and NewsAPI break their text off with an ellipsis. The stump counts only if it comes first.
fn opening_sentences(lang: Lang, text: &str) -> impl Iterator<Item = &str> {
    let mut sentences = sentences(lang, text).take(SENTENCES);
    sentences.next().into_iter().chain(sentences.filter(|sentence| !sentence.ends_with('…')))
}

fn choose(ranked: &[Ranked], recipe: Recipe) -> Vec<(usize, &Ranked)> {
    let mut relevant: Vec<_> =
        (1..).zip(ranked).filter(|(_, ranked)| ranked.score >= recipe.min_score).collect();
    if let Some(seed) = recipe.seed {
        relevant.sort_by(|a, b| lot(b.1, seed).total_cmp(&lot(a.1, seed)));
    }
    let is_news = |(_, ranked): &mut (usize, &Ranked)| ranked.document.kind == Kind::News;
    let mut chosen: Vec<_> = relevant.extract_if(.., is_news).take(NEWS_ITEMS).collect();
    chosen.extend(relevant.into_iter().take(OTHERS));
    chosen
}

/// Sorting by this draws without replacement, in proportion to score (Efraimidis and Spirakis).
fn lot(ranked: &Ranked, seed: u64) -> f32 {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed ^ digest([&ranked.document.text]));
    rng.random::<f32>().powf(ranked.score.recip())
}

#[cfg(test)]
mod tests {
    use quipdesk_core::Story;

    use super::*;
    use crate::Document;

    /// Documents 1, 2... of five sentences, best first, from `n` for news and `r` for reference.
    fn ranking(kinds: &str) -> Vec<Ranked> {
        let ranked = |(number, kind): (u8, char)| {
            let body = ["One", "Two", "Três", "Four", "Five"]
                .map(|word| format!("{word} of {number} ends."));
            let story =
                Story { id: Some(number.to_string()), body: body.join(" "), ..Story::default() };
            let document =
                Document::new(story, Some(if kind == 'n' { Kind::News } else { Kind::Reference }));
            Ranked { document, source: "test".into(), score: 1.0 - f32::from(number) / 20.0 }
        };
        (1..).zip(kinds.chars()).map(ranked).collect()
    }

    fn ids(kinds: &str, recipe: Recipe) -> String {
        let parts = Synthetic::compose(Lang::En, &ranking(kinds), recipe).parts;
        parts.into_iter().map(|part| part.id).collect()
    }

    #[test]
    fn two_news_items_lead_and_the_best_three_others_follow() {
        assert_eq!(ids("rrrrnnn", Recipe::default()), "56123");
        assert_eq!(ids("nnnrrr", Recipe::default()), "12345");
        assert_eq!(ids("rrrr", Recipe::default()), "123");
    }

    #[test]
    fn weak_documents_stay_out_even_if_they_are_news() {
        assert_eq!(ids("rrn", Recipe { min_score: 0.88, ..Recipe::default() }), "12");
    }

    #[test]
    fn the_cut_falls_at_a_sentence_end_and_parts_lead_back() {
        let recipe = Recipe { max_tokens: 29, ..Recipe::default() };
        let Synthetic { text, parts } = Synthetic::compose(Lang::En, &ranking("nnn"), recipe);
        let stretches: Vec<_> = parts.into_iter().map(|part| &text[part.bytes]).collect();
        let first = "One of 1 ends. Two of 1 ends. Três of 1 ends. Four of 1 ends.";
        assert_eq!(stretches, [first, "One of 2 ends."]);
    }

    #[test]
    fn a_broken_off_sentence_is_dropped_unless_it_is_all_there_is() {
        assert!(opening_sentences(Lang::En, "It is late. The cause is a fau…").eq(["It is late."]));
        assert!(opening_sentences(Lang::En, "It is la…").eq(["It is la…"]));
    }

    #[test]
    fn a_seed_fixes_the_draw_and_other_seeds_change_it() {
        let draw = |seed| ids("rrrrrr", Recipe { seed: Some(seed), ..Recipe::default() });
        assert_eq!(draw(1), draw(1));
        assert!((2..10).any(|seed| draw(seed) != draw(1)));
    }
}
