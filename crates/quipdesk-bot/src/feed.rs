//! Reads a feed into items that can be recognised when they come again.

use jiff::{SignedDuration, civil::Date};
use quipdesk_core::Story;
use quipdesk_ingest::{
    ReadOptions, Source, TableSpec,
    http::{Validators, is_url},
    read_documents, read_stories, read_table,
};
use url::Url;

use crate::{fault::Fault, http, link, words::Words};

/// An item that is this much older than the newest has come up from the archive.
const ARCHIVE_AGE: SignedDuration = SignedDuration::from_hours(7 * 24);

const LIVE_PHRASES: [&str; 11] = [
    "live updates",
    "live blog",
    "liveblog",
    "live news",
    "as it happened",
    "ao minuto",
    "ao vivo",
    "em direto",
    "em directo",
    "em atualização",
    "tempo real",
];

/// A feed as it is now.
pub(crate) struct Edition {
    pub validators: Validators,
    pub items: Vec<Item>,
}

/// A story with a link.
pub(crate) struct Item {
    pub story: Story,
    pub link: Url,
    pub is_live: bool,
    pub is_archived: bool,
}

/// The feed, unless it has not changed.
pub(crate) fn fetch(url: &Url, known: &Validators, today: Date) -> Result<Option<Edition>, Fault> {
    let reply = http::fetch(url, known)?;
    if reply.is_unchanged() {
        return Ok(None);
    }
    Ok(Some(Edition { validators: reply.validators(), items: items(reply.body(), url, today)? }))
}

fn items(document: &[u8], base: &Url, today: Date) -> Result<Vec<Item>, Fault> {
    let (source, options) = (Source::memory("feed", document), ReadOptions::default());
    let unreadable = |error: quipdesk_ingest::Error| Fault::Unreadable(error.cause.to_string());
    let rows: Vec<_> = read_stories(&source, &options).map_err(unreadable)?.collect();
    if rows.is_empty() {
        return Ok(Vec::new());
    }
    // The reader takes pages and text too, but only a feed has a place for ids. If an error page
    // passed for the first edition, the real backlog would pass for news.
    read_table(&source, &TableSpec::new("id", &[]).requiring_header())
        .map_err(|_| Fault::Unreadable("it is not a feed".into()))?;
    // A story's headline has lost labels such as "Live:", and a document's title has not.
    let titled = read_documents(&source, &options).map_err(unreadable)?;

    let newest = rows.iter().filter_map(|row| row.story.as_ref().ok()?.date).max();
    let newest = newest.map_or(today, |newest| newest.min(today));
    let items = rows.into_iter().zip(titled).filter_map(|(row, titled)| {
        let story = row.story.ok()?;
        let permalink = story.id.as_deref().filter(|id| is_url(id));
        let link = link::clean(story.url.as_deref().or(permalink)?, base)?;
        let is_live = is_live(&titled.story.ok()?.headline, &link);
        let is_archived = story.date.is_some_and(|day| newest.duration_since(day) > ARCHIVE_AGE);
        Some(Item { story, link, is_live, is_archived })
    });
    Ok(items.collect())
}

/// "Live" alone is a label only where it is set apart: `Politics live: ...`, `... – live`.
fn is_live(title: &str, link: &Url) -> bool {
    let title = title.replace(" - ", "|");
    let mut parts = title.split([':', '|', '/', '–', '—', '(', ')', '[', ']']).map(Words::of);
    let whole = Words::of(&title);
    let opening = parts.next().filter(|opening| *opening != whole);
    let path = Words::of(link.path());
    opening.is_some_and(|opening| opening.end_with("live"))
        || parts.any(|part| part == Words::of("live"))
        || link.path().contains("/live/")
        || LIVE_PHRASES.iter().any(|phrase| whole.contain(phrase) || path.contain(phrase))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(document: &str) -> Result<Vec<Item>, Fault> {
        let base = "https://example.org/rss".parse().unwrap();
        items(document.as_bytes(), &base, jiff::civil::date(2025, 3, 10))
    }

    fn rss(items: &[&str]) -> Vec<Item> {
        let items = items.join("</item><item>");
        read(&format!("<rss version=\"2.0\"><channel><item>{items}</item></channel></rss>"))
            .unwrap()
    }

    #[test]
    fn live_blogs_are_known_by_title_or_address() {
        for (title, path, is_live) in [
            ("Budget day – live", "/a", true),
            ("LIVE: Budget day", "/a", true),
            ("Politics live: budget day", "/a", true),
            ("Em direto/ Pão sobe", "/a", true),
            ("Budget day", "/uk/live/2025/budget", true),
            ("Budget day", "/budget-live-updates", true),
            ("The best towns to live", "/towns-to-live", false),
            ("Live music returns: a guide", "/a", false),
        ] {
            let items = rss(&[&format!("<title>{title}</title><link>{path}</link>")]);
            assert_eq!(items[0].is_live, is_live, "{title} at {path}");
        }
    }

    #[test]
    fn a_live_blog_is_known_when_its_description_repeats_its_title() {
        let item = "<title>Live: rain</title><description>Live: rain</description><link>/a</link>";
        assert!(rss(&[item])[0].is_live);
    }

    #[test]
    fn an_item_needs_a_link_which_its_guid_may_be() {
        let items = rss(&[
            "<title>Nowhere</title><guid>7</guid>",
            "<title>Fish &amp;amp; chips &#8364;</title><guid>https://example.org/b</guid>",
        ]);
        let [item] = &items[..] else { panic!("{} items", items.len()) };
        assert_eq!((item.story.headline.as_str(), item.link.path()), ("Fish & chips €", "/b"));
    }

    #[test]
    fn old_items_are_archived_and_a_date_in_the_future_changes_nothing() {
        let items = ["2025-01-05", "2025-03-09", "2031-01-01"]
            .map(|day| format!("<title>News</title><link>/a</link><pubDate>{day}</pubDate>"));
        let items = rss(&items.each_ref().map(String::as_str));
        let archived: Vec<_> = items.iter().map(|item| item.is_archived).collect();
        assert_eq!(archived, [true, false, false]);
    }

    #[test]
    fn only_feeds_are_read() {
        let page = "<html><title>Back soon</title><link rel=canonical href=https://example.org/>\
            <article><p>We are working on the site and will be back soon.</p></article></html>";
        assert!(read(page).is_err() && read("Back soon").is_err());
        assert!(read("<rss version=\"2.0\"><channel></channel></rss>").unwrap().is_empty());
        let json = r#"{"items": [{"id": "1", "title": "Live: rain", "url": "/a"}]}"#;
        assert!(read(json).unwrap()[0].is_live);
    }
}
