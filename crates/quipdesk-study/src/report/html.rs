//! A report as one page that needs no other file. Plots are drawn in percentages, to fit any width.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::Report;
use crate::{Cell, Row, Table};

impl Report {
    /// The tables, each with a plot.
    pub fn html(&self) -> String {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (self.name) }
                    style { (PreEscaped(include_str!("report.css"))) }
                }
                body { main {
                    h1 { (self.name) }
                    p { (self.summary) }
                    @for table in &self.tables { (section(table)) }
                } }
            }
        };
        page.into_string()
    }
}

fn section(table: &Table) -> Markup {
    let has = |at: usize, kind: fn(&Cell) -> bool| table.rows.iter().any(|row| kind(&row.0[at].1));
    let columns = |kind| table.columns().enumerate().filter(move |&(at, _)| has(at, kind));
    let scores: Vec<_> = columns(|cell| matches!(cell, Cell::Share(_))).collect();
    html! {
        h2 { (table.title) }
        p { (table.note) }
        div.plots {
            @for (at, column) in columns(|cell| matches!(cell, Cell::Rate(_))) {
                (plot(table, html! { (column) }, |row| interval(&row.0[at].1)))
            }
            @if !scores.is_empty() {
                @let legend = html! { @for (step, (_, score)) in scores.iter().enumerate() {
                    span.key style=(shade(step, scores.len())) { (score) }
                } };
                (plot(table, legend, stack))
            }
        }
        div.scroll tabindex="0" role="region" aria-label=(table.title) { table {
            tr { @for column in table.columns() { th { (column) } } }
            @for row in &table.rows { tr { @for (_, cell) in &row.0 { (figure(cell)) } } }
        } }
    }
}

/// Sets an interval apart from its figure.
fn figure(cell: &Cell) -> Markup {
    let text = cell.to_string();
    let parts = text.split_once(' ').filter(|_| !matches!(cell, Cell::Text(_)));
    html! { td { @match parts {
        Some((value, bounds)) => { (value) " " small { (bounds) } }
        None => { (text) }
    } } }
}

/// A track from 0 to 100% for each row. The table below says the same to a screen reader.
fn plot(table: &Table, caption: Markup, marks: impl Fn(&Row) -> Markup) -> Markup {
    html! { figure aria-hidden="true" {
        figcaption { (caption) }
        @for row in &table.rows {
            span { (row.0[0].1) }
            svg {
                @for tick in [0.0, 0.25, 0.5, 0.75, 1.0] {
                    line.grid x1=(percent(tick)) x2=(percent(tick)) y2="100%" {}
                }
                (marks(row))
            }
        }
        div.axis { span { "0" } span { "100%" } }
    } }
}

fn interval(cell: &Cell) -> Markup {
    html! { @if let Cell::Rate(rate) = cell {
        @let [low, high] = rate.interval().map(percent);
        line.interval x1=(low) x2=(high) y1="50%" y2="50%" {}
        circle cx=(percent(rate.share())) cy="50%" r="4.5" { title { (rate) } }
    } }
}

fn stack(row: &Row) -> Markup {
    let shares: Vec<_> = (row.0.iter())
        .filter_map(|(_, cell)| if let Cell::Share(share) = cell { Some(*share) } else { None })
        .collect();
    html! { @for (step, &share) in shares.iter().enumerate() {
        rect x=(percent(shares[..step].iter().sum())) y="15%" width=(percent(share)) height="70%"
            style=(shade(step, shares.len())) {}
    } }
}

fn shade(step: usize, steps: usize) -> String {
    format!("--depth: {}", percent(step as f64 / (steps - 1) as f64))
}

fn percent(share: f64) -> String {
    format!("{:.1}%", (100.0 * share).abs())
}
