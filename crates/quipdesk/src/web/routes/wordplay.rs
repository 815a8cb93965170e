//! `POST /api/v1/wordplay`.

use axum::{Json, extract::State};

use super::{
    Room,
    request::{Request, one_of},
};
use crate::{Report, WordplayOptions, web::problem::Problem};

pub async fn write(
    State(room): Room,
    Json(request): Json<Request>,
) -> Result<Json<Report>, Problem> {
    if request.start.is_some() {
        return Err(Problem::invalid("start is for satire only"));
    }
    let method = one_of("method", &request.method)?.unwrap_or_default();
    let select = one_of("select", &request.select)?;
    let options = WordplayOptions::checked(request.brief()?, method, select, request.expression)?;
    let desk = room.desk();
    room.with_story(request.text, move |story| Ok(Json(desk.wordplay(&story, &options)?))).await
}
