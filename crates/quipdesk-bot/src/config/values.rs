//! Checks single values as they are read, so that the parser can name their line.

use jiff::tz::TimeZone;
use quipdesk_core::Brief;
use quipdesk_ingest::http::is_loopback;
use serde::{Deserialize, Deserializer, de::Error};
use url::Url;

use crate::words::Words;

/// The root of a service that secrets may be sent to.
pub(super) struct Server(pub Url);

impl<'de> Deserialize<'de> for Server {
    fn deserialize<D: Deserializer<'de>>(value: D) -> Result<Self, D::Error> {
        let url = web_address(value)?;
        if url.scheme() != "https" && !is_loopback(&url) {
            Err(Error::custom("use https, or the secret would travel in the clear"))
        } else if url.as_str() != url.origin().ascii_serialization() + "/" {
            Err(Error::custom("give the server alone, such as \"https://example.social\""))
        } else {
            Ok(Self(url))
        }
    }
}

pub(super) fn web_address<'de, D: Deserializer<'de>>(value: D) -> Result<Url, D::Error> {
    let url = Url::parse(&String::deserialize(value)?).ok();
    url.filter(|url| matches!(url.scheme(), "http" | "https"))
        .ok_or_else(|| Error::custom("expected an address that starts with https:// or http://"))
}

pub(super) fn language<'de, D: Deserializer<'de>>(value: D) -> Result<Brief, D::Error> {
    let locale = String::deserialize(value)?.parse().map_err(Error::custom)?;
    Ok(Brief { locale: Some(locale), ..Brief::default() })
}

pub(super) fn fraction<'de, D: Deserializer<'de>>(value: D) -> Result<f32, D::Error> {
    Some(f32::deserialize(value)?)
        .filter(|number| (0.0..=1.0).contains(number))
        .ok_or_else(|| Error::custom("expected a number from 0 to 1"))
}

pub(super) fn at_least<'de, const LEAST: u16, D: Deserializer<'de>>(
    value: D,
) -> Result<u16, D::Error> {
    u16::deserialize(value).ok().filter(|&number| number >= LEAST).ok_or_else(|| {
        Error::custom(format!(
            "expected a whole number from {LEAST} to {}, without quotes",
            u16::MAX
        ))
    })
}

pub(super) fn time_zone<'de, D: Deserializer<'de>>(value: D) -> Result<TimeZone, D::Error> {
    TimeZone::get(&String::deserialize(value)?)
        .map_err(|_| Error::custom("expected a time zone, such as \"Europe/Lisbon\""))
}

pub(super) fn phrases<'de, D: Deserializer<'de>>(value: D) -> Result<Vec<String>, D::Error> {
    Some(Vec::<String>::deserialize(value)?)
        .filter(|phrases| !phrases.iter().any(|phrase| Words::of(phrase).is_empty()))
        .ok_or_else(|| Error::custom("expected words or phrases, each with a letter or digit"))
}
