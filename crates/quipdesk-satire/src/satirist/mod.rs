//! Takes a story from pitch to ordered lines.

mod load;

pub use load::Models;
use quipdesk_core::{Assignment, Passage, Style, Suggestion, Suggestions, Writer};
use quipdesk_lang::{Case, Lang, pack::Pack};
use quipdesk_neural::{Checkpoint, Summarizer};

use crate::{
    Archive, Drafter, Error, Judge, Pitch, Result, Seen,
    sift::{Candidate, Sieve},
};

/// The lines that the judge reads for a shortlist of five. Reading costs as much as writing.
const USUAL_JUDGED: usize = 48;
const JUDGED_PER_FURTHER_LINE: usize = 4;
/// The Jaccard index of their own content words from which two lines tell the same joke.
const SAME_JOKE: f32 = 0.4;

/// The models and lists that satire is written with. It can be shared between threads.
pub struct Satirist {
    drafter: Box<dyn Drafter>,
    /// The paper's models have none: their lines keep the order of their search.
    judge: Option<Judge>,
    summarizer: Option<Summarizer>,
    seen: Vec<Pack<Seen>>,
    archive: Archive,
}

impl Satirist {
    /// A satirist with any drafter. Without a judge, lines keep the drafter's order.
    pub fn new(drafter: impl Drafter + 'static, judge: Option<Judge>) -> Self {
        Self {
            drafter: Box::new(drafter),
            judge,
            summarizer: None,
            seen: vec![Pack::embedded(quipdesk_pack_satire_judge::SEEN)],
            archive: Archive::default(),
        }
    }

    /// Condenses each English article with this T5 or BART model before writing.
    pub fn with_summarizer(self, model: &Checkpoint) -> Result<Self> {
        Ok(Self { summarizer: Some(Summarizer::load(model)?), ..self })
    }

    /// Flags lines that are close to a headline in `archive`.
    #[must_use]
    pub fn with_archive(self, archive: Archive) -> Self {
        Self { archive, ..self }
    }

    /// Fails unless it can write in this language.
    pub fn check(&self, lang: Lang) -> Result<()> {
        if self.drafter.writes(lang) { Ok(()) } else { Err(Error::NeedsEndpoint(lang)) }
    }

    /// A summary of the pitch's document, if one is wanted and there is more than a headline.
    fn summary(&self, pitch: &Pitch) -> Result<Option<String>> {
        let is_worth_it = pitch.locale.lang == Lang::En && pitch.document != pitch.premise;
        let summarizer = self.summarizer.as_ref().filter(|_| is_worth_it);
        let document = self.drafter.readable(&pitch.document);
        Ok(summarizer.map(|summarizer| summarizer.summarize(document)).transpose()?)
    }

    /// The candidates with their scores, best first.
    fn order(&self, pitch: &Pitch, mut lines: Vec<Candidate>) -> Result<Vec<(f32, Candidate)>> {
        let Some(judge) = &self.judge else {
            // No line outscores one that the drafter preferred, or the shortlist would reorder them.
            let scored = lines.into_iter().scan(1.0f32, |score, line| {
                *score = score.min(line.fluency.map_or(0.0, f32::exp));
                Some((*score, line))
            });
            return Ok(scored.collect());
        };
        lines.sort_by(|a, b| b.fluency.unwrap_or(0.0).total_cmp(&a.fluency.unwrap_or(0.0)));
        lines.truncate(USUAL_JUDGED + JUDGED_PER_FURTHER_LINE * pitch.further_lines());
        let texts: Vec<_> = lines.iter().map(|line| line.text.as_str()).collect();
        let mut scored: Vec<_> = judge.score(pitch, &texts)?.into_iter().zip(lines).collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut kept: Vec<(f32, Candidate)> = Vec::new();
        for (score, line) in scored {
            if kept.iter().all(|(_, better)| better.twist.overlap(&line.twist) < SAME_JOKE) {
                kept.push((score, line));
            }
        }
        Ok(kept)
    }

    fn suggestion(&self, pitch: &Pitch, (score, line): (f32, Candidate)) -> Suggestion {
        let (lang, score) = (pitch.locale.lang, (score * 100.0).round() / 100.0);
        let (usual_case, label, its_angle) = match lang {
            Lang::En => (Case::Title, "Satire, not news.", " Its angle is “{}”."),
            Lang::Pt => (Case::Sentence, "Sátira, não notícia.", " O ângulo é «{}»."),
        };
        let text = lang.language().recase(&line.text, pitch.brief.case.unwrap_or(usual_case));
        let its_angle = line.angle.as_ref().map(|angle| its_angle.replace("{}", angle));
        Suggestion {
            why: label.to_owned() + &its_angle.unwrap_or_default(),
            close_to: self.archive.closest(&line.terms).map(String::from),
            angle: line.angle,
            ..Suggestion::new(text, Style::Satire, self.drafter.method(), score)
        }
    }
}

/// A [`Satirist`] at work on one story.
pub struct Satire<'a> {
    /// The models.
    pub satirist: &'a Satirist,
    /// What was retrieved for the story. May be empty.
    pub context: &'a [Passage],
    /// The words that every line opens with. May be empty.
    pub start: &'a str,
}

impl Writer for Satire<'_> {
    type Error = Error;

    fn write<'a>(&'a self, assignment: &'a Assignment) -> Result<Suggestions<'a>> {
        let Self { satirist, context, start } = *self;
        satirist.check(assignment.locale.lang)?;
        let pitch = Pitch::new(assignment, context, start);
        let summary = satirist.summary(&pitch)?;
        let pitch = match &summary {
            Some(summary) => pitch.condensed(summary),
            None => pitch,
        };
        let is_choosy = satirist.judge.is_some();
        let sieve = Sieve::new(assignment, &pitch, context, &satirist.seen, is_choosy);
        let lines = satirist.order(&pitch, sieve.sift(satirist.drafter.draft(&pitch)?))?;
        let lines: Vec<_> = lines.into_iter().map(|it| satirist.suggestion(&pitch, it)).collect();
        Ok(Box::new(lines.into_iter()))
    }
}
