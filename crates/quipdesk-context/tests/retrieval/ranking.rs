//! Fits the ranking weights to the paper's relevance votes, and cross-validates them.

use std::array;

use quipdesk_context::{Document, Kind, Query, Ranker, Signal, Signals, Weights};
use quipdesk_core::Story;
use quipdesk_ingest::TableSpec;
use quipdesk_lang::Lang;
use quipdesk_neural::SentenceEncoder;
use serde::Deserialize;
use strum::VariantArray;

use crate::measured::{model, rows, tagger};

const FOLDS: usize = 10;
/// The votes are noisy, so the penalty is as heavy as all of them together.
const RIDGE: f32 = 1.0;
const SWEEPS: usize = 50;
/// A random order scores 0.347.
const FLOOR: f32 = 0.38;

#[derive(Deserialize)]
struct Row {
    title: String,
    text: String,
    votes: Vec<f32>,
}

struct Rated {
    signals: Signals,
    /// The share of raters who found it relevant.
    share: f32,
    is_empty: bool,
}

/// Each lede's documents, in the paper's order.
fn ledes() -> Vec<Vec<Rated>> {
    let encoder = SentenceEncoder::load(&model(SentenceEncoder::DEFAULT_MODEL)).unwrap();
    let (tagger, ranker) = (tagger(), Ranker::with_encoder(encoder));
    let passage = |Row { title, text, .. }: &Row| {
        let is_news = !["", "Wikipedia"].contains(&title.as_str());
        let story = Story { body: text.clone(), ..Story::new(if is_news { title } else { "" }) };
        Document::new(story, Some(if is_news { Kind::News } else { Kind::Reference }))
    };
    let rated = |(row, signals): (&Row, Signals)| Rated {
        signals,
        share: mean(row.votes.iter().copied()),
        is_empty: row.text.is_empty(),
    };
    let spec = TableSpec::new("headline", &[]).field("lede", &[]);
    let ledes = rows("paper_retrieval.jsonl.gz", &spec).into_iter().map(|lede| {
        let story = Story { body: lede.get("lede").unwrap().into(), ..Story::new(lede.required()) };
        let query = Query::new(&story, Lang::En, Some(&tagger)).unwrap();
        let rows: Vec<Row> = serde_json::from_str(lede.cells.last().unwrap()).unwrap();
        let passages: Vec<_> = rows.iter().map(passage).collect();
        rows.iter().zip(ranker.signals(&query, &passages).unwrap()).map(rated).collect()
    });
    ledes.collect()
}

fn mean(values: impl Iterator<Item = f32>) -> f32 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

/// Ridge regression with no negative weight, on how a document differs from its lede's others.
/// Raters differ far more in leniency than documents do in relevance, and this cancels it.
fn fit<'a>(ledes: impl Iterator<Item = &'a Vec<Rated>>, used: &[Signal]) -> Weights {
    let mut examples: Vec<(Signals, f32)> = Vec::new();
    for lede in ledes {
        let documents = || lede.iter().filter(|document| !document.is_empty);
        let centred =
            |document: &Rated, of: &dyn Fn(&Rated) -> f32| of(document) - mean(documents().map(of));
        examples.extend(documents().map(|document| {
            (
                array::from_fn(|at| centred(document, &|d| d.signals[at])),
                centred(document, &|d| d.share),
            )
        }));
    }
    let mut weights = Weights::default();
    for &signal in used.iter().cycle().take(SWEEPS * used.len()) {
        weights.signals.remove(&signal);
        let at = signal as usize;
        let covariance = mean(examples.iter().map(|(x, y)| x[at] * (y - weights.logit(x))));
        let variance = mean(examples.iter().map(|(x, _)| x[at] * x[at]));
        weights.signals.insert(signal, (covariance / (variance * (1.0 + RIDGE))).max(0.0));
    }
    weights
}

/// 1 if most raters found the document relevant.
fn success(document: &Rated) -> f32 {
    f32::from(document.share > 0.5)
}

/// The success of each lede's first document, by weights that never saw that lede.
fn cross_validate(ledes: &[Vec<Rated>], used: &[Signal]) -> Vec<f32> {
    let others = |fold| ledes.iter().enumerate().filter(move |(at, _)| at % FOLDS != fold);
    let folds: [Weights; FOLDS] =
        array::from_fn(|fold| fit(others(fold).map(|(_, lede)| lede), used));
    let first = |(lede, weights): (&Vec<Rated>, &Weights)| {
        let score = |d: &Rated| if d.is_empty { f32::MIN } else { weights.logit(&d.signals) };
        success(lede.iter().min_by(|a, b| score(b).total_cmp(&score(a))).unwrap())
    };
    ledes.iter().zip(folds.iter().cycle()).map(first).collect()
}

/// The mean gain over the paper's order, and half the width of its 95% interval.
fn paired_gain(ledes: &[Vec<Rated>], ours: &[f32]) -> (f32, f32) {
    let gains = || ledes.iter().zip(ours).map(|(lede, ours)| ours - success(&lede[0]));
    let gain = mean(gains());
    (
        gain,
        1.96 * (mean(gains().map(|each| (each - gain).powi(2))) / (ours.len() - 1) as f32).sqrt(),
    )
}

fn cosine(a: &Weights, b: &Weights) -> f32 {
    let dot =
        |a: &Weights, b: &Weights| a.signals.iter().map(|(s, w)| w * b.signals[s]).sum::<f32>();
    dot(a, b) / (dot(a, a) * dot(b, b)).sqrt()
}

#[test]
#[ignore = "needs models and data"]
fn the_shipped_weights_are_the_fitted_ones_and_beat_chance() {
    let ledes = ledes();
    let outcomes = [false, true].map(|has_encoder| {
        let mut used = Signal::VARIANTS.to_vec();
        used.retain(|&signal| has_encoder || signal != Signal::Embedding);
        let (ours, fitted) = (cross_validate(&ledes, &used), fit(ledes.iter(), &used));
        let (accuracy, (gain, margin)) = (mean(ours.iter().copied()), paired_gain(&ledes, &ours));
        println!("encoder {has_encoder}: {accuracy:.3}, {gain:+.3} ± {margin:.3} on the paper; {fitted:?}");
        (accuracy, cosine(&fitted, Weights::shipped(has_encoder)))
    });
    assert!(
        outcomes.iter().all(|&(accuracy, alike)| accuracy >= FLOOR && alike > 0.99),
        "{outcomes:?}"
    );
}
