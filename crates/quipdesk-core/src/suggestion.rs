//! What quipdesk answers with. These types are also the JSON Lines format.

use quipdesk_lang::Lang;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString};

use crate::Story;

/// The kind of joke.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, Deserialize, Serialize,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Style {
    /// A well-known expression, as it is or bent to the story.
    #[default]
    Wordplay,
    /// An invented headline that mocks the story. It must be labelled wherever it is shown.
    Satire,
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
    /// The part of the story that a satirical line picks on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub angle: Option<String>,
    /// A headline in the user's archive that it is close to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub close_to: Option<String>,
    /// The word that ties it to the story. A shortlist avoids using one twice.
    #[serde(skip)]
    pub hook: Option<String>,
    /// What its source means in plain words, if known. The screen reads this too.
    #[serde(skip)]
    pub sense: String,
}

impl Suggestion {
    /// A line with no source or explanation yet.
    pub fn new(text: impl Into<String>, style: Style, method: &'static str, score: f32) -> Self {
        Self {
            text: text.into(),
            style,
            method,
            score,
            source: None,
            swaps: Vec::new(),
            why: String::new(),
            angle: None,
            close_to: None,
            hook: None,
            sense: String::new(),
        }
    }

    /// What to add to a brief's `used_sources` so that this joke is not told again.
    pub fn joke(&self) -> Option<&str> {
        self.source.as_deref().or((self.style == Style::Satire).then_some(&self.text))
    }
}

/// A passage from elsewhere that the writer was given with a story.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Passage {
    /// The title of its document, which may be empty.
    pub title: String,
    /// The source that offered it.
    pub source: String,
    /// Where it was published.
    pub url: Option<String>,
    /// Whole sentences, as they were written.
    pub text: String,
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
    /// What was retrieved for satire to draw on, best first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub context: Vec<Passage>,
    /// The sources of context that failed while others answered.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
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

    /// The [joke](Suggestion::joke) of each of its lines.
    pub fn jokes(&self) -> impl Iterator<Item = String> {
        self.suggestions.iter().filter_map(Suggestion::joke).map(String::from)
    }
}
