//! Condenses an article.

use quipdesk_core::Story;
use quipdesk_neural::Summarizer;

use crate::Error;

/// An abstractive summary of a story's text, or of its headline if it has no other.
pub fn summarize(summarizer: &Summarizer, story: &Story) -> Result<String, Error> {
    Ok(summarizer.summarize(if story.body.is_empty() { &story.headline } else { &story.body })?)
}
