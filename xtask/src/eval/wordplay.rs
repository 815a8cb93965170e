//! The default method on many real headlines.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use quipdesk::{Desk, WordplayOptions};
use quipdesk_lang::Lang;
use rayon::prelude::*;

use super::Rate;
use crate::corpus::{self, Fold};

pub fn variety(lang: Lang) -> Result<()> {
    let mut stories = corpus::headlines(lang)?;
    stories.retain(|key, _| Fold::of(key) == Fold::Test);
    let (desk, options) = (Desk::default(), WordplayOptions::default());
    let reports: Vec<_> =
        stories.par_iter().map(|(_, story)| desk.wordplay(story, &options)).collect();
    let failed = Rate::of(
        reports.iter().map(|report| !report.as_ref().is_ok_and(|report| report.lang == Some(lang))),
    );

    let firsts: Vec<_> =
        reports.iter().flatten().filter_map(|report| report.suggestions.first()).collect();
    let mut uses = BTreeMap::new();
    firsts.iter().for_each(|line| *uses.entry(&line.source).or_insert(0) += 1);
    let (commonest, _) = uses.iter().max_by_key(|(_, count)| **count).context("no lines")?;
    let repeated = Rate::of(firsts.iter().map(|line| line.source == **commonest));
    let bent = Rate::of(firsts.iter().map(|line| !line.swaps.is_empty()));
    println!("{lang} failed or taken for another language: {failed}");
    println!(
        "{lang} first lines: {} sources, the commonest in {repeated}; bent {bent}",
        uses.len()
    );
    ensure!(failed.share() <= 0.005, "too many headlines fail");
    ensure!(repeated.share() <= 0.03, "{commonest:?} is the answer to too much");
    Ok(())
}
