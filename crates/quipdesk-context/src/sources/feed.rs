//! News from the user's own feeds.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use quipdesk_ingest::{self as ingest, ReadOptions};
use url::Url;

use super::web::{self, Client, Manners, Online};
use super::{Hit, Source};
use crate::{Document, Error, Kind, Query, ServiceError};

const FRESH_FOR: Duration = Duration::from_secs(15 * 60);
const PER_MINUTE: usize = 60;

/// Offers the items of an RSS, Atom or JSON feed that fall in the story's week.
pub struct Feed {
    name: String,
    place: Place,
    /// The items and when they were read, so that a batch of stories parses them once.
    items: Mutex<Option<(Instant, Vec<Document>)>>,
}

enum Place {
    Saved(ingest::Source),
    Web(Url, Box<Client>),
}

impl Feed {
    /// A saved feed, or with `online` one on the web. Nothing of a story is sent to it.
    pub fn new(feed: &ingest::Source, online: Option<&Online>) -> Result<Self, Error> {
        let place = match (feed, online) {
            (ingest::Source::Url(address), Some(online)) => {
                let manners = Manners { per_minute: PER_MINUTE, fresh_for: FRESH_FOR, key: None };
                Place::Web(web::address(address)?, Box::new(Client::new(online, manners)))
            }
            (ingest::Source::Url(_), None) => return Err(Error::Offline(feed.to_string())),
            (saved, _) => Place::Saved(saved.clone()),
        };
        Ok(Self { name: feed.to_string(), place, items: Mutex::default() })
    }

    fn read(&self) -> Result<Vec<Document>, Error> {
        match &self.place {
            Place::Saved(feed) => Ok(news_in(feed)?),
            Place::Web(url, client) => client.get(url, |response| {
                let feed = ingest::Source::memory("feed", web::success(response)?);
                news_in(&feed).map_err(|error| ServiceError::Malformed(error.cause.to_string()))
            }),
        }
    }
}

impl Source for Feed {
    fn name(&self) -> &str {
        &self.name
    }

    fn search(&self, query: &Query, hits: &mut Vec<Hit>) -> Result<(), Error> {
        let mut kept = self.items.lock().unwrap_or_else(PoisonError::into_inner);
        let (_, items) = match kept.take().filter(|(read, _)| read.elapsed() < FRESH_FOR) {
            Some(fresh) => kept.insert(fresh),
            None => kept.insert((Instant::now(), self.read()?)),
        };
        hits.extend(items.iter().filter(|item| query.admits(item)).cloned().map(Hit::from));
        Ok(())
    }
}

/// The items of a feed or a service's answer. Those with no words, such as a lone picture, are left out.
pub(super) fn news_in(source: &ingest::Source) -> Result<Vec<Document>, ingest::Error> {
    let stories = ingest::read_stories(source, &ReadOptions::default())?.flat_map(|row| row.story);
    Ok(stories.map(|story| Document::new(story, Some(Kind::News))).collect())
}
