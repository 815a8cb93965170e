//! Article pages.

use std::iter;

use dom_smoothie::{Config, Readability, TextMode};

use super::{Entries, Entry};
use crate::clean::parse_html;
use crate::{Cause, TableSpec};

const COLUMNS: [&str; 5] = ["headline", "text", "date", "url", "source"];

/// Parts of an article that are not its story.
const ASIDES: &str = "nav, figcaption";

/// Where a page gives its date if its standard metadata does not.
const DATE_TAGS: [(&str, &str); 3] = [
    ("meta[itemprop~=datePublished], meta[name=pubdate], meta[name=date]", "content"),
    ("[itemprop~=datePublished]", "datetime"),
    ("article time[datetime]", "datetime"),
];

pub(super) fn read(html: &str, spec: &TableSpec) -> Result<Entries, Cause> {
    let binding = spec.bind_header(&COLUMNS)?;
    let document = parse_html(html)?;
    document.select(ASIDES).remove();
    let canonical = document.select("link[rel=canonical]").attr("href");
    let time = DATE_TAGS.iter().find_map(|(tag, attribute)| document.select(tag).attr(attribute));
    let heading = document.select_single("h1").text();
    let config = Config { text_mode: TextMode::Formatted, ..Config::default() };
    let article = Readability::with_document(document, None, Some(config))
        .and_then(|mut page| page.parse())
        .map_err(|_| Cause::Unsupported("a page with no article on it"))?;
    // The title often goes on to name the author or the section, and the heading does not.
    let title =
        article.title.rsplit_once(" | ").map(|(title, _)| title).filter(|&t| t == heading.trim());
    let cells = [
        Some(title.unwrap_or(&article.title).into()),
        Some(article.text_content.into()),
        article.published_time.or(time.map(String::from)),
        canonical.map(String::from).filter(|url| crate::http::is_url(url)).or(article.url),
        article.site_name,
    ];
    let values = binding.values(&cells.map(Option::unwrap_or_default));
    Ok(Entries::new(Vec::new(), iter::once(Entry::without_cells(1, Ok(values)))))
}
