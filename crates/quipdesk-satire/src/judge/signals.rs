//! What can be measured of a line. The judge's weights follow this order.

use quipdesk_lang::plain_words;
use quipdesk_neural::Reading;

use crate::{Pitch, terms::Terms};

/// The twist comes in about this many words or tokens at the end.
const TWIST: usize = 3;

/// How each line's words relate to the story's, in any language.
pub fn of_words(pitch: &Pitch, story: &Terms, lines: &[String]) -> Vec<Vec<f32>> {
    let language = pitch.locale.lang.language();
    let (direction, subjects) = (story.direction(language), story.subjects());
    let story_words: Vec<String> = plain_words(pitch.premise).collect();
    let signals = |line: &String| {
        let (terms, words) = (Terms::of(language, line), plain_words(line).collect::<Vec<_>>());
        let (shared, different) = (terms.shared(story), terms.keys().len());
        let twist = Terms(terms.0[terms.0.len().saturating_sub(TWIST)..].to_vec());
        let fresh = terms.without(story);
        let is_quoted = |pair: &&[String]| story_words.windows(2).any(|theirs| theirs == *pair);
        let length = words.len() as f32 / 10.0;
        vec![
            terms.direction(language).cosine(&direction),
            fresh.direction(language).cosine(&direction),
            f32::from(shared >= 1),
            f32::from(shared >= 2),
            f32::from(shared >= 3),
            share(shared, different),
            share(shared, story.keys().len()),
            f32::from(subjects.first().is_some_and(|subject| terms.has(subject))),
            share(twist.shared(story), TWIST),
            share(words.windows(2).filter(is_quoted).count(), words.len()),
            (terms.0.len() - different) as f32,
            mean(fresh.0.iter().map(|term| term.zipf)),
            length,
            length * length,
            f32::from(line.contains(',')),
        ]
    };
    lines.iter().map(signals).collect()
}

/// How likely the writer finds a line, then its last state and its mean state.
pub fn of_reading(Reading { log_probabilities, states }: &Reading) -> Vec<f32> {
    // The last is of ending the whole text, which one line does not.
    let tokens = &log_probabilities[..states.len()];
    let likelihood = [
        tokens.iter().sum(),
        mean(tokens.iter().copied()),
        tokens.iter().copied().fold(0.0, f32::min),
        mean(tokens.iter().copied().rev().skip(1).take(TWIST)),
        mean(tokens.last().copied().into_iter()),
    ];
    let last = states.last().map_or(&[][..], Vec::as_slice);
    let means = (0..last.len()).map(|unit| mean(states.iter().map(|state| state[unit])));
    likelihood.into_iter().chain(last.iter().copied()).chain(means).collect()
}

fn share(part: usize, whole: usize) -> f32 {
    part as f32 / whole.max(1) as f32
}

fn mean(values: impl ExactSizeIterator<Item = f32>) -> f32 {
    let count = values.len().max(1) as f32;
    values.sum::<f32>() / count
}
