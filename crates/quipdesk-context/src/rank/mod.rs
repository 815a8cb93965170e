//! Orders passages by how much they bear on a story.

mod signals;
mod weights;

use quipdesk_lang::sigmoid;
use quipdesk_neural::SentenceEncoder;
use serde::Serialize;

use crate::query::WEEK_DAYS;
use crate::terms::{TermSet, jaccard, term_set};
use crate::{Document, Error, Hit, Kind, Query};
use signals::{Gauge, excerpt};
pub use signals::{Signal, Signals};
pub use weights::Weights;

/// How many passages of each kind the encoder reads, unless more are asked for.
const SHORTLIST: usize = 7;
const WORDS_EMBEDDED: usize = 50;
const WORDS_COMPARED: usize = 80;
/// Passages that share this much of their terms say the same.
const REPEAT: f32 = 0.7;
/// More would let one long article crowd out the rest.
const PARAGRAPHS_PER_ARTICLE: usize = 2;

// The paper's rated documents have no dates or article titles, so these are not among the weights.
/// The log-odds for the opening of the article on a name in the headline.
const INTRODUCTION: f32 = 2.2;
/// The log-odds against news at the far end of the week, or of no known day.
const STALENESS: f32 = 0.5;

/// A passage and its standing.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Ranked {
    /// The news item or paragraph.
    #[serde(flatten)]
    pub document: Document,
    /// The source that offered it.
    pub source: String,
    /// From 0 to 1.
    pub score: f32,
}

/// Shortlists passages by their words, then lets a sentence encoder have its say if there is one.
#[derive(Default)]
pub struct Ranker {
    encoder: Option<SentenceEncoder>,
}

struct Candidate<'a> {
    source: &'a str,
    document: Document,
    signals: Signals,
    prior: f32,
}

impl Ranker {
    /// A ranker that also compares embeddings. Its weights suit [`SentenceEncoder::DEFAULT_MODEL`].
    pub fn with_encoder(encoder: SentenceEncoder) -> Self {
        Self { encoder: Some(encoder) }
    }

    /// The signals of each passage, for fitting weights.
    pub fn signals(&self, query: &Query, passages: &[Document]) -> Result<Vec<Signals>, Error> {
        let gauge = Gauge::new(query);
        let mut signals: Vec<_> = passages.iter().map(|passage| gauge.read(passage)).collect();
        self.embed(query, passages.iter().zip(&mut signals).collect())?;
        Ok(signals)
    }

    /// The best distinct passages, best first, out of what each named source offers.
    pub(crate) fn rank(
        &self,
        query: &Query,
        offers: Vec<(&str, Hit)>,
        count: usize,
    ) -> Result<Vec<Ranked>, Error> {
        let gauge = Gauge::new(query);
        let candidates = offers.into_iter().map(|(source, hit)| Candidate {
            source,
            signals: gauge.read(&hit.document),
            prior: prior(query, &hit),
            document: hit.document,
        });
        let mut candidates: Vec<_> = candidates.filter(Candidate::has_any_word).collect();
        sort(&mut candidates, Weights::shipped(false));
        // Each kind has its own places, or a busy week's news would take them all.
        let kinds: (Vec<_>, Vec<_>) =
            candidates.into_iter().partition(|c| c.document.kind == Kind::News);
        let best = |kind| distinct(kind, count.max(SHORTLIST));
        let mut shortlist: Vec<_> = <[_; 2]>::from(kinds).into_iter().flat_map(best).collect();

        self.embed(query, shortlist.iter_mut().map(|c| (&c.document, &mut c.signals)).collect())?;
        let weights = Weights::shipped(self.encoder.is_some());
        sort(&mut shortlist, weights);
        let ranked = shortlist.into_iter().map(|candidate| Ranked {
            score: (1000.0 * sigmoid(candidate.logit(weights))).round() / 1000.0,
            source: candidate.source.into(),
            document: candidate.document,
        });
        Ok(ranked.collect())
    }

    /// Fills in [`Signal::Embedding`].
    fn embed(&self, query: &Query, passages: Vec<(&Document, &mut Signals)>) -> Result<(), Error> {
        let Some(encoder) = self.encoder.as_ref().filter(|_| !passages.is_empty()) else {
            return Ok(());
        };
        let excerpts: Vec<_> =
            passages.iter().map(|(passage, _)| excerpt(passage, WORDS_EMBEDDED)).collect();
        let texts: Vec<&str> =
            [&query.text].into_iter().chain(&excerpts).map(String::as_str).collect();
        let vectors = encoder.embed(&texts)?;
        for ((_, signals), vector) in passages.into_iter().zip(&vectors[1..]) {
            signals[Signal::Embedding as usize] =
                vectors[0].iter().zip(vector).map(|(a, b)| a * b).sum();
        }
        Ok(())
    }
}

impl Candidate<'_> {
    fn logit(&self, weights: &Weights) -> f32 {
        weights.logit(&self.signals) + self.prior
    }

    /// An article reached through a redirect may have none of the story's words.
    fn has_any_word(&self) -> bool {
        self.signals[Signal::Words as usize] > 0.0 || self.prior > 0.0
    }
}

fn prior(query: &Query, Hit { document, introduces }: &Hit) -> f32 {
    match (document.kind, query.date, document.date) {
        (Kind::News, Some(_), None) => -STALENESS,
        (Kind::News, Some(ours), Some(theirs)) => {
            -STALENESS * (ours - theirs).get_days().abs() as f32 / WEEK_DAYS as f32
        }
        _ if introduces.as_ref().is_some_and(|name| query.headline_mentions(name)) => INTRODUCTION,
        _ => 0.0,
    }
}

/// Ties fall by id, so that the order in which sources answer does not matter.
fn sort(candidates: &mut [Candidate], weights: &Weights) {
    candidates.sort_by(|a, b| {
        let by_score = b.logit(weights).total_cmp(&a.logit(weights));
        by_score.then_with(|| a.document.id.cmp(&b.document.id))
    });
}

/// The first few that repeat no earlier one.
fn distinct(candidates: Vec<Candidate>, count: usize) -> Vec<Candidate> {
    let mut kept: Vec<(Candidate, TermSet)> = Vec::new();
    for candidate in candidates {
        let Document { id, title, .. } = &candidate.document;
        let terms = term_set(&excerpt(&candidate.document, WORDS_COMPARED));
        let siblings =
            kept.iter().filter(|(c, _)| c.document.id == *id && c.document.title == *title);
        if siblings.count() < PARAGRAPHS_PER_ARTICLE
            && kept.iter().all(|(_, known)| jaccard(known, &terms) < REPEAT)
        {
            kept.push((candidate, terms));
        }
        if kept.len() == count {
            break;
        }
    }
    kept.into_iter().map(|(candidate, _)| candidate).collect()
}
