//! What sources hold and return.

use jiff::civil::Date;
use quipdesk_core::Story;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};
use twox_hash::XxHash3_64;

/// What a document is good for.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantNames, Serialize, Deserialize,
)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// It tells what happened in its week, and is retrieved whole.
    News,
    /// It explains its subject at any time, and is retrieved a paragraph at a time.
    Reference,
}

/// A news item, a reference article or one paragraph of such an article.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Document {
    /// Its own identifier, or else a digest of its content. An article's paragraphs share one.
    pub id: String,
    /// Empty if it has none.
    pub title: String,
    /// News or reference.
    pub kind: Kind,
    /// The day of publication.
    pub date: Option<Date>,
    /// Where it was published.
    pub url: Option<String>,
    /// Its place in a reference article, counted from 1.
    pub paragraph: Option<u64>,
    /// A paragraph a line. The title, if there is no other text.
    pub text: String,
}

impl Document {
    /// The document that a story holds. By default it is news if it has a date.
    pub fn new(story: Story, kind: Option<Kind>) -> Self {
        let Story { id, url, headline: title, body, date } = story;
        let kind = kind.unwrap_or(if date.is_some() { Kind::News } else { Kind::Reference });
        let text = if body.is_empty() { title.clone() } else { body };
        let document = Self { id: String::new(), title, kind, date, url, paragraph: None, text };
        Self { id: id.unwrap_or_else(|| format!("{:016x}", document.digest())), ..document }
    }

    /// What is retrieved and ranked: a news item whole, or each paragraph of an article.
    pub fn into_passages(mut self) -> Vec<Self> {
        if self.kind == Kind::News {
            return vec![self];
        }
        let text = std::mem::take(&mut self.text);
        let passage = |(number, text): (u64, &str)| Self {
            paragraph: Some(number),
            text: text.into(),
            ..self.clone()
        };
        (1..).zip(text.lines()).map(passage).collect()
    }

    /// Changes with the title, date and text.
    pub(crate) fn digest(&self) -> u64 {
        let date = self.date.map(|date| date.to_string()).unwrap_or_default();
        digest([self.title.as_str(), &date, &self.text])
    }
}

/// A hash that is the same on every machine and in every release.
pub(crate) fn digest(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> u64 {
    parts.into_iter().fold(0, |seed, part| XxHash3_64::oneshot_with_seed(seed, part.as_ref()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_makes_news_and_an_article_falls_into_paragraphs() {
        let story = Story { body: "Um.\nDois.".into(), ..Story::new("Pão") };
        let dated = Story { date: Some(jiff::civil::date(2024, 4, 25)), ..story.clone() };
        let (article, news) = (Document::new(story, None), Document::new(dated, None));
        assert_ne!(article.id, news.id);
        assert_eq!(news.into_passages().len(), 1);
        let second = &article.clone().into_passages()[1];
        assert_eq!((&second.id, second.paragraph, &*second.text), (&article.id, Some(2), "Dois."));
    }
}
