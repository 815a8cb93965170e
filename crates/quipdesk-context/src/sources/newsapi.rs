//! Dated news from NewsAPI's `/v2/everything`.

use std::time::Duration;

use serde::Deserialize;
use serde::de::IgnoredAny;
use url::Url;

use super::feed::news_in;
use super::web::{self, Client, Manners, Online, Response};
use super::{Hit, Source, quoted};
use crate::{Document, Error, Query, ServiceError};

const FRESH_FOR: Duration = Duration::from_secs(6 * 3600);
const PER_MINUTE: usize = 60;
const LONGEST_QUERY: usize = 500;
/// One full page, which is also all that a free key is served.
const MOST_RESULTS: usize = 100;
/// For servers that give fewer results to a page than were asked for.
const MOST_PAGES: usize = 5;

/// Searches the news of the story's week for its entities.
pub struct NewsApi {
    endpoint: Url,
    key: String,
    client: Client,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Listing {
    total_results: usize,
    articles: Vec<IgnoredAny>,
}

#[derive(Deserialize)]
struct Complaint {
    code: String,
    #[serde(default)]
    message: String,
}

impl NewsApi {
    /// The public service.
    pub const DEFAULT_URL: &str = "https://newsapi.org";

    /// `address` is the service's, with or without its `/v2`. The key travels only in a header.
    pub fn new(address: &str, key: &str, online: &Online) -> Result<Self, Error> {
        let root = address.trim_end_matches('/').trim_end_matches("/everything");
        let endpoint = web::address(&format!("{}/v2/everything", root.trim_end_matches("/v2")))?;
        let manners =
            Manners { per_minute: PER_MINUTE, fresh_for: FRESH_FOR, key: Some(key.into()) };
        Ok(Self { endpoint, key: key.into(), client: Client::new(online, manners) })
    }

    fn url(&self, query: &Query, words: &str, page: usize) -> Url {
        let mut url = self.endpoint.clone();
        url.query_pairs_mut()
            .extend_pairs([("q", words), ("sortBy", "relevancy")])
            .append_pair("language", &query.lang.to_string())
            .extend_pairs(query.week().iter().flat_map(|week| {
                [("from", week.start().to_string()), ("to", week.end().to_string())]
            }))
            .append_pair("pageSize", &MOST_RESULTS.to_string())
            .append_pair("page", &page.to_string());
        url
    }

    fn read(&self, response: &Response) -> Result<(Listing, Vec<Document>), ServiceError> {
        let asks_to_wait = response.headers().contains_key("retry-after");
        match serde_json::from_slice(response.body()) {
            Ok(Complaint { code, message }) if !asks_to_wait => {
                let [code, message] = [code, message].map(|text| text.replace(&self.key, "***"));
                Err(ServiceError::Refused { code, message })
            }
            _ => {
                let listing = web::json(response)?;
                let news = news_in(&quipdesk_ingest::Source::memory("page.json", response.body()));
                Ok((
                    listing,
                    news.map_err(|error| ServiceError::Malformed(error.cause.to_string()))?,
                ))
            }
        }
    }
}

impl Source for NewsApi {
    fn name(&self) -> &str {
        "newsapi"
    }

    fn search(&self, query: &Query, hits: &mut Vec<Hit>) -> Result<(), Error> {
        let Some(words) = any_of(query.lookups()) else { return Ok(()) };
        let mut seen = 0;
        for page in 1..=MOST_PAGES {
            let answer = self.client.get(&self.url(query, &words, page), |page| self.read(page));
            let (listing, news) = match answer {
                Err(Error::Service(ServiceError::Refused { code, .. }))
                    if code == "maximumResultsReached" && page > 1 =>
                {
                    break;
                }
                answer => answer?,
            };
            hits.extend(news.into_iter().map(Hit::from));
            seen += listing.articles.len();
            // The total may promise more than is ever served.
            if listing.articles.is_empty() || seen >= listing.total_results.min(MOST_RESULTS) {
                break;
            }
        }
        Ok(())
    }
}

/// A query for as many of the names as fit in one.
fn any_of<'a>(names: impl Iterator<Item = &'a str>) -> Option<String> {
    names.map(quoted).filter(|name| name.len() <= LONGEST_QUERY).reduce(|query, name| {
        Some(format!("{query} OR {name}"))
            .filter(|both| both.len() <= LONGEST_QUERY)
            .unwrap_or(query)
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_name_that_would_overrun_the_query_is_left_out() {
        let long = "x".repeat(495);
        assert_eq!(super::any_of(["AT&T", &long, "C++"].into_iter()).unwrap(), r#""at t" OR "c""#);
    }
}
