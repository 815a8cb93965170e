//! Reports as CSV: a row for each story, after the user's own columns.

use std::io;

use quipdesk::{
    Report, Suggestion,
    ingest::{CsvWriter, Output},
};

use crate::cli::batch::Batch;

/// Given only where the input has no columns of its own to say which story a row is.
const STORY_COLUMNS: [&str; 2] = ["headline", "url"];
const REPORT_COLUMNS: [&str; 4] = ["lang", "withheld", "caution", "error"];
const LINE_COLUMNS: [&str; 5] = ["line", "source", "method", "score", "why"];

pub struct Sheet {
    writer: CsvWriter<Output>,
    names_story: bool,
    lines: usize,
}

impl Sheet {
    pub fn new(output: Output, batch: &Batch, lines: usize) -> io::Result<Self> {
        let names_story = batch.columns.is_empty();
        let fixed = STORY_COLUMNS
            .into_iter()
            .filter(|_| names_story)
            .chain(REPORT_COLUMNS)
            .map(String::from);
        let numbered =
            (1..=lines).flat_map(|rank| LINE_COLUMNS.map(|name| format!("{name}_{rank}")));
        let ours: Vec<String> = fixed.chain(numbered).collect();
        // A spreadsheet that saves with semicolons also expects them.
        let delimiter = batch.delimiter.filter(|&delimiter| delimiter == b';').unwrap_or(b',');
        Ok(Self {
            writer: CsvWriter::with_delimiter(output, delimiter, &batch.columns, &ours)?,
            names_story,
            lines,
        })
    }

    pub fn print(&mut self, theirs: &[String], report: &Report) -> io::Result<()> {
        let story = [Some(report.headline.clone()), report.url.clone()]
            .into_iter()
            .filter(|_| self.names_story);
        let outcome = [
            report.lang.map(|lang| lang.to_string()),
            report.withheld.clone(),
            report.caution.clone(),
            report.error.clone(),
        ];
        let lines = (0..self.lines)
            .flat_map(|rank| report.suggestions.get(rank).map(cells).unwrap_or_default());
        let ours: Vec<String> =
            story.chain(outcome).map(Option::unwrap_or_default).chain(lines).collect();
        self.writer.write_row(theirs, &ours)
    }

    pub fn into_output(self) -> io::Result<Output> {
        self.writer.into_inner()
    }
}

fn cells(line: &Suggestion) -> [String; LINE_COLUMNS.len()] {
    [
        line.text.clone(),
        line.source.clone().unwrap_or_default(),
        line.method.into(),
        line.score.to_string(),
        line.why.clone(),
    ]
}
