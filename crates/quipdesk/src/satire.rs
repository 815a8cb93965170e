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

/// What satire to write for one story.
#[derive(Clone, Debug, Default)]
pub struct SatireOptions {
    /// How many lines, for whom, and within what limits.
    pub brief: Brief,
    /// The words that every line opens with. May be empty.
    pub start: String,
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
