//! Reads dates as people and programs write them, in English and Portuguese.

use jiff::civil::{Date, date};
use jiff::tz::Offset;
use jiff::{Timestamp, ToSpan};

use super::fold;

const MONTHS: [[&str; 2]; 12] = [
    ["january", "janeiro"],
    ["february", "fevereiro"],
    ["march", "marco"],
    ["april", "abril"],
    ["may", "maio"],
    ["june", "junho"],
    ["july", "julho"],
    ["august", "agosto"],
    ["september", "setembro"],
    ["october", "outubro"],
    ["november", "novembro"],
    ["december", "dezembro"],
];

/// Anything longer is prose that happens to hold numbers.
const LONGEST_DATE: usize = 80;
const EXCEL_EPOCH: Date = date(1899, 12, 30);

/// Which way round a date such as `01/02/2024` is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DateOrder {
    /// 1 February.
    DayFirst,
    /// January 2.
    MonthFirst,
}

/// The day that `text` names, in the writer's own time zone. `None` if it is unclear.
pub fn parse_date(text: &str) -> Option<Date> {
    WrittenDate::parse(text)?.resolve(None)
}

/// The readings of a date. They are equal unless it depends on the [`DateOrder`].
#[derive(Clone, Copy)]
pub(crate) struct WrittenDate {
    day_first: Option<Date>,
    month_first: Option<Date>,
}

impl WrittenDate {
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        if text.is_empty() || text.len() > LONGEST_DATE {
            return None;
        }
        if let Ok(number) = text.parse() {
            return from_number(number).map(Self::certain);
        }
        // Drops the time of day, which an ISO date attaches with a `T`.
        let parts = text.split_whitespace().filter_map(|part| match part.contains(':') {
            true => part.split_once('T').map(|(day, _)| day),
            false => Some(part),
        });
        let month =
            parts.clone().flat_map(|p| p.split(|c: char| !c.is_alphabetic())).find_map(month);
        let mut numbers = parts
            .flat_map(|part| part.split(|c: char| !c.is_ascii_digit()))
            .filter(|n| !n.is_empty());
        let (first, second) = (numbers.next()?, numbers.next()?);
        let day = match month {
            Some(month) if first.len() == 4 => civil(first, month, second),
            Some(month) => civil(second, month, first),
            None if first.len() == 4 => civil(first, second.parse().ok()?, numbers.next()?),
            None => {
                let year = numbers.next()?;
                let day_first = civil(year, second.parse().ok()?, first);
                let month_first = civil(year, first.parse().ok()?, second);
                // Nobody who puts the month first separates it with a point.
                if !text.starts_with(&format!("{first}.")) {
                    return Some(Self { day_first, month_first });
                }
                day_first
            }
        };
        day.map(Self::certain)
    }

    fn certain(day: Date) -> Self {
        Self { day_first: Some(day), month_first: Some(day) }
    }

    /// The order this date proves its writer uses.
    pub fn order(self) -> Option<DateOrder> {
        match (self.day_first, self.month_first) {
            (Some(_), None) => Some(DateOrder::DayFirst),
            (None, Some(_)) => Some(DateOrder::MonthFirst),
            _ => None,
        }
    }

    pub fn is_ambiguous(self) -> bool {
        self.day_first.zip(self.month_first).is_some_and(|(one, other)| one != other)
    }

    pub fn resolve(self, order: Option<DateOrder>) -> Option<Date> {
        match order {
            _ if !self.is_ambiguous() => self.day_first.or(self.month_first),
            Some(DateOrder::DayFirst) => self.day_first,
            Some(DateOrder::MonthFirst) => self.month_first,
            None => None,
        }
    }
}

/// The month that `word` names in full or by three letters or more.
pub(super) fn month(word: &str) -> Option<i8> {
    if word.len() < 3 {
        return None;
    }
    let word: String = fold(word).collect();
    let is_named = |names: &[&str; 2]| word.len() > 2 && names.iter().any(|n| n.starts_with(&word));
    (1..).zip(&MONTHS).find_map(|(number, names)| is_named(names).then_some(number))
}

fn civil(year: &str, month: i8, day: &str) -> Option<Date> {
    let year = match (year.len(), year.parse().ok()?) {
        (2, year @ ..69) => 2000 + year,
        (2, year) => 1900 + year,
        (4, year @ 1000..3000) => year,
        _ => return None,
    };
    Date::new(year, month, day.parse().ok()?).ok()
}

/// Each way of writing a date as one number has its own range for the years of modern news.
fn from_number(number: f64) -> Option<Date> {
    let utc_day =
        |seconds| Some(Offset::UTC.to_datetime(Timestamp::from_second(seconds).ok()?).date());
    match number as i64 {
        days @ 20_000..80_000 => EXCEL_EPOCH.checked_add(days.days()).ok(),
        digits @ 19_000_101..21_000_000 => Date::strptime("%Y%m%d", digits.to_string()).ok(),
        seconds @ 100_000_000..4_000_000_000 => utc_day(seconds),
        milliseconds @ 100_000_000_000..4_000_000_000_000 => utc_day(milliseconds / 1000),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_usual_spellings() {
        let spellings = [
            "2024-03-25",
            "2024/3/25 10:00",
            "2024-03-25T23:59:00-03:00",
            "Mon, 25 Mar 2024 23:00:00 -0300",
            "Mon Mar 25 10:00:00 UTC 2024",
            "March 25th, 2024",
            "segunda-feira, 25 de março de 2024 às 10h30",
            "25-Mar-24",
            "25/03/2024",
            "3/25/24",
            "20240325",
            "45376.5",
            "1711368000",
            "1711368000000",
        ];
        let wrong: Vec<_> =
            spellings.iter().filter(|text| parse_date(text) != Some(date(2024, 3, 25))).collect();
        assert!(wrong.is_empty(), "{wrong:?}");
        assert_eq!(parse_date("01.02.2024"), Some(date(2024, 2, 1)));
    }

    #[test]
    fn what_is_unclear_stays_unknown() {
        let unclear =
            ["", "today", "2 hours ago", "2024", "March 2024", "2024-02-30", "01/02/2024"];
        assert_eq!(unclear.map(parse_date), [None; 7]);
    }
}
