//! What a rater's link opens. Its key stands in for the desk's token here, and nowhere else.

use std::sync::{Arc, Mutex};

use axum::{
    Json, Router,
    extract::State,
    http::{HeaderMap, StatusCode},
    routing::get,
};
use jiff::Timestamp;
use serde::Deserialize;

use super::{Settings, guard, lane::Lane, newsroom::lock, problem::Problem};
use crate::study::{Error, ItemId, Store, Turn};

const PLACES: usize = 256;

/// Strangers can reach these routes, so they have a lane of their own.
struct Surveys {
    store: Mutex<Store>,
    lane: Lane,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Answered {
    item: ItemId,
    answers: Vec<u8>,
}

pub fn router(settings: &Settings) -> Result<Router, super::Error> {
    let store = Mutex::new(Store::open(&settings.survey_folder)?);
    let surveys = Arc::new(Surveys { store, lane: Lane::new(1, PLACES)? });
    Ok(Router::new().route("/api/rater/turn", get(turn).post(answer)).with_state(surveys))
}

async fn turn(
    State(surveys): State<Arc<Surveys>>,
    headers: HeaderMap,
) -> Result<Json<Turn>, Problem> {
    surveys.turn(&headers, None).await
}

async fn answer(
    State(surveys): State<Arc<Surveys>>,
    headers: HeaderMap,
    Json(answered): Json<Answered>,
) -> Result<Json<Turn>, Problem> {
    surveys.turn(&headers, Some(answered)).await
}

impl Surveys {
    /// Keeps a rater's answers, if there are any, and gives them their next item.
    async fn turn(
        self: &Arc<Self>,
        headers: &HeaderMap,
        answered: Option<Answered>,
    ) -> Result<Json<Turn>, Problem> {
        let (surveys, key) = (Arc::clone(self), guard::bearer(headers).to_owned());
        let job = move || {
            let (mut store, now) = (lock(&surveys.store), Timestamp::now());
            if let Some(Answered { item, answers }) = answered {
                store.answer(&key, item, &answers, now)?;
            }
            Ok(Json(store.turn(&key, now)?))
        };
        self.lane.run(job).await
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        match error {
            Error::NoRater => Self::new(StatusCode::NOT_FOUND, error),
            Error::Taken(_) => Self::new(StatusCode::CONFLICT, error),
            Error::NoItem(_) | Error::AnswerCount(_) | Error::OffScale { .. } => {
                Self::invalid(error)
            }
            _ => Self::internal(error),
        }
    }
}
