//! Satire at the desk.
//!
//! ```no_run
//! use quipdesk::{Desk, Story, neural::ModelStore, satire::{Models, SatireOptions, Satirist}};
//!
//! let satirist = Satirist::load(Models::default(), &ModelStore::from_env()?, |download| {
//!     eprintln!("{} of {} bytes", download.done, download.total);
//! })?;
//! let story = Story::new("NASA delays Moon landing again");
//! for line in Desk::default().satire(&satirist, &story, &SatireOptions::default())?.suggestions {
//!     println!("{}", line.text);
//! }
//! # Ok::<(), quipdesk::Error>(())
//! ```

use quipdesk_core::{Assignment, Brief, Passage, Report, Story};
pub use quipdesk_satire::*;

use crate::{
    Desk,
    context::{ContextOptions, ContextReport},
    desk::{cleared, written},
};

/// Each word to play on is a prompt of its own.
const MOST_ANGLES: usize = 20;
/// Of an angle or an opening, in characters.
const LONGEST_STEER: usize = 100;

/// What satire to write for one story.
#[derive(Clone, Debug, Default)]
pub struct SatireOptions {
    /// How many lines, for whom, and within what limits.
    pub brief: Brief,
    /// The words that every line opens with. May be empty.
    pub start: String,
}

impl SatireOptions {
    /// Refuses a `start` or an `about` that would only keep a model busy.
    pub fn check(&self) -> Result<(), crate::Error> {
        let (about, length) = (&self.brief.about, |text: &String| text.chars().count());
        let longest_angle = about.iter().map(length).max().unwrap_or_default();
        let amounts = [
            ("length of start", length(&self.start), LONGEST_STEER),
            ("length of a word in about", longest_angle, LONGEST_STEER),
            ("number of words in about", about.len(), MOST_ANGLES),
        ];
        if let Some((what, _, most)) = amounts.into_iter().find(|(_, amount, most)| amount > most) {
            return Err(crate::Error::OverLimit(what, most));
        }
        let wordless = about.iter().find(|angle| !angle.contains(char::is_alphanumeric));
        wordless.map_or(Ok(()), |angle| Err(crate::Error::WordlessAngle(angle.clone())))
    }
}

impl Desk {
    /// Writes satire for a story, drawing on whatever the desk's sources hold. Nothing is retrieved
    /// or sent anywhere for a story that is withheld.
    pub fn satire(
        &self,
        satirist: &Satirist,
        story: &Story,
        options: &SatireOptions,
    ) -> Result<Report, crate::Error> {
        options.check()?;
        let assignment = Assignment::new(story, &options.brief)?;
        satirist.check(assignment.locale.lang)?;
        let mut report = cleared(&assignment);
        if report.withheld.is_some() {
            return Ok(report);
        }
        if self.retriever().has_sources() {
            let wanted = ContextOptions { lang: report.lang, ..ContextOptions::default() };
            let ContextReport { synthetic, parts, failures, .. } = self.context(story, &wanted)?;
            let passages = parts.into_iter().map(|part| Passage {
                title: part.title,
                source: part.source,
                url: part.url,
                text: synthetic[part.bytes].into(),
            });
            report.context = passages.collect();
            report.warnings = failures.iter().map(ToString::to_string).collect();
        }
        let writer = Satire { satirist, context: &report.context, start: &options.start };
        Ok(Report { suggestions: written(&assignment, &writer)?, ..report })
    }
}
