//! Krippendorff's alpha: how much better raters agree than chance would have them.

use itertools::iproduct;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use crate::{Estimate, Question, statistics::quantile};

const RESAMPLES: usize = 1_000;

/// Alpha over the votes that each item got, ordinal unless the question is nominal, with an
/// interval from resampling the items. There is none without two votes on an item and two answers
/// that differ.
pub fn alpha(question: &Question, items: impl Iterator<Item = Vec<u8>>) -> Option<Estimate> {
    let tally = |votes: Vec<u8>| -> Vec<f64> {
        question.scale().map(|value| votes.iter().filter(|&&v| v == value).count() as f64).collect()
    };
    let tallies: Vec<_> = items.filter(|votes| votes.len() > 1).map(tally).collect();
    let (size, is_nominal) = (question.choices.len(), question.is_nominal);
    let value = of_tallies(tallies.iter(), size, is_nominal)?;

    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    let resample = |_| {
        let drawn = tallies.iter().map(|_| &tallies[rng.random_range(..tallies.len())]);
        of_tallies(drawn, size, is_nominal)
    };
    let mut resampled: Vec<_> = (0..RESAMPLES).filter_map(resample).collect();
    let [low, high] = [0.025, 0.975].map(|share| quantile(&mut resampled, share));
    Some(Estimate { value, interval: low.zip(high).filter(|_| tallies.len() > 1).map(Into::into) })
}

/// A tally says how many of an item's raters made each of `size` choices.
fn of_tallies<'a>(
    tallies: impl Iterator<Item = &'a Vec<f64>>,
    size: usize,
    is_nominal: bool,
) -> Option<f64> {
    let pairs = || iproduct!(0..size, 0..size).filter(|(low, high)| low < high);
    let (mut totals, mut coincidences) = (vec![0.0; size], vec![0.0; size * size]);
    for tally in tallies {
        let others = tally.iter().sum::<f64>() - 1.0;
        pairs().for_each(|(a, b)| coincidences[a * size + b] += tally[a] * tally[b] / others);
        totals.iter_mut().zip(tally).for_each(|(total, count)| *total += count);
    }
    let distance = |a: usize, b: usize| {
        let between = totals[a..=b].iter().sum::<f64>() - (totals[a] + totals[b]) / 2.0;
        if is_nominal { 1.0 } else { between * between }
    };
    let observed: f64 = pairs().map(|(a, b)| coincidences[a * size + b] * distance(a, b)).sum();
    let expected: f64 = pairs().map(|(a, b)| totals[a] * totals[b] * distance(a, b)).sum();
    (expected > 0.0).then(|| 1.0 - (totals.iter().sum::<f64>() - 1.0) * observed / expected)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Form;

    /// The example with missing data in Krippendorff's "Computing Krippendorff's Alpha-Reliability".
    #[test]
    fn gives_the_published_values() {
        let units =
            ["111", "2232", "3333", "3333", "2222", "1234", "4444", "1121", "2222", "555", "11"];
        let tally = |unit: &str| ('1'..='5').map(|v| unit.matches(v).count() as f64).collect();
        let tallies: Vec<Vec<f64>> = units.map(tally).into();
        let alphas = [true, false].map(|nominal| of_tallies(tallies.iter(), 5, nominal).unwrap());
        assert_eq!(alphas.map(|alpha| format!("{alpha:.3}")), ["0.743", "0.815"]);
    }

    #[test]
    fn lone_votes_and_one_answer_throughout_say_nothing() {
        let of = |items: &[&[u8]]| {
            alpha(&Form::Retrieval.questions()[0], items.iter().map(|votes| votes.to_vec()))
        };
        assert_eq!([of(&[&[0], &[1]]), of(&[&[1, 1], &[1, 1]])], [None; 2]);
        assert_eq!(of(&[&[1, 1], &[0, 0], &[1]]).unwrap().value, 1.0);
    }
}
