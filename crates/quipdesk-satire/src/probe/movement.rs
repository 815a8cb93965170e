//! How far a line has moved.

use std::collections::{BTreeMap, BTreeSet};

use quipdesk_lang::{Lang, plain_words};
use serde::Serialize;

use super::{Change, Variant};
use crate::terms::Terms;

/// How far one line is from another. Both measures run from 0, for the same words, to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Distance {
    /// The share of the two lines' words that only one of them has.
    pub words: f32,
    /// One less the cosine of their content words' vectors.
    pub meaning: f32,
}

impl Distance {
    pub(super) fn between(lang: Lang, lines: [&str; 2]) -> Self {
        let [a, b] = lines.map(|line| plain_words(line).collect::<BTreeSet<_>>());
        if a == b {
            return Self::default();
        }
        let words = a.symmetric_difference(&b).count() as f32 / a.union(&b).count() as f32;
        let language = lang.language();
        let [a, b] = lines.map(|line| Terms::of(language, line).direction(language));
        Self { words, meaning: (1.0 - a.cosine(&b)).clamp(0.0, 1.0) }
    }
}

/// What each kind of change did. Variants without a line to compare are not counted.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Summary(pub BTreeMap<Change, Tally>);

/// What one kind of change did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Tally {
    /// How many variants were compared.
    pub variants: usize,
    /// How many of their lines have other words than the unchanged context's.
    pub moved: usize,
    /// The mean over all of them.
    pub distance: Distance,
}

impl Summary {
    /// Counts these variants too, which may be another story's.
    pub fn add(&mut self, variants: &[Variant]) {
        for (change, distance) in variants.iter().filter_map(|it| Some((it.change, it.distance?))) {
            let Tally { variants, moved, distance: mean } = self.0.entry(change).or_default();
            *variants += 1;
            *moved += usize::from(distance.words > 0.0);
            mean.words += (distance.words - mean.words) / *variants as f32;
            mean.meaning += (distance.meaning - mean.meaning) / *variants as f32;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_paraphrase_is_far_in_words_and_near_in_meaning() {
        let from = |line| Distance::between(Lang::En, ["Doctors buy cars", line]);
        assert_eq!(from("DOCTORS BUY CARS!"), Distance::default());
        assert_eq!(from("Doctors buy boats").words, 0.5);
        let (near, far) =
            (from("Physicians purchase vehicles"), from("Volcano frightens penguins"));
        assert_eq!((near.words, far.words), (1.0, 1.0));
        assert!(near.meaning + 0.2 < far.meaning, "{near:?} {far:?}");
    }
}
