//! What quipdesk answers with. These types are also the JSON Lines format.

use quipdesk_lang::Lang;
use serde::Serialize;
use strum::Display;

use crate::Story;

/// The kind of joke.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, Serialize)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Style {
    /// A well-known expression, as it is or bent to the story.
    Wordplay,
}

/// A word of the source that was replaced.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Swap {
    /// The word that went.
    pub from: String,
    /// The word or name that took its place.
    pub to: String,
}

/// A suggested headline.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Suggestion {
    /// The line.
    pub text: String,
    /// The kind of joke.
    pub style: Style,
    /// The method that found it.
    pub method: &'static str,
    /// From 0 to 1: the chance that an editor could use it, or the similarity to the story for the
    /// methods that rank by that.
    pub score: f32,
    /// The expression that it comes from.
    pub source: Option<String>,
    /// What was changed in the source, apart from agreement.
    pub swaps: Vec<Swap>,
    /// Why it fits, in the story's language.
    pub why: String,
    /// The word that ties it to the story. A shortlist avoids using one twice.
    #[serde(skip)]
    pub hook: Option<String>,
    /// What its source means in plain words, if known. The screen reads this too.
    #[serde(skip)]
    pub sense: String,
}

/// The outcome for one story.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Report {
    /// The story's identifier.
    pub id: Option<String>,
    /// The story's address.
    pub url: Option<String>,
    /// The story's headline.
    pub headline: String,
    /// The story's language, unless it failed before that was known.
    pub lang: Option<Lang>,
    /// Why no joke was made.
    pub withheld: Option<String>,
    /// Why a person should look before a line is published.
    pub caution: Option<String>,
    /// Why the story failed.
    pub error: Option<String>,
    /// The lines, best first.
    pub suggestions: Vec<Suggestion>,
}

impl Report {
    /// A report on a story that says nothing yet.
    pub fn new(story: &Story) -> Self {
        Self {
            id: story.id.clone(),
            url: story.url.clone(),
            headline: story.headline.clone(),
            ..Self::default()
        }
    }
}
