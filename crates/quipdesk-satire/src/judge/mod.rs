//! Estimates the chance that an editor could use a line.
//!
//! It is a logistic model of what the words show and, for English, of what the shipped writer makes
//! of the line: how likely it finds each token, and its inner states while reading. Left at that
//! it would tell its favourite joke about every eighth story, so worn phrases carry a handicap.

mod signals;

use std::sync::{Arc, LazyLock};

use quipdesk_lang::{Lang, capitalise, plain_words, sigmoid};
use quipdesk_neural::Generator;
use rustc_hash::FxHashMap;
use serde::Deserialize;

use crate::{House, Pitch, Result, prompt, terms::Terms};

/// As `cargo xtask satire judge` writes them.
#[derive(Deserialize)]
struct Weights {
    /// The writer's layers whose states are read.
    layers: Vec<usize>,
    /// Over the signals of the words alone.
    plain: Linear,
    /// Over those and the writer's.
    full: Linear,
}

#[derive(Deserialize)]
struct Linear {
    bias: f32,
    weights: Vec<f32>,
    /// What a line loses for each run of three words that would otherwise win too often.
    worn: FxHashMap<String, f32>,
}

impl Linear {
    fn score(&self, line: &str, signals: &[f32]) -> f32 {
        assert_eq!(signals.len(), self.weights.len(), "the judge is fitted to these signals");
        let merit: f32 = signals.iter().zip(&self.weights).map(|(x, weight)| x * weight).sum();
        let words: Vec<_> = plain_words(line).collect();
        let handicaps = words.windows(3).filter_map(|phrase| self.worn.get(&phrase.join(" ")));
        sigmoid(self.bias + merit - handicaps.copied().fold(0.0, f32::max))
    }
}

static WEIGHTS: LazyLock<Weights> = LazyLock::new(|| {
    serde_json::from_str(quipdesk_pack_satire_judge::WEIGHTS).expect("the pack holds the weights")
});

/// Scores lines. The default reads the words alone, and needs no model.
#[derive(Clone, Default)]
pub struct Judge {
    reader: Option<Arc<Generator>>,
}

impl Judge {
    /// A judge that also reads English lines through a writer, which must be the
    /// [shipped](House::shipped) one.
    pub fn reading_with(shipped: &House) -> Self {
        Self { reader: Some(Arc::clone(&shipped.generator)) }
    }

    /// From 0 to 1 for each line.
    pub fn score(&self, pitch: &Pitch, lines: &[&str]) -> Result<Vec<f32>> {
        let Weights { layers, plain, full } = &*WEIGHTS;
        let model = if self.reader(pitch).is_some() { full } else { plain };
        let signals = self.signals(pitch, lines, layers)?;
        Ok(lines.iter().zip(signals).map(|(line, signals)| model.score(line, &signals)).collect())
    }

    /// What each line is scored by, for fitting the weights. Those of the words alone come first.
    pub fn signals(
        &self,
        pitch: &Pitch,
        lines: &[&str],
        layers: &[usize],
    ) -> Result<Vec<Vec<f32>>> {
        let story = Terms::of(pitch.locale.lang.language(), pitch.premise);
        let lines: Vec<_> = lines.iter().map(|line| uniform(line, &story)).collect();
        let mut signals = signals::of_words(pitch, &story, &lines);
        if let Some(reader) = self.reader(pitch) {
            let news =
                reader.prompt(&(prompt::news(pitch.premise, None) + &prompt::cue(None)), "")?;
            let lines: Vec<_> = lines.iter().map(|line| prompt::line(line)).collect();
            let lines: Vec<_> = lines.iter().map(String::as_str).collect();
            for (signals, reading) in signals.iter_mut().zip(reader.read(&news, &lines, layers)?) {
                signals.extend(signals::of_reading(&reading));
            }
        }
        Ok(signals)
    }

    fn reader(&self, pitch: &Pitch) -> Option<&Generator> {
        self.reader.as_deref().filter(|_| pitch.locale.lang == Lang::En)
    }
}

/// A line with capitals only at its start and on the story's names. The lines that the judge was
/// fitted to were rated in lower case, and every drafter has its own habits.
fn uniform(line: &str, story: &Terms) -> String {
    let line = line.to_lowercase().replace('’', "'");
    let pieces = line.split_inclusive(|c: char| !c.is_alphanumeric()).flat_map(|piece| {
        let (word, mark) =
            piece.split_at(piece.trim_end_matches(|c: char| !c.is_alphanumeric()).len());
        let own = story.0.iter().find(|term| term.text.to_lowercase() == word);
        [own.map_or(word, |term| &term.text), mark]
    });
    capitalise(&pieces.collect::<String>())
}

#[cfg(test)]
mod tests {
    use quipdesk_core::{Assignment, Brief, Story};

    use super::*;

    #[test]
    fn a_line_is_read_the_same_in_any_case() {
        let story = Terms::of(Lang::En.language(), "Delay for NASA, says André");
        let line = uniform("Crew Blames Nasa’s DELAY On André", &story);
        assert_eq!(line, "Crew blames NASA's delay on André");
    }

    #[test]
    fn the_words_alone_put_a_line_about_the_story_first() {
        let (story, brief) = (Story::new("Airline raises baggage fees"), Brief::default());
        let assignment = Assignment::new(&story, &brief).unwrap();
        let lines = ["Airline says baggage fees hurt it more than you", "Duck regrets the opera"];
        let scores = Judge::default().score(&Pitch::new(&assignment, &[], ""), &lines).unwrap();
        assert!(scores[0] > scores[1], "{scores:?}");
    }
}
