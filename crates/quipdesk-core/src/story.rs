//! The news item that lines are written for.

use jiff::civil::Date;
use quipdesk_lang::first_words;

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

    /// The article's opening, past any byline or caption. Empty when there is only a headline.
    pub fn lede(&self) -> &str {
        let is_prose = |paragraph: &&str| paragraph.split_whitespace().nth(7).is_some();
        first_words(self.body.lines().find(is_prose).unwrap_or(&self.body), 60)
    }

    /// Enough of the article to tell what it is about.
    pub fn opening(&self) -> &str {
        first_words(&self.body, 300)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lede_skips_a_byline() {
        let lede = "A câmara aprovou ontem à noite o novo orçamento.";
        let story =
            Story { body: format!("Por Redação\n{lede}\nMais nada."), ..Story::new("Sim") };
        assert_eq!(story.lede(), lede);
    }
}
