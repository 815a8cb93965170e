//! The `[post]` table: what may be posted, and when.

use jiff::{SignedDuration, Timestamp, civil::Time, tz::TimeZone};
use quipdesk_core::Style;
use serde::Deserialize;

use super::values;

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a [post] table")]
pub(crate) struct Policy {
    pub style: Style,
    pub approve: bool,
    #[serde(deserialize_with = "values::fraction")]
    pub min_score: f32,
    #[serde(deserialize_with = "values::at_least::<0, _>")]
    min_gap_minutes: u16,
    quiet_hours: Option<QuietHours>,
    #[serde(deserialize_with = "values::time_zone")]
    time_zone: TimeZone,
    #[serde(deserialize_with = "values::phrases")]
    pub mute: Vec<String>,
    #[serde(deserialize_with = "values::at_least::<0, _>")]
    reuse_after_days: u16,
    #[serde(deserialize_with = "values::at_least::<1, _>")]
    max_age_hours: u16,
}

impl Default for Policy {
    fn default() -> Self {
        Self {
            style: Style::Wordplay,
            approve: true,
            min_score: 0.5,
            min_gap_minutes: 60,
            quiet_hours: None,
            time_zone: TimeZone::system(),
            mute: Vec::new(),
            reuse_after_days: 30,
            max_age_hours: 24,
        }
    }
}

impl Policy {
    /// The least time between two posts on an account.
    pub fn gap(&self) -> SignedDuration {
        SignedDuration::from_mins(self.min_gap_minutes.into())
    }

    /// How long an expression rests after use.
    pub fn rest(&self) -> SignedDuration {
        SignedDuration::from_hours(24 * i64::from(self.reuse_after_days))
    }

    /// How long a story is news.
    pub fn max_age(&self) -> SignedDuration {
        SignedDuration::from_hours(self.max_age_hours.into())
    }

    pub fn is_quiet(&self, now: Timestamp) -> bool {
        let time = self.time_zone.to_datetime(now).time();
        self.quiet_hours.is_some_and(|QuietHours { from, to }| {
            if from < to { from <= time && time < to } else { from <= time || time < to }
        })
    }
}

/// A stretch of each day, which may span midnight.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
struct QuietHours {
    from: Time,
    to: Time,
}

impl TryFrom<String> for QuietHours {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let time = |text: &str| Time::strptime("%H:%M", text.trim()).ok();
        text.split_once(['-', '–'])
            .and_then(|(from, to)| Some(Self { from: time(from)?, to: time(to)? }))
            .filter(|hours| hours.from != hours.to)
            .ok_or("expected two different times, such as \"22:00-07:00\"")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn quiet(hours: &str, utc: [&str; 4]) -> [bool; 4] {
        let table = format!("quiet_hours = '{hours}'\ntime_zone = 'Europe/Lisbon'");
        let policy: Policy = toml::from_str(&table).unwrap();
        utc.map(|time| policy.is_quiet(format!("2025-07-01T{time}Z").parse().unwrap()))
    }

    #[test]
    fn quiet_hours_follow_the_local_clock_in_summer_time() {
        let expected = [false, true, true, false];
        assert_eq!(quiet("22:00-7:00", ["20:59", "21:00", "05:59", "06:00"]), expected);
        assert_eq!(quiet("13:00 – 14:30", ["11:59", "12:00", "13:29", "13:30"]), expected);
    }
}
