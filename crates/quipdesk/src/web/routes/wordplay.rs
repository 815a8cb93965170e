//! `POST /api/v1/wordplay`.

use std::{fmt::Display, ops::RangeInclusive, str::FromStr};

use axum::{Json, extract::State};
use quipdesk_ingest::{Cause, Source, http, read_pasted, story_from_text};
use serde::Deserialize;
use strum::VariantNames;

use super::Room;
use crate::{Brief, Method, Report, Select, Story, WordplayOptions, web::problem::Problem};

/// Every line is checked against every steering word, so their amount is bounded.
const MOST_STEERING_CHARS: usize = 2000;

/// A story and the command line's options, without those that name a file or a model.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Request {
    text: String,
    #[serde(alias = "n")]
    count: Option<usize>,
    lang: Option<String>,
    max_chars: Option<usize>,
    case: Option<String>,
    #[serde(default)]
    about: Vec<String>,
    #[serde(default)]
    avoid: Vec<String>,
    #[serde(default)]
    used_sources: Vec<String>,
    #[serde(default)]
    min_score: f32,
    #[serde(default)]
    seed: u64,
    #[serde(default)]
    allow_sensitive: bool,
    #[serde(default)]
    allow_profanity: bool,
    method: Option<String>,
    select: Option<String>,
    expression: Option<String>,
}

pub async fn write(
    State(room): Room,
    Json(request): Json<Request>,
) -> Result<Json<Report>, Problem> {
    let (text, options) = request.checked()?;
    let report = if http::is_url(text.trim()) {
        let url = Some(http::redact(text.trim()));
        let page = room.read(text, one_story).await?;
        room.wordplay(move || Ok(Story { url: page.url.or(url), ..page }), options).await
    } else {
        room.wordplay(move || story_from_text(&text).map_err(Problem::invalid), options).await
    };
    report.map(Json)
}

fn one_story(source: &Source) -> Result<Story, Problem> {
    read_pasted(source).map_err(|error| match error.cause {
        Cause::SeveralStories => {
            Problem::invalid("the address holds several stories; send them one at a time")
        }
        _ => Problem::invalid(error),
    })
}

impl Request {
    /// Refuses what the command line would: values out of range, and options that would do nothing.
    fn checked(self) -> Result<(String, WordplayOptions), Problem> {
        let method: Method = one_of("method", self.method)?.unwrap_or_default();
        let select: Option<Select> = one_of("select", self.select)?;
        if self.expression.is_some() && !method.bends() {
            return Err(Problem::invalid(format!("this method bends no expression: {method}")));
        }
        if select.is_some() && !method.adapts() {
            return Err(Problem::invalid("select needs method substitution, analogy or vecdiff"));
        }
        let steering = self.about.iter().chain(&self.avoid).map(|word| word.chars().count().max(1));
        within("the length of about and avoid", steering.sum(), 0..=MOST_STEERING_CHARS)?;
        let max_chars = self.max_chars.map(|most| within("max_chars", most, 1..=u16::MAX.into()));
        let brief = Brief {
            locale: self.lang.map(|tag| tag.parse()).transpose().map_err(Problem::invalid)?,
            count: within("count", self.count.unwrap_or(Brief::default().count), 1..=100)?,
            seed: self.seed,
            allow_sensitive: self.allow_sensitive,
            allow_profanity: self.allow_profanity,
            max_chars: max_chars.transpose()?,
            case: one_of("case", self.case)?,
            about: self.about,
            avoid: self.avoid,
            min_score: within("min_score", self.min_score, 0.0..=1.0)?,
            used_sources: self.used_sources.into_iter().collect(),
        };
        let select = select.unwrap_or_default();
        Ok((self.text, WordplayOptions { brief, method, select, expression: self.expression }))
    }
}

fn within<T: PartialOrd + Display>(
    field: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<T, Problem> {
    if range.contains(&value) {
        return Ok(value);
    }
    let (least, most) = range.into_inner();
    Err(Problem::invalid(format!("{field} should be from {least} to {most}, not {value}")))
}

fn one_of<T: FromStr + VariantNames>(
    field: &str,
    name: Option<String>,
) -> Result<Option<T>, Problem> {
    let unknown =
        |_| Problem::invalid(format!("{field} should be one of: {}", T::VARIANTS.join(", ")));
    name.map(|name| name.parse().map_err(unknown)).transpose()
}
