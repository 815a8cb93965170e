//! What the API is asked: the command line's options, without those that name a file or a model.

use std::{fmt::Display, ops::RangeInclusive, str::FromStr};

use serde::Deserialize;
use strum::VariantNames;

use crate::{Brief, Locale, web::problem::Problem};

/// Every line is checked against every steering word, so their amount is bounded.
const MOST_STEERING_CHARS: usize = 2000;

/// A story to write lines for, in either style.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Request {
    pub text: String,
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
    min_score: f32,
    #[serde(default)]
    seed: u64,
    #[serde(default)]
    allow_sensitive: bool,
    #[serde(default)]
    allow_profanity: bool,
    pub used_sources: Option<Vec<String>>,
    pub method: Option<String>,
    pub select: Option<String>,
    pub expression: Option<String>,
    pub start: Option<String>,
}

impl Request {
    /// Refuses the values that the command line would.
    pub fn brief(&self) -> Result<Brief, Problem> {
        let steering = self.about.iter().chain(&self.avoid).map(|word| word.chars().count().max(1));
        within("the length of about and avoid", steering.sum(), 0..=MOST_STEERING_CHARS)?;
        let max_chars = self.max_chars.map(|most| within("max_chars", most, 1..=u16::MAX.into()));
        Ok(Brief {
            locale: locale(&self.lang)?,
            count: count(self.count)?,
            seed: self.seed,
            allow_sensitive: self.allow_sensitive,
            allow_profanity: self.allow_profanity,
            max_chars: max_chars.transpose()?,
            case: one_of("case", &self.case)?,
            about: self.about.clone(),
            avoid: self.avoid.clone(),
            min_score: within("min_score", self.min_score, 0.0..=1.0)?,
            used_sources: self.used_sources.iter().flatten().cloned().collect(),
        })
    }
}

pub fn locale(tag: &Option<String>) -> Result<Option<Locale>, Problem> {
    tag.as_deref().map(str::parse).transpose().map_err(Problem::invalid)
}

pub fn count(asked: Option<usize>) -> Result<usize, Problem> {
    within("count", asked.unwrap_or(Brief::default().count), 1..=100)
}

pub fn within<T: PartialOrd + Display>(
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

pub fn one_of<T: FromStr + VariantNames>(
    field: &str,
    name: &Option<String>,
) -> Result<Option<T>, Problem> {
    let unknown =
        |_| Problem::invalid(format!("{field} should be one of: {}", T::VARIANTS.join(", ")));
    name.as_deref().map(|name| name.parse().map_err(unknown)).transpose()
}
