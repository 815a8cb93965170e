//! Where documents come from.

mod cache;
mod feed;
mod newsapi;
mod pace;
mod web;
mod wikipedia;

pub use feed::Feed;
pub use newsapi::NewsApi;
pub use web::Online;
pub use wikipedia::Wikipedia;

use crate::{Document, Error, Query};

/// Offers passages that may bear on a story. [`Index`](crate::Index) is the usual one.
pub trait Source: Send + Sync {
    /// What its documents and failures are labelled with. It holds no credentials.
    fn name(&self) -> &str;

    /// Adds up to a few hundred passages to `hits`, in any order: all are ranked afterwards.
    /// Those added before a failure are still used.
    fn search(&self, query: &Query, hits: &mut Vec<Hit>) -> Result<(), Error>;
}

/// A passage that a source offers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hit {
    /// A news item or a paragraph.
    pub document: Document,
    /// The entity whose own article this passage opens.
    pub introduces: Option<String>,
}

impl From<Document> for Hit {
    fn from(document: Document) -> Self {
        Self { document, introduces: None }
    }
}

/// A name as a quoted phrase. No quote or operator is left in it for a search engine to obey.
fn quoted(name: &str) -> String {
    format!("\"{}\"", quipdesk_lang::plain_words(name).collect::<Vec<_>>().join(" "))
}

#[cfg(test)]
mod tests {
    #[test]
    fn quotes_and_operators_become_text() {
        let name = r#"Dwayne "The Rock" OR -intitle:João* \"#;
        assert_eq!(super::quoted(name), r#""dwayne the rock or intitle joão""#);
    }
}
