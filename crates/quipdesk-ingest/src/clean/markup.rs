//! Parses HTML within limits, and clears text of tags and entities.

use std::borrow::Cow;
use std::cell::Cell;

use dom_query::{Document, NodeId};
use html5ever::tendril::TendrilSink;
use html5ever::tree_builder::Tracer;

use crate::Limit;
use crate::limits::{HTML_TAGS, NESTING};

/// How much is parsed between two checks of the depth.
const CHUNK_BYTES: usize = 1024;

/// Tags that show markup although nothing closes them.
const UNCLOSED_TAGS: [&str; 4] = ["br", "img ", "p>", "a href"];

/// Parses HTML. Time grows with the square of the depth, so that is checked along the way.
pub(crate) fn parse_html(mut html: &str) -> Result<Document, Limit> {
    Limit::Tags.check(html.matches('<').count(), HTML_TAGS)?;
    let mut options = html5ever::ParseOpts::default();
    options.tree_builder.scripting_enabled = false;
    let mut parser = html5ever::parse_document(Document::default(), options);
    while !html.is_empty() {
        let (chunk, rest) = html.split_at(html.floor_char_boundary(CHUNK_BYTES));
        parser.process(chunk.into());
        let open = OpenElements::default();
        parser.tokenizer.sink.trace_handles(&open);
        Limit::Nesting.check(open.0.get(), NESTING)?;
        html = rest;
    }
    Ok(parser.finish())
}

/// Counts the elements the parser still holds open.
#[derive(Default)]
struct OpenElements(Cell<usize>);

impl Tracer for OpenElements {
    type Handle = NodeId;

    fn trace_handle(&self, _: &NodeId) {
        self.0.update(|count| count + 1);
    }
}

/// The text without tags and entities. Blocks are set apart by empty lines.
pub(super) fn plain_text(text: &str) -> Result<Cow<'_, str>, Limit> {
    let mut text = Cow::Borrowed(text);
    // Feeds often escape their markup twice.
    for _ in 0..2 {
        if has_tags(&text) {
            let document = parse_html(&text)?;
            document.select("script, style, figcaption").remove();
            text = document.formatted_text().to_string().into();
        } else if let Cow::Owned(decoded) = html_escape::decode_html_entities(&text) {
            text = decoded.into();
        }
    }
    Ok(text)
}

/// Tells markup from prose such as `PSI <5%` or `the <blink> tag`.
fn has_tags(text: &str) -> bool {
    text.split('<').skip(1).filter(|tag| tag.contains('>')).any(|tag| {
        let closes =
            tag.strip_prefix('/').is_some_and(|name| name.starts_with(char::is_alphabetic));
        closes || UNCLOSED_TAGS.iter().any(|name| tag.starts_with(name))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tags_and_entities_are_decoded() {
        let cases = [
            ("<em>P&atilde;o</em> &amp; queijo", "Pão & queijo"),
            ("&lt;b&gt;Rates&lt;/b&gt; rise", "Rates rise"),
            ("M&amp;amp;S isn&#8217;t", "M&S isn’t"),
            ("<p>One</p><script>x()</script><p>Two</p>", "One\n\nTwo"),
        ];
        for (markup, expected) in cases {
            assert_eq!(plain_text(markup).unwrap().trim(), expected);
        }
    }

    #[test]
    fn prose_that_resembles_markup_stays() {
        for text in ["Growth <1% but debt >90%", "The <blink> tag is back", "AT&T, R&D; Q&A"] {
            assert_eq!(plain_text(text).unwrap(), text);
        }
    }

    #[test]
    fn deep_nesting_is_refused() {
        assert_eq!(parse_html(&"<div>".repeat(5_000)).err(), Some(Limit::Nesting));
    }
}
