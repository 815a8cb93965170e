//! Wikipedia, or any MediaWiki with TextExtracts, through the Action API.

use std::collections::BTreeMap;
use std::time::Duration;

use quipdesk_core::Story;
use quipdesk_lang::Lang;
use serde::Deserialize;
use serde_json::Value;

use super::web::{self, Client, Manners, Online, Response};
use super::{Hit, Source, quoted};
use crate::{Document, Error, Kind, Query, ServiceError};

const FRESH_FOR: Duration = Duration::from_secs(7 * 24 * 3600);
/// Wikimedia's limits a minute, with and without a contact in the `User-Agent`.
const IDENTIFIED_RATE: usize = 200;
const ANONYMOUS_RATE: usize = 10;
/// Extracts come twenty to an answer.
const MOST_ANSWERS: usize = 3;
const EVERY_REQUEST: [(&str, &str); 10] = [
    ("action", "query"),
    ("format", "json"),
    ("formatversion", "2"),
    ("maxlag", "5"),
    ("redirects", "1"),
    ("prop", "extracts|pageprops|info"),
    ("explaintext", "1"),
    ("exsectionformat", "wiki"),
    ("ppprop", "disambiguation"),
    ("inprop", "url"),
];

/// Looks up each entity's article, in the story's language.
///
/// For a name with several meanings, or none by that title, it offers the introductions of the
/// likely articles and leaves the choice to the ranking.
pub struct Wikipedia {
    address: String,
    client: Client,
}

#[derive(Deserialize)]
struct Answer {
    #[serde(default)]
    query: Pages,
    #[serde(rename = "continue")]
    next: Option<BTreeMap<String, Value>>,
    error: Option<Complaint>,
    #[serde(default)]
    batchcomplete: Value,
}

#[derive(Default, Deserialize)]
struct Pages {
    #[serde(default)]
    pages: Vec<Page>,
}

#[derive(Deserialize)]
struct Complaint {
    code: String,
    #[serde(default)]
    info: String,
}

#[derive(Deserialize)]
struct Page {
    /// Missing and invalid titles have none.
    pageid: Option<u64>,
    #[serde(default)]
    ns: i64,
    #[serde(default)]
    title: String,
    fullurl: Option<String>,
    extract: Option<String>,
    #[serde(default)]
    pageprops: BTreeMap<String, Value>,
}

impl Wikipedia {
    /// The public Wikipedias.
    pub const DEFAULT_URL: &str = "https://{lang}.wikipedia.org/w/api.php";

    /// `address` is that of `api.php`. Any `{lang}` in it stands for the story's language.
    pub fn new(address: &str, online: &Online) -> Result<Self, Error> {
        let url = web::address(&address.replace("{lang}", "en"))?;
        let is_wikimedia = url.domain().is_some_and(|host| host.ends_with(".wikipedia.org"));
        let is_limited = is_wikimedia && online.contact.is_none();
        let per_minute = if is_limited { ANONYMOUS_RATE } else { IDENTIFIED_RATE };
        let client = Client::new(online, Manners { per_minute, fresh_for: FRESH_FOR, key: None });
        Ok(Self { address: address.into(), client })
    }

    fn look_up(&self, lang: Lang, name: &str) -> Result<Vec<Hit>, Error> {
        // A bar would separate titles, and the others are not allowed in one.
        let title = name.replace(['|', '#', '<', '>', '[', ']', '{', '}'], " ");
        // Asked for one at a time, since only then is an extract the whole article.
        let others = match self.pages(lang, &[("titles", &title)])?.pop() {
            Some(page) if page.is_disambiguation() => self.introductions(
                lang,
                "links",
                [("titles", &page.title), ("gplnamespace", "0"), ("gpllimit", "60")],
            ),
            Some(page) => {
                let hit = |document: Document| {
                    let introduces = (document.paragraph == Some(1)).then(|| name.into());
                    Hit { document, introduces }
                };
                return Ok(page.passages().into_iter().map(hit).collect());
            }
            None => self.introductions(
                lang,
                "search",
                [("gsrsearch", &quoted(name)), ("gsrwhat", "text"), ("gsrlimit", "5")],
            ),
        };
        let articles = others?.into_iter().filter(|page| !page.is_disambiguation());
        Ok(articles.flat_map(Page::passages).map(Hit::from).collect())
    }

