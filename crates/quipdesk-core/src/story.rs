//! The news item that lines are written for.

use jiff::civil::Date;

/// A news item: a headline and whatever else its source gave.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Story {
    /// The source's own identifier.
    pub id: Option<String>,
    /// Where the story was published.
    pub url: Option<String>,
    /// The headline, on one line.
    pub headline: String,
    /// The article, a paragraph a line. Empty when there is only a headline.
    pub body: String,
    /// The day of publication, if the source gave one that could be read.
    pub date: Option<Date>,
}

impl Story {
    /// A story that is only a headline.
    pub fn new(headline: impl Into<String>) -> Self {
        Self { headline: headline.into(), ..Self::default() }
    }
}
