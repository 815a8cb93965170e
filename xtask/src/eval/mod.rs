//! Measurements on public data. Each fails if its figure is below the documented floor.

mod language;
mod teco;
mod wordplay;

use std::fmt;

use anyhow::Result;
use clap::ValueEnum;
use quipdesk_lang::Lang;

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

/// A share of trials. Displays with its 95% Wilson interval.
#[derive(Clone, Copy)]
pub struct Rate {
    hits: usize,
    trials: usize,
}

impl Rate {
    pub fn of(outcomes: impl IntoIterator<Item = bool>) -> Self {
        let (hits, trials) = outcomes
            .into_iter()
            .fold((0, 0), |(hits, trials), hit| (hits + usize::from(hit), trials + 1));
        Self { hits, trials }
    }

    pub fn share(self) -> f64 {
        self.hits as f64 / self.trials as f64
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (share, pull) = (self.share(), 1.96 * 1.96 / self.trials as f64);
        let reach = (pull * share * (1.0 - share) + pull * pull / 4.0).sqrt();
        let [low, high] = [-reach, reach]
            .map(|reach| (100.0 * (share + pull / 2.0 + reach) / (1.0 + pull)).abs());
        write!(f, "{:.1}% ({low:.0}-{high:.0}, of {})", 100.0 * share, self.trials)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rate_shows_its_wilson_interval() {
        assert_eq!(Rate::of((0..100).map(|trial| trial < 40)).to_string(), "40.0% (31-50, of 100)");
        assert_eq!(Rate::of([false; 10]).to_string(), "0.0% (0-28, of 10)");
    }
}
