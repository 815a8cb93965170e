//! Streams stories through a job and prints the results in input order.

use std::{
    collections::HashSet,
    io::{IsTerminal, stdin, stdout},
    path::Path,
};

use anyhow::anyhow;
use indicatif::{ProgressBar, ProgressStyle};
use quipdesk::{
    Story,
    ingest::{self, Cause, Progress, ReadOptions, Row, Source},
};
use rayon::prelude::*;

use super::{
    Failure,
    options::InputOptions,
    print::{Outcome, Printer},
    tell, wrong_call,
};

/// Enough rows at a time to keep a core busy, and few enough that memory stays flat.
const ROWS_PER_THREAD: usize = 64;

/// The stories of one call.
pub struct Batch {
    rows: Box<dyn Iterator<Item = Row>>,
    /// The file or feed that they come from, unless there is just one story.
    pub source: Option<Source>,
    /// The user's own columns, and the separator between them.
    pub columns: Vec<String>,
    pub delimiter: Option<u8>,
    progress: Option<Progress>,
}

impl Batch {
    pub fn open(options: InputOptions) -> Result<Self, Failure> {
        if let Some(input) = &options.input {
            let source = Source::parse(input);
            let reading = ReadOptions { column: options.column, ..ReadOptions::default() };
            let stories = ingest::read_stories(&source, &reading).map_err(unreadable)?;
            let (columns, delimiter, progress) =
                (stories.columns().to_vec(), stories.delimiter(), Some(stories.progress()));
            return Ok(Self {
                rows: Box::new(stories),
                source: Some(source),
                columns,
                delimiter,
                progress,
            });
        }
        let story = match options.text.as_deref() {
            None if stdin().is_terminal() => {
                return Err(wrong_call(anyhow!("give a story or --input; see quipdesk --help")));
            }
            // Without an extension it may be a one-word story that a file happens to be named after.
            Some(name) if Path::new(name).extension().is_some() && Path::new(name).is_file() => {
                return Err(wrong_call(anyhow!(
                    "{name} is a file; read many stories with --input, or one from standard input"
                )));
            }
            None | Some("-") => ingest::read_pasted(&Source::Stdin),
            Some(text) => ingest::read_story(text),
        };
        let row = Row { line: 1, cells: Vec::new(), story, warning: None };
        Ok(Self {
            rows: Box::new([row].into_iter()),
            source: None,
            columns: Vec::new(),
            delimiter: None,
            progress: None,
        })
    }

    /// Runs a job that treats each story alone, on all cores.
    pub fn run<T: Outcome>(
        self,
        printer: Printer,
        job: impl Fn(&Story) -> Result<T, quipdesk::Error> + Sync,
    ) -> Result<(), Failure> {
        if self.source.is_none() {
            return self.run_in_turn(printer, job);
        }
        let chunk = ROWS_PER_THREAD * rayon::current_num_threads();
        self.stream(printer, chunk, |rows| rows.par_iter().map(|row| attempt(row, &job)).collect())
    }

    /// Runs a job that is slow, or in which each story's lines depend on those before.
    pub fn run_in_turn<T: Outcome>(
        self,
        printer: Printer,
        mut job: impl FnMut(&Story) -> Result<T, quipdesk::Error>,
    ) -> Result<(), Failure> {
        self.stream(printer, 1, |rows| rows.iter().map(|row| attempt(row, &mut job)).collect())
    }

    fn stream<T: Outcome>(
        mut self,
        mut printer: Printer,
        chunk: usize,
        mut work: impl FnMut(&[Row]) -> Vec<Result<T, String>>,
    ) -> Result<(), Failure> {
        let bar = self.progress_bar(&printer);
        let (mut done, mut failed, mut told) = (0, 0, HashSet::new());
        loop {
            let rows: Vec<Row> = self.rows.by_ref().take(chunk).collect();
            if rows.is_empty() {
                break;
            }
            for (row, outcome) in rows.iter().zip(work(&rows)) {
                row.warning.iter().for_each(|warning| bar.suspend(|| tell("warning", warning)));
                for warning in outcome.iter().flat_map(T::warnings) {
                    if told.insert(warning.clone()) {
                        bar.suspend(|| tell("warning", warning));
                    }
                }
                if let Err(error) = &outcome {
                    // The reader's own errors already say where they are.
                    let place = self
                        .source
                        .as_ref()
                        .filter(|_| row.story.is_ok())
                        .map(|source| format!("{source}, line {}: ", row.line));
                    bar.suspend(|| tell("error", place.unwrap_or_default() + error));
                    failed += 1;
                }
                printer.print(
                    &row.cells,
                    row.story.as_ref().unwrap_or(&Story::default()),
                    outcome,
                )?;
            }
            printer.flush()?;
            done += rows.len();
            bar.set_message(format!("{done} stories"));
            self.progress.iter().for_each(|progress| bar.set_position(progress.bytes_read()));
        }
        bar.finish_and_clear();
        printer.finish()?;
        if failed > 0 && self.source.is_some() {
            tell("error", format!("{failed} of {done} stories failed"));
        }
        if failed > 0 { Err(Failure::Stories) } else { Ok(()) }
    }

    /// Lines scrolling past are their own sign of progress, and a bar would garble them.
    fn progress_bar(&self, printer: &Printer) -> ProgressBar {
        let lines_are_visible = printer.is_stdout && stdout().is_terminal();
        let (bar, template) = match self
            .progress
            .as_ref()
            .filter(|_| !lines_are_visible)
            .map(Progress::total_bytes)
        {
            None => return ProgressBar::hidden(),
            Some(None) => (ProgressBar::new_spinner(), "{spinner} {msg}"),
            Some(Some(total)) => (ProgressBar::new(total), "{bar:30} {msg}, {eta} left"),
        };
        bar.with_style(ProgressStyle::with_template(template).expect("the template is valid"))
    }
}

/// The refusal of a file of stories, by a command that has `--column`.
pub fn unreadable(error: ingest::Error) -> Failure {
    match error.cause {
        Cause::NoColumn { .. } => wrong_call(anyhow!("{error}; choose one with --column")),
        _ => wrong_call(error),
    }
}

fn attempt<T>(
    row: &Row,
    job: impl FnOnce(&Story) -> Result<T, quipdesk::Error>,
) -> Result<T, String> {
    job(row.story.as_ref().map_err(ToString::to_string)?).map_err(|error| error.to_string())
}
