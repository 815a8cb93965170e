//! Recognises a text format. The content decides; the extension settles what it leaves open.

use crate::Cause;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Page,
    Feed,
    /// An export of MediaWiki pages.
    Dump,
    Json,
    JsonLines,
    /// Named `.csv` or `.tsv`.
    Delimited,
    /// Named `.txt`.
    Plain,
    /// Lines or a table: only a header can tell.
    Unknown,
}

impl Format {
    pub fn of(head: &str, extension: &str) -> Result<Self, Cause> {
        let head = head.trim_start();
        if head.is_empty() {
            return Err(Cause::EmptyInput);
        }
        if head.starts_with("%PDF-") {
            return Err(Cause::Unsupported("a PDF"));
        }
        if is_binary(head) {
            return Err(Cause::Unsupported("binary data, or UTF-16 with no byte-order mark"));
        }
        let root = root_element(head).map(str::to_lowercase);
        let mut lines = head.split(['\n', '\r']).filter(|line| !line.trim().is_empty());
        let (first, second) = (lines.next().unwrap_or_default(), lines.next().unwrap_or_default());
        let opens_document = first.starts_with('[') || [first, second].contains(&"{");
        Ok(match (root.as_deref(), extension) {
            (Some("rss" | "feed" | "rdf:rdf"), _) => Self::Feed,
            (Some("mediawiki"), _) => Self::Dump,
            (Some("html" | "head" | "body" | "meta" | "title" | "article"), _) => Self::Page,
            (Some(_), "html" | "htm") => Self::Page,
            (Some(_), _) if head.starts_with("<!") => Self::Page,
            (Some(_), _) if head.starts_with("<?xml") || extension == "xml" => {
                return Err(Cause::Unsupported("XML that is neither RSS nor Atom"));
            }
            (_, "jsonl" | "ndjson") if !opens_document => Self::JsonLines,
            _ if opens_json(head) || extension.contains("json") => {
                let row_a_line = !opens_document && second.starts_with('{');
                if row_a_line { Self::JsonLines } else { Self::Json }
            }
            (_, "csv" | "tsv" | "tab") => Self::Delimited,
            (_, "txt" | "text") => Self::Plain,
            _ => Self::Unknown,
        })
    }
}

/// Text may hold a stray control code, but binary data is dense with them.
fn is_binary(head: &str) -> bool {
    let sample = &head.as_bytes()[..head.len().min(1024)];
    let is_control = |byte: &&u8| **byte < b' ' && !b"\t\n\r\x0c\x1b".contains(byte);
    let controls = sample.iter().filter(is_control).count();
    controls > 4 && controls * 20 > sample.len()
}

/// Tells `["a"]` and `{"a": 1}` from a headline such as `[Updated] Rates rise`.
fn opens_json(head: &str) -> bool {
    let mut marks = head.chars().filter(|c| !c.is_whitespace());
    matches!(
        (marks.next(), marks.next()),
        (Some('{'), Some('"')) | (Some('['), Some('{' | '"' | ']'))
    )
}

/// The name of the first element, past declarations and comments.
fn root_element(mut markup: &str) -> Option<&str> {
    loop {
        let tag = markup.trim_start().strip_prefix('<')?;
        markup = match tag.strip_prefix("!--") {
            Some(comment) => comment.split_once("-->")?.1,
            None if tag.starts_with(['?', '!']) => {
                // A document type may hold declarations of its own, in brackets.
                let (declaration, rest) = tag.split_once('>')?;
                if declaration.contains('[') { tag.split_once("]>")?.1 } else { rest }
            }
            None => return tag.split(|c: char| c.is_whitespace() || c == '>' || c == '/').next(),
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn content_outranks_the_extension() {
        let cases = [
            ("<?xml version='1.0'?><!-- a > b --><rss>", "html", Format::Feed),
            ("<!DOCTYPE rss [<!ENTITY a 'b'>]><rss>", "", Format::Feed),
            ("<!DOCTYPE html><div>", "php", Format::Page),
            ("<b>Rates</b> rise", "", Format::Unknown),
            ("[Updated] Rates rise", "txt", Format::Plain),
            ("{\"a\": 1}\n{\"a\": 2}", "json", Format::JsonLines),
            ("oops\n{\"a\": 2}", "jsonl", Format::JsonLines),
            ("[\n{\"a\": 1}\n]", "jsonl", Format::Json),
            ("{\n  \"a\": 1\n}", "", Format::Json),
            ("a,b", "csv", Format::Delimited),
        ];
        for (head, extension, expected) in cases {
            assert_eq!(Format::of(head, extension).unwrap(), expected, "{head}");
        }
    }

    #[test]
    fn a_failed_export_is_not_taken_for_a_quiet_news_day() {
        assert!(matches!(Format::of(" \r\n", "csv"), Err(Cause::EmptyInput)));
    }

    #[test]
    fn other_formats_are_refused() {
        for head in ["%PDF-1.7", "R\0a\0t\0e\0s\0", "<?xml version='1.0'?><urlset>"] {
            assert!(matches!(Format::of(head, "txt"), Err(Cause::Unsupported(_))), "{head}");
        }
    }
}
