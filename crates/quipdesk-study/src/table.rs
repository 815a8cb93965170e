//! Results as a table, for people and for programs.

use std::fmt;

use itertools::Itertools;
use quipdesk_lang::plain_words;
use serde_json::{Map, Value, json};

use crate::{Estimate, Rate};

/// Rows that have the same columns. It displays as Markdown.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    /// What it shows.
    pub title: String,
    /// How its figures are made.
    pub note: &'static str,
    /// The rows.
    pub rows: Vec<Row>,
}

/// Cells under the names of their columns.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Row(pub Vec<(String, Cell)>);

/// One result.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Cell {
    /// There is nothing to work it out from.
    Blank,
    /// A name or a phrase.
    Text(String),
    /// How many.
    Count(usize),
    /// A figure that has no interval.
    Number(f64),
    /// One part of a whole, from 0 to 1.
    Share(f64),
    /// A share of independent trials.
    Rate(Rate),
    /// A figure with an interval.
    Estimate(Estimate),
}

impl Row {
    pub(crate) fn of_system(name: &str) -> Self {
        Self::default().with("System", Cell::Text(name.into()))
    }

    pub(crate) fn with(mut self, column: impl ToString, cell: impl Into<Cell>) -> Self {
        self.0.push((column.to_string(), cell.into()));
        self
    }
}

impl Table {
    /// The names of the columns.
    pub fn columns(&self) -> impl Iterator<Item = &str> {
        self.rows.iter().take(1).flat_map(|row| &row.0).map(|(column, _)| column.as_str())
    }

    /// A flat object for each row. "First usable" is `first_usable`, with `first_usable_low`,
    /// `_high`, `_hits` and `_trials` where it has them.
    pub fn objects(&self) -> impl Iterator<Item = Value> {
        self.rows.iter().map(|row| {
            let mut object = Map::from_iter([("table".into(), json!(self.title))]);
            for (column, cell) in &row.0 {
                let key = plain_words(column).join("_");
                object.extend(cell.parts().into_iter().map(|(end, v)| (format!("{key}{end}"), v)));
            }
            object.into()
        })
    }
}

impl Cell {
    fn parts(&self) -> Vec<(&'static str, Value)> {
        let bounds = |[low, high]: [f64; 2]| [("_low", json!(low)), ("_high", json!(high))];
        match self {
            Self::Blank => vec![("", Value::Null)],
            Self::Text(text) => vec![("", json!(text))],
            Self::Count(count) => vec![("", json!(count))],
            Self::Number(value) | Self::Share(value) => vec![("", json!(value))],
            Self::Rate(rate) => {
                let counts = [("_hits", json!(rate.hits)), ("_trials", json!(rate.trials))];
                [&[("", json!(rate.share()))][..], &bounds(rate.interval()), &counts].concat()
            }
            Self::Estimate(Estimate { value, interval }) => [("", json!(value))]
                .into_iter()
                .chain(interval.iter().copied().flat_map(bounds))
                .collect(),
        }
    }
}

impl From<Rate> for Cell {
    fn from(rate: Rate) -> Self {
        if rate.trials == 0 { Self::Blank } else { Self::Rate(rate) }
    }
}

impl From<Estimate> for Cell {
    fn from(estimate: Estimate) -> Self {
        Self::Estimate(estimate)
    }
}

impl From<usize> for Cell {
    fn from(count: usize) -> Self {
        Self::Count(count)
    }
}

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(cell: Option<T>) -> Self {
        cell.map_or(Self::Blank, Into::into)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Blank => f.write_str("-"),
            Self::Text(text) => text.fmt(f),
            Self::Count(count) => count.fmt(f),
            Self::Number(value) => write!(f, "{value:.1}"),
            Self::Share(share) => write!(f, "{:.1}%", 100.0 * share),
            Self::Rate(rate) => rate.fmt(f),
            Self::Estimate(estimate) => estimate.fmt(f),
        }
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = |(_, cell): &(String, Cell)| cell.to_string().replace('|', "\\|");
        let mut lines = vec![self.columns().map(String::from).collect_vec()];
        lines.extend(self.rows.iter().map(|row| row.0.iter().map(text).collect()));
        let width =
            |at: usize| lines.iter().map(|line| line[at].chars().count()).fold(3, usize::max);
        let widths = (0..lines[0].len()).map(width).collect_vec();
        lines.insert(1, widths.iter().map(|&width| "-".repeat(width)).collect());

        writeln!(f, "## {}\n\n{}\n", self.title, self.note)?;
        lines.iter().filter(|line| !line.is_empty()).try_for_each(|line| {
            let cells = line.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}"));
            writeln!(f, "| {} |", cells.format(" | "))
        })
    }
}
