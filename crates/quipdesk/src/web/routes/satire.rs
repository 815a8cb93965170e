//! `POST /api/v1/satire`, and the download that its first request may wait for.

use std::sync::Arc;

use axum::{Json, extract::State};

use super::{Room, request::Request};
use crate::{
    Report,
    satire::SatireOptions,
    web::{loader::Progress, problem::Problem},
};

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
    let options =
        SatireOptions { brief: request.brief()?, start: start.clone().unwrap_or_default() };
    options.check()?;
    Ok(options)
}
