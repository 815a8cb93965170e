//! Prints each story's outcome as text, JSON Lines or CSV.

use std::{
    io::{self, Write},
    iter,
};

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use quipdesk::{
    Story,
    ingest::{CsvWriter, Output, Source, printable},
};
use serde::Serialize;

use super::{
    Failure,
    batch::Batch,
    options::{Format, OutputOptions},
    wrong_call,
};

pub const STRONG: Style = Style::new().bold();
pub const MARK: Style = AnsiColor::Cyan.on_default();
pub const NOTE: Style = Style::new().dimmed();

/// What a command makes of one story. Its serialised form is its line of JSON.
pub trait Outcome: Serialize + Send {
    /// The outcome of a story that failed.
    fn failure(story: &Story, error: String) -> Self;

    /// The lines to show a person, below the story's headline.
    fn text(&self, palette: Palette) -> Vec<String>;

    /// A cell for each of the command's CSV columns. Any missing at the end are left empty.
    fn cells(&self) -> Vec<String>;

    /// What went wrong without failing the story. A batch tells each of these once.
    fn warnings(&self) -> Vec<String> {
        Vec::new()
    }
}

/// Makes text safe for a terminal, and colours it if it is going to one.
#[derive(Clone, Copy, Default)]
pub struct Palette {
    is_coloured: bool,
}

impl Palette {
    pub fn paint(self, style: Style, text: &str) -> String {
        let style = if self.is_coloured { style } else { Style::new() };
        format!("{style}{}{style:#}", printable(text))
    }
}

pub struct Printer {
    layout: Layout,
    pub is_stdout: bool,
}

enum Layout {
    Text {
        output: Output,
        palette: Palette,
        gap: &'static str,
    },
    Jsonl(Output),
    /// `names_story` is set where the input has no columns of its own to say which story a row is.
    Csv {
        writer: Box<CsvWriter<Output>>,
        names_story: bool,
        width: usize,
    },
}

impl Printer {
    /// `columns` are the command's own, for CSV. Refuses to write over the batch's source or any of
    /// the `other_inputs`.
    pub fn open(
        options: &OutputOptions,
        batch: &Batch,
        mut other_inputs: Vec<Source>,
        columns: Vec<String>,
    ) -> Result<Self, Failure> {
        other_inputs.push(batch.source.clone().unwrap_or(Source::Stdin));
        let output = Output::open(options.output.as_deref(), &other_inputs).map_err(wrong_call)?;
        let is_stdout = options.output.is_none();
        let layout = match options.format() {
            Format::Text => {
                let is_coloured =
                    is_stdout && AutoStream::choice(&io::stdout()) != ColorChoice::Never;
                Layout::Text { output, palette: Palette { is_coloured }, gap: "" }
            }
            Format::Jsonl => Layout::Jsonl(output),
            Format::Csv => {
                let names_story = batch.columns.is_empty();
                let story =
                    ["headline", "url"].into_iter().filter(|_| names_story).map(String::from);
                let ours: Vec<String> = story.chain(columns).collect();
                // A spreadsheet that saves with semicolons also expects them.
                let delimiter =
                    batch.delimiter.filter(|&delimiter| delimiter == b';').unwrap_or(b',');
                let writer = CsvWriter::with_delimiter(output, delimiter, &batch.columns, &ours)?;
                Layout::Csv { writer: Box::new(writer), names_story, width: ours.len() }
            }
        };
        Ok(Self { layout, is_stdout })
    }

    /// `theirs` is the user's own row.
    pub fn print<T: Outcome>(
        &mut self,
        theirs: &[String],
        story: &Story,
        outcome: Result<T, String>,
    ) -> io::Result<()> {
        let has_failed = outcome.is_err();
        let outcome = outcome.unwrap_or_else(|error| T::failure(story, error));
        match &mut self.layout {
            // Its message on standard error says it all.
            Layout::Text { .. } if has_failed => Ok(()),
            Layout::Text { output, palette, gap } => {
                let headline = palette.paint(Style::new().underline(), &story.headline);
                writeln!(
                    output,
                    "{}{headline}\n{}",
                    std::mem::replace(gap, "\n"),
                    outcome.text(*palette).join("\n")
                )
            }
            Layout::Jsonl(output) => writeln!(output, "{}", serde_json::to_string(&outcome)?),
            Layout::Csv { writer, names_story, width } => {
                let story = [story.headline.clone(), story.url.clone().unwrap_or_default()]
                    .into_iter()
                    .filter(|_| *names_story);
                let ours: Vec<String> = story
                    .chain(outcome.cells())
                    .chain(iter::repeat(String::new()))
                    .take(*width)
                    .collect();
                writer.write_row(theirs, &ours)
            }
        }
    }

    /// Shows what has been printed so far, since the next story may take seconds.
    pub fn flush(&mut self) -> io::Result<()> {
        match &mut self.layout {
            Layout::Text { output, .. } | Layout::Jsonl(output) => output.flush(),
            Layout::Csv { .. } => Ok(()),
        }
    }

    pub fn finish(self) -> Result<(), Failure> {
        let output = match self.layout {
            Layout::Text { output, .. } | Layout::Jsonl(output) => output,
            Layout::Csv { writer, .. } => writer.into_inner()?,
        };
        Ok(output.finish()?)
    }
}
