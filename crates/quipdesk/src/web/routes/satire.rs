//! `POST /api/v1/satire`, and the download that its first request may wait for.

use std::sync::Arc;

use axum::{Json, extract::State};

use super::{
    Room,
    request::{Request, within},
};
use crate::{
    Report,
    satire::SatireOptions,
    web::{loader::Progress, problem::Problem},
};

const LONGEST_START: usize = 100;
/// Each word to play on is a prompt of its own.
const MOST_ANGLES: usize = 20;

pub async fn write(
    State(room): Room,
    Json(request): Json<Request>,
) -> Result<Json<Report>, Problem> {
    let options = options(&request)?;
    let (studio, brief) = (Arc::clone(&room.studio), options.brief.clone());
    let read = move |story| Ok((studio.early_answer(&story, &brief)?, story));
    match room.with_story(request.text, read).await? {
        (Some(report), _) => Ok(Json(report)),
        (None, story) => room.studio.satire(story, options).await.map(Json),
    }
}

pub async fn download(State(room): Room) -> Json<Option<Progress>> {
    Json(room.studio.download())
}

fn options(request: &Request) -> Result<SatireOptions, Problem> {
    let Request { method, select, expression, used_sources, start, .. } = request;
    if method.is_some() || select.is_some() || expression.is_some() || used_sources.is_some() {
        let misplaced = "method, select, expression and used_sources are for wordplay only";
        return Err(Problem::invalid(misplaced));
    }
    let (brief, start) = (request.brief()?, start.clone().unwrap_or_default());
    within("the number of words in about", brief.about.len(), 0..=MOST_ANGLES)?;
    within("the length of start", start.chars().count(), 0..=LONGEST_START)?;
    Ok(SatireOptions { brief, start })
}
