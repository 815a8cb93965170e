//! Prints reports as text, JSON Lines or CSV.

mod sheet;
mod text;

use std::io::{self, Write};

use quipdesk::{
    Report,
    ingest::{Output, Source},
};

use super::{
    Failure,
    batch::Batch,
    options::{Format, OutputOptions},
    wrong_call,
};

pub struct Printer {
    layout: Layout,
    is_stdout: bool,
}

enum Layout {
    Text(text::Page),
    Jsonl(Output),
    Csv(Box<sheet::Sheet>),
}

impl Printer {
    /// Refuses to write over the batch's source or any of the `other_inputs`.
    pub fn open(
        options: &OutputOptions,
        batch: &Batch,
        other_inputs: Vec<Source>,
        lines: usize,
    ) -> Result<Self, Failure> {
        let inputs: Vec<Source> = other_inputs
            .into_iter()
            .chain([batch.source.clone().unwrap_or(Source::Stdin)])
            .collect();
        let output = Output::open(options.output.as_deref(), &inputs).map_err(wrong_call)?;
        let is_stdout = options.output.is_none();
        let layout = match options.format() {
            Format::Text => Layout::Text(text::Page::new(output, is_stdout)),
            Format::Jsonl => Layout::Jsonl(output),
            Format::Csv => Layout::Csv(Box::new(sheet::Sheet::new(output, batch, lines)?)),
        };
        Ok(Self { layout, is_stdout })
    }

    pub fn is_stdout(&self) -> bool {
        self.is_stdout
    }

    /// `cells` is the user's own row.
    pub fn print(&mut self, cells: &[String], report: &Report) -> io::Result<()> {
        match &mut self.layout {
            Layout::Text(page) => page.print(report),
            Layout::Jsonl(output) => writeln!(output, "{}", serde_json::to_string(report)?),
            Layout::Csv(sheet) => sheet.print(cells, report),
        }
    }

    pub fn finish(self) -> Result<(), Failure> {
        let output = match self.layout {
            Layout::Text(page) => page.into_output(),
            Layout::Jsonl(output) => output,
            Layout::Csv(sheet) => sheet.into_output()?,
        };
        Ok(output.finish()?)
    }
}
