//! Comparisons with the recommendations that the TECo study published and had rated.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use quipdesk::{
    Brief, Desk, Expression, Method, Setup, Story, WordplayOptions, ingest::Source,
    read_expressions,
};
use quipdesk_core::{Assignment, Writer};
use quipdesk_lang::Lang;
use quipdesk_wordplay::{Bank, Wordplay, fitting::key};
use serde::Deserialize;

use super::Rate;
use crate::{corpus, paths};

#[derive(Deserialize)]
struct Row {
    headline: String,
    methods: BTreeMap<String, Pick>,
}

#[derive(Deserialize)]
struct Pick {
    proverb: String,
    relatedness: Vec<f64>,
    funniness: Vec<f64>,
}

fn rows() -> Result<Vec<Row>> {
    corpus::rows("pt/teco_recommendations.jsonl")
}

pub fn picks() -> Result<()> {
    let proverbs = read_expressions(&Source::File(paths::data("pt/teco_proverbs.txt")))?;
    let desk = Desk::new(Setup { expressions: Some(proverbs), ..Setup::default() })?;
    let brief = Brief { allow_sensitive: true, allow_profanity: true, ..Brief::default() };
    for method in [Method::Count, Method::Tfidf] {
        let options =
            WordplayOptions { brief: brief.clone(), method, ..WordplayOptions::default() };
        let mut same = Vec::new();
        for row in rows()? {
            let report =
                desk.wordplay(&quipdesk::ingest::story_from_text(&row.headline)?, &options)?;
            let (ours, theirs) =
                (&report.suggestions[0].text, &row.methods[&method.to_string()].proverb);
            same.push(key(ours) == key(theirs));
            if key(ours) != key(theirs) {
                println!("{}: {ours:?}, not {theirs:?}", row.headline);
            }
        }
        let same = Rate::of(same);
        println!("{method} gives the paper's pick: {same}");
        ensure!(same.share() == 1.0, "{method} departs from the paper");
    }
    Ok(())
}

/// Most of these proverbs are not in the bank, so the ranker knows only their words.
pub fn agreement() -> Result<()> {
    let brief = Brief { locale: Some(Lang::Pt.into()), ..Brief::default() };
    let mean = |votes: &[f64]| votes.iter().sum::<f64>() / votes.len() as f64;
    let (mut scores, mut related, mut funny) = (Vec::new(), Vec::new(), Vec::new());
    for row in rows()? {
        let story = Story::new(row.headline);
        let assignment = Assignment::new(&story, &brief)?;
        let distinct: BTreeMap<&str, &Pick> =
            row.methods.values().map(|pick| (pick.proverb.as_str(), pick)).collect();
        for (proverb, pick) in distinct {
            let bank = Bank::new(Lang::Pt, [&Expression::new(proverb)?]);
            let unchanged =
                Wordplay::new(&bank).write(&assignment)?.find(|line| line.swaps.is_empty());
            scores.push(f64::from(unchanged.context("the proverb was not offered")?.score));
            related.push(mean(&pick.relatedness));
            funny.push(mean(&pick.funniness));
        }
    }
    let [related, funny] = [related, funny].map(|votes| spearman(&scores, &votes));
    println!(
        "Spearman over {} rated proverbs: {related:.2} with relatedness, {funny:.2} with funniness",
        scores.len()
    );
    ensure!(related > 0.0, "the ranker disagrees with the volunteers");
    Ok(())
}

fn spearman(a: &[f64], b: &[f64]) -> f64 {
    // Centred, with ties sharing their mean rank.
    let ranks = |values: &[f64]| -> Vec<f64> {
        values
            .iter()
            .map(|x| values.iter().map(|y| f64::from(x.total_cmp(y) as i8)).sum())
            .collect()
    };
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(x, y)| x * y).sum::<f64>();
    let (a, b) = (ranks(a), ranks(b));
    dot(&a, &b) / (dot(&a, &a) * dot(&b, &b)).sqrt()
}

#[cfg(test)]
mod tests {
    #[test]
    fn spearman_compares_ranks_with_ties() {
        assert_eq!(super::spearman(&[1.0, 2.0, 30.0], &[9.0, 5.0, 4.0]), -1.0);
        assert!(
            (super::spearman(&[1.0, 2.0, 3.0, 4.0], &[1.0, 1.0, 2.0, 3.0]) - 0.9487).abs() < 1e-4
        );
    }
}
