//! `POST /api/v1/context`.

use axum::{Json, extract::State};
use quipdesk_ingest::parse_date;
use serde::Deserialize;

use super::{
    Room,
    request::{count, locale, within},
};
use crate::{
    Story,
    context::{ContextOptions, ContextReport, Recipe},
    web::problem::Problem,
};

/// A story and the command line's options, without those that name a source or a model.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Request {
    text: String,
    #[serde(alias = "n")]
    count: Option<usize>,
    lang: Option<String>,
    date: Option<String>,
    min_score: Option<f32>,
    max_tokens: Option<usize>,
    #[serde(default)]
    stochastic: bool,
    #[serde(default)]
    seed: u64,
}

pub async fn retrieve(
    State(room): Room,
    Json(request): Json<Request>,
) -> Result<Json<ContextReport>, Problem> {
    let options = request.options()?;
    let unreadable = || Problem::invalid("date should be a day such as 2024-04-25");
    let date = request.date.map(|text| parse_date(&text).ok_or_else(unreadable)).transpose()?;
    let story = room.with_story(request.text, Ok).await?;
    room.studio.context(Story { date: date.or(story.date), ..story }, options).await.map(Json)
}

impl Request {
    fn options(&self) -> Result<ContextOptions, Problem> {
        let usual = Recipe::default();
        let recipe = Recipe {
            min_score: within("min_score", self.min_score.unwrap_or(usual.min_score), 0.0..=1.0)?,
            max_tokens: self.max_tokens.unwrap_or(usual.max_tokens),
            seed: self.stochastic.then_some(self.seed),
        };
        let lang = locale(&self.lang)?.map(|locale| locale.lang);
        Ok(ContextOptions { lang, count: count(self.count)?, recipe })
    }
}
