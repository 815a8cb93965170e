//! Measurements on public data. Each fails if its figure is below the documented floor.

mod language;
mod teco;
mod wordplay;

use anyhow::Result;
use clap::ValueEnum;
use quipdesk_lang::Lang;
use quipdesk_study::Rate;

#[derive(Clone, Copy, ValueEnum)]
pub enum Check {
    /// Part-of-speech accuracy on the treebank's test set
    Tagger,
    /// Grim and harmless test headlines withheld
    Sensitivity,
    /// Failures and variety of the default method on the test headlines
    Variety,
    /// `count` and `tfidf` against the TECo paper's picks
    Paper,
    /// The ranker's scores against the ratings of TECo's volunteers
    Agreement,
}

pub fn run(lang: Lang, checks: &[Check]) -> Result<()> {
    let checks = if checks.is_empty() { Check::value_variants() } else { checks };
    checks.iter().try_for_each(|check| match check {
        Check::Tagger => language::tagger(lang),
        Check::Sensitivity => language::sensitivity(lang),
        Check::Variety => wordplay::variety(lang),
        Check::Paper if lang == Lang::Pt => teco::picks(),
        Check::Agreement if lang == Lang::Pt => teco::agreement(),
        Check::Paper | Check::Agreement => Ok(()),
    })
}
