//! The stories at an address: one for a page, several for a feed.

use axum::{Json, extract::State};
use quipdesk_ingest::{ReadOptions, Source, read_stories};
use serde::{Deserialize, Serialize};

use super::Room;
use crate::{Story, web::problem::Problem};

/// More than anyone scrolls through to pick one.
const MOST_ROWS: usize = 100;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Request {
    url: String,
}

/// As much of a story as wordplay reads.
#[derive(Serialize)]
pub struct Item {
    headline: String,
    opening: String,
    url: Option<String>,
    date: Option<jiff::civil::Date>,
}

impl From<Story> for Item {
    fn from(story: Story) -> Self {
        let opening = story.opening().to_owned();
        Self { headline: story.headline, opening, url: story.url, date: story.date }
    }
}

pub async fn list(
    State(room): Room,
    Json(request): Json<Request>,
) -> Result<Json<Vec<Item>>, Problem> {
    room.read(request.url, items).await.map(Json)
}

/// A bad item does not spoil a feed, but it is the reason to give when there is no good one.
fn items(source: &Source) -> Result<Vec<Item>, Problem> {
    let rows = read_stories(source, &ReadOptions::default())?;
    let (mut items, mut first_error) = (Vec::new(), None);
    for row in rows.take(MOST_ROWS) {
        match row.story {
            Ok(story) => items.push(story.into()),
            Err(error) => first_error = first_error.or(Some(error)),
        }
    }
    match first_error {
        Some(error) if items.is_empty() => Err(error.into()),
        _ => Ok(items),
    }
}
