//! RSS and Atom.

use feed_rs::model;

use super::{Entries, Entry};
use crate::limits::FEED_ITEMS;
use crate::{Cause, Limit, TableSpec, parse_date};

const COLUMNS: [&str; 6] = ["headline", "text", "date", "url", "id", "source"];

pub(super) fn read(xml: &str, spec: &TableSpec) -> Result<Entries, Cause> {
    let binding = spec.bind_header(&COLUMNS)?;
    let lines: Vec<_> = item_lines(xml).take(FEED_ITEMS + 1).collect();
    Limit::FeedItems.check(lines.len(), FEED_ITEMS)?;
    let feed = feed_rs::parser::Builder::new()
        // The default invents ids, at random for an item with no link.
        .id_generator(|_, _, _| String::new())
        // The default knows no Portuguese months, and moves a late story to the next day in UTC.
        .timestamp_parser(|text| format!("{}T00:00:00Z", parse_date(text)?).parse().ok())
        .build()
        .parse(prepare(xml).as_bytes())
        .map_err(|error| Cause::malformed("feed", error))?;
    let outlet = feed.title.map(|title| title.content).unwrap_or_default();
    let entries = feed.entries.into_iter().enumerate().map(move |(index, item)| {
        let line = lines.get(index).copied().unwrap_or(1);
        Entry::without_cells(line, Ok(binding.values(&cells(item, &outlet))))
    });
    Ok(Entries::new(Vec::new(), entries))
}

fn cells(item: model::Entry, outlet: &str) -> [String; COLUMNS.len()] {
    let content = item.content.and_then(|content| content.body).filter(|b| !b.trim().is_empty());
    let is_article = |link: &model::Link| {
        link.target.is_none() && link.rel.as_deref().is_none_or(|rel| rel == "alternate")
    };
    [
        item.title.map(|title| title.content),
        content.or(item.summary.map(|summary| summary.content)),
        item.published.or(item.updated).map(|time| time.date_naive().to_string()),
        item.links.into_iter().find(is_article).map(|link| link.href),
        Some(item.id),
        item.source.or(Some(outlet.into())),
    ]
    .map(Option::unwrap_or_default)
}

/// Hides the declared encoding, since the text is decoded already, and gives a version to an
/// `<rss>` that has none, which the parser would refuse.
fn prepare(xml: &str) -> String {
    let xml = xml.replace("<?xml", "<?decoded");
    let root = xml.split_once("<rss").and_then(|(_, rest)| rest.split_once('>'));
    match root {
        Some((attributes, _)) if !attributes.contains("version") => {
            xml.replacen("<rss", r#"<rss version="2.0""#, 1)
        }
        _ => xml,
    }
}

/// The line on which each item starts, which the parser does not tell.
fn item_lines(xml: &str) -> impl Iterator<Item = u64> {
    let mut line = 1;
    xml.split('<').filter_map(move |tag| {
        let start = line;
        line += tag.matches('\n').count() as u64;
        let name = tag.split(|c: char| c.is_whitespace() || c == '>' || c == '/').next()?;
        matches!(name.rsplit(':').next()?, "item" | "entry").then_some(start)
    })
}
