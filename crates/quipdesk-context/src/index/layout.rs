//! How a passage is laid out in the index.

use jiff::civil::Date;
use tantivy::schema::{
    FAST, Field, INDEXED, IndexRecordOption, STORED, Schema, TextFieldIndexing, TextOptions, Value,
};
use tantivy::tokenizer::{Token, TokenStream, Tokenizer};
use tantivy::{TantivyDocument, Term};

use crate::document::digest;
use crate::terms::Terms;
use crate::{Document, Kind};

/// The tokenizer's name is stored in the schema, where it serves as the format's version. Change
/// it with anything that changes a term or a digest.
pub(super) const FORMAT: &str = "quipdesk-1";
pub(super) const KEY: &str = "key";
pub(super) const CONTENT: &str = "content";

#[derive(Clone, Copy)]
pub(super) struct Layout {
    /// Tells documents apart. Their passages share it.
    pub key: Field,
    /// Tells versions of a document apart.
    pub content: Field,
    /// The words of news and of reference are kept apart, so that a search needs no filter.
    news: Words,
    reference: Words,
    /// Of news only.
    day: Field,
    /// The title, on an article's first paragraph only.
    subject: Field,
    id: Field,
    date: Field,
    url: Field,
    paragraph: Field,
}

/// A field that holds a title and then a text.
type Words = Field;

impl Layout {
    pub fn new() -> (Self, Schema) {
        let indexing = TextFieldIndexing::default()
            .set_tokenizer(FORMAT)
            .set_index_option(IndexRecordOption::WithFreqs);
        let words = TextOptions::default().set_indexing_options(indexing).set_stored();
        let mut schema = Schema::builder();
        let layout = Self {
            key: schema.add_u64_field(KEY, INDEXED | FAST),
            content: schema.add_u64_field(CONTENT, FAST),
            news: schema.add_text_field("news", words.clone()),
            reference: schema.add_text_field("reference", words),
            day: schema.add_i64_field("day", INDEXED),
            subject: schema.add_u64_field("subject", INDEXED),
            id: schema.add_text_field("id", STORED),
            date: schema.add_text_field("date", STORED),
            url: schema.add_text_field("url", STORED),
            paragraph: schema.add_u64_field("paragraph", STORED),
        };
        (layout, schema.build())
    }

    pub fn words(&self, kind: Kind) -> Words {
        match kind {
            Kind::News => self.news,
            Kind::Reference => self.reference,
        }
    }

    /// Matches the news of a day, or the news that has none.
    pub fn on_day(&self, date: Option<Date>) -> Term {
        Term::from_field_i64(self.day, day_number(date))
    }

    /// Matches the opening of an article with this title.
    pub fn about(&self, name: &str) -> Term {
        Term::from_field_u64(self.subject, subject(name))
    }

    pub fn write(&self, passage: &Document) -> TantivyDocument {
        let mut row = TantivyDocument::with_capacity(row_bytes(passage));
        row.add_text(self.id, &passage.id);
        row.add_text(self.words(passage.kind), &passage.title);
        row.add_text(self.words(passage.kind), &passage.text);
        passage.date.iter().for_each(|date| row.add_text(self.date, date.to_string()));
        passage.url.iter().for_each(|url| row.add_text(self.url, url));
        match passage.paragraph {
            Some(number) => row.add_u64(self.paragraph, number),
            None => row.add_i64(self.day, day_number(passage.date)),
        }
        if passage.paragraph == Some(1) {
            row.add_u64(self.subject, subject(&passage.title));
        }
        row
    }

    pub fn read(&self, row: &TantivyDocument) -> Document {
        let texts = |field| row.get_all(field).filter_map(|value| value.as_str().map(String::from));
        let paragraph = row.get_first(self.paragraph).and_then(|value| value.as_u64());
        let kind = if paragraph.is_some() { Kind::Reference } else { Kind::News };
        let mut words = texts(self.words(kind));
        Document {
            id: texts(self.id).next().unwrap_or_default(),
            title: words.next().unwrap_or_default(),
            text: words.next().unwrap_or_default(),
            date: texts(self.date).next().and_then(|date| date.parse().ok()),
            url: texts(self.url).next(),
            kind,
            paragraph,
        }
    }
}

/// About the memory that a passage takes on its way into the index.
pub(super) fn row_bytes(passage: &Document) -> usize {
    passage.text.len() + 256
}

fn day_number(date: Option<Date>) -> i64 {
    date.map_or(0, |date| i64::from(date.year()) * 1000 + i64::from(date.day_of_year()))
}

/// Whole words, unlike terms: "Republic" is not the article on "Republican".
fn subject(title: &str) -> u64 {
    digest(quipdesk_lang::plain_words(title))
}

/// Gives tantivy a text's [`Terms`].
#[derive(Clone, Default)]
pub(super) struct TermTokenizer(Token);

pub(super) struct TermStream<'a>(Terms<'a>, &'a mut Token);

impl Tokenizer for TermTokenizer {
    type TokenStream<'a> = TermStream<'a>;

    fn token_stream<'a>(&'a mut self, text: &'a str) -> TermStream<'a> {
        self.0.reset();
        TermStream(Terms::new(text), &mut self.0)
    }
}

impl TokenStream for TermStream<'_> {
    fn advance(&mut self) -> bool {
        let Self(terms, token) = self;
        token.position = token.position.wrapping_add(1);
        terms.next_into(&mut token.text)
    }

    fn token(&self) -> &Token {
        self.1
    }

    fn token_mut(&mut self) -> &mut Token {
        self.1
    }
}
