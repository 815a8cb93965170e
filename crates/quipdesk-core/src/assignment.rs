//! A story made ready for a writer.

use quipdesk_lang::{DetectError, Language, Locale, Sentence};

use crate::{Brief, Story, Suggestion};

/// A story in a known language, with the brief to write to.
pub struct Assignment<'a> {
    /// The story.
    pub story: &'a Story,
    /// What is asked for.
    pub brief: &'a Brief,
    /// The brief's locale, or else the detected language.
    pub locale: Locale,
    /// The story's headline, analysed.
    pub headline: Sentence,
}

impl<'a> Assignment<'a> {
    /// Reads the story's headline.
    pub fn new(story: &'a Story, brief: &'a Brief) -> Result<Self, DetectError> {
        let locale = match brief.locale {
            Some(locale) => locale,
            None => quipdesk_lang::detect(&format!("{} {}", story.headline, story.lede()))?.into(),
        };
        Ok(Self { story, brief, locale, headline: locale.lang.language().analyse(&story.headline) })
    }

    /// The story's language.
    pub fn language(&self) -> &'static Language {
        self.locale.lang.language()
    }
}

/// Lines, best first. Only as many are finished as the shortlist asks for.
pub type Suggestions<'a> = Box<dyn Iterator<Item = Suggestion> + 'a>;

/// Writes candidate lines in one style.
pub trait Writer {
    /// Why a story may get no lines.
    type Error;

    /// Offers lines, best first and not yet screened. The same assignment gets the same lines.
    fn write<'a>(&'a self, assignment: &'a Assignment) -> Result<Suggestions<'a>, Self::Error>;
}