    fn introductions(
        &self,
        lang: Lang,
        generator: &str,
        settings: [(&str, &str); 3],
    ) -> Result<Vec<Page>, Error> {
        let common = [("generator", generator), ("exintro", "1"), ("exlimit", "20")];
        self.pages(lang, &[common, settings].concat())
    }

    /// The articles of one batch, whose extracts may take several answers.
    fn pages(&self, lang: Lang, parameters: &[(&str, &str)]) -> Result<Vec<Page>, Error> {
        let mut first = web::address(&self.address.replace("{lang}", &lang.to_string()))?;
        first.query_pairs_mut().extend_pairs(EVERY_REQUEST).extend_pairs(parameters);
        let (mut url, mut pages) = (first.clone(), BTreeMap::<u64, Page>::new());
        for _ in 0..MOST_ANSWERS {
            let answer = self.client.get(&url, read)?;
            for page in answer.query.pages.into_iter().filter(|page| page.ns == 0) {
                match page.pageid.map(|id| (id, pages.remove(&id))) {
                    Some((id, Some(known))) => pages.insert(id, known.completed_by(page)),
                    Some((id, None)) => pages.insert(id, page),
                    None => None,
                };
            }
            let Some(next) = answer.next.filter(|_| answer.batchcomplete.is_null()) else { break };
            url = first.clone();
            for (name, value) in next {
                let text = value.as_str().map_or_else(|| value.to_string(), String::from);
                url.query_pairs_mut().append_pair(&name, &text);
            }
        }
        Ok(pages.into_values().collect())
    }
}

impl Source for Wikipedia {
    fn name(&self) -> &str {
        "wikipedia"
    }

    fn search(&self, query: &Query, hits: &mut Vec<Hit>) -> Result<(), Error> {
        query
            .lookups()
            .try_for_each(|name| self.look_up(query.lang, name).map(|new| hits.extend(new)))
    }
}

/// MediaWiki reports most errors inside an HTTP 200.
fn read(response: &Response) -> Result<Answer, ServiceError> {
    let answer: Answer = web::json(response)?;
    let has_extracts = answer.query.pages.iter().any(|page| page.extract.is_some());
    let has_articles = answer.query.pages.iter().any(|page| page.pageid.is_some());
    match answer.error {
        Some(Complaint { code, .. }) if code == "maxlag" || code == "ratelimited" => {
            Err(web::busy(response))
        }
        Some(Complaint { code, info }) => Err(ServiceError::Refused { code, message: info }),
        None if has_articles && !has_extracts => {
            Err(ServiceError::Malformed("the wiki lacks the TextExtracts extension".into()))
        }
        None => Ok(answer),
    }
}

impl Page {
    fn completed_by(mut self, later: Self) -> Self {
        self.pageprops.extend(later.pageprops);
        Self { extract: self.extract.or(later.extract), ..self }
    }

    /// A wiki without the Disambiguator extension marks none, but they open with "may refer to:".
    fn is_disambiguation(&self) -> bool {
        let opening = self.extract.as_deref().and_then(|text| text.trim().lines().next());
        self.pageprops.contains_key("disambiguation")
            || opening.is_some_and(|line| line.trim_end().ends_with(':') && !line.contains(". "))
    }

    fn passages(self) -> Vec<Document> {
        let extract = self.extract.unwrap_or_default();
        // Headings, list items and references do not end as sentences do.
        let is_prose =
            |line: &&str| line.trim_end_matches(['"', '”', ')']).ends_with(['.', '!', '?']);
        let body = extract.lines().map(str::trim).filter(is_prose).collect::<Vec<_>>().join("\n");
        if body.is_empty() {
            return Vec::new();
        }
        let id = self.pageid.map(|id| id.to_string());
        let story = Story { id, url: self.fullurl, headline: self.title, body, date: None };
        Document::new(story, Some(Kind::Reference)).into_passages()
    }
}
