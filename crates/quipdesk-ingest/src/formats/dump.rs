//! MediaWiki XML dumps, a page at a time.

use std::io::{BufRead, Take};
use std::{iter, mem};

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::Event;
use url::Url;

use super::{Entries, Entry};
use crate::clean::wiki_prose;
use crate::limits::{NESTING, PAGE_BYTES};
use crate::{Cause, Limit, TableSpec};

/// There is no date: an article is not news of the day on which it was last edited.
const COLUMNS: [&str; 4] = ["title", "text", "id", "url"];
const ARTICLE_NAMESPACE: &str = "0";

/// Reads the articles that hold prose, which redirects and disambiguation pages do not.
pub(super) fn read(xml: impl BufRead + Send + 'static, spec: &TableSpec) -> Result<Entries, Cause> {
    let binding = spec.bind_header(&COLUMNS)?;
    let reader = Reader::from_reader(xml.take(0));
    let mut dump = Some(Dump { reader, line: 1, depth: 0, main_page: None });
    let entries = iter::from_fn(move || match dump.as_mut()?.next_article().transpose()? {
        Ok((line, cells)) => Some(Entry::without_cells(line, Ok(binding.values(&cells)))),
        // There is no finding the next page after a broken one.
        Err(cause) => Some(Entry::without_cells(dump.take()?.line, Err(cause))),
    });
    Ok(Entries::new(Vec::new(), entries.fuse()))
}

struct Dump<R> {
    reader: Reader<Take<R>>,
    line: u64,
    depth: usize,
    main_page: Option<Url>,
}

#[derive(Default)]
struct Page {
    line: u64,
    title: String,
    id: Option<String>,
    is_other_namespace: bool,
    /// Of the last revision.
    wikitext: String,
}

impl<R: BufRead> Dump<R> {
    fn next_article(&mut self) -> Result<Option<(u64, [String; COLUMNS.len()])>, Cause> {
        while let Some(page) = self.next_page()? {
            let prose = wiki_prose(if page.is_other_namespace { "" } else { &page.wikitext });
            if !prose.is_empty() {
                let url = self.url(&page.title).unwrap_or_default();
                let cells = [page.title, prose, page.id.unwrap_or_default(), url];
                return Ok(Some((page.line, cells)));
            }
        }
        Ok(None)
    }

    fn next_page(&mut self) -> Result<Option<Page>, Cause> {
        let (mut page, mut escaped, mut buffer) = (Page::default(), String::new(), Vec::new());
        loop {
            if escaped.is_empty() {
                self.reader.get_mut().set_limit(PAGE_BYTES as u64);
            }
            buffer.clear();
            let event = self.reader.read_event_into(&mut buffer);
            if self.reader.get_ref().limit() == 0 {
                return Err(Limit::Page.into());
            }
            let event = event.map_err(malformed)?;
            self.line += event.matches('\n').count() as u64;
            match event {
                Event::Start(tag) => {
                    self.depth += 1;
                    Limit::Nesting.check(self.depth, NESTING)?;
                    escaped.clear();
                    if tag.local_name().into_inner() == "page" {
                        page.line = self.line;
                    }
                }
                Event::Text(text) => escaped.push_str(&text),
                Event::GeneralRef(name) => escaped.extend(["&", &*name, ";"]),
                Event::CData(text) => escaped.push_str(&text.replace('&', "&amp;")),
                Event::End(tag) => {
                    self.depth = self.depth.saturating_sub(1);
                    let text = unescape(&mem::take(&mut escaped)).map_err(malformed)?.into_owned();
                    match tag.local_name().into_inner() {
                        "base" => self.main_page = text.parse().ok(),
                        "title" => page.title = text,
                        "ns" => page.is_other_namespace = text.trim() != ARTICLE_NAMESPACE,
                        // Later ones belong to revisions and their authors.
                        "id" => page.id = page.id.or(Some(text)),
                        "text" => page.wikitext = text,
                        "page" => return Ok(Some(page)),
                        _ => {}
                    }
                }
                Event::Eof if self.depth > 0 => return Err(malformed("it is cut short")),
                Event::Eof => return Ok(None),
                _ => {}
            }
        }
    }

    fn url(&self, title: &str) -> Option<String> {
        let mut url = self.main_page.clone()?;
        url.path_segments_mut().ok()?.pop().extend(title.replace(' ', "_").split('/'));
        Some(url.into())
    }
}

fn malformed(detail: impl std::fmt::Display) -> Cause {
    Cause::malformed("MediaWiki dump", detail)
}
