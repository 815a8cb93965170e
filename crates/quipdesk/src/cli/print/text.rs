//! Reports for a person to read.

use std::io::{self, Write};

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use quipdesk::{
    Report, Suggestion,
    ingest::{Output, printable},
};

const STORY: Style = Style::new().underline();
const LINE: Style = Style::new().bold();
const CHANGE: Style = AnsiColor::Cyan.on_default();
const NOTE: Style = Style::new().dimmed();
const WARNING: Style = AnsiColor::Yellow.on_default();

pub struct Page {
    output: Output,
    is_coloured: bool,
    is_started: bool,
}

impl Page {
    pub fn new(output: Output, is_stdout: bool) -> Self {
        let is_coloured = is_stdout && AutoStream::choice(&io::stdout()) != ColorChoice::Never;
        Self { output, is_coloured, is_started: false }
    }

    /// A story that failed is left to its message on standard error.
    pub fn print(&mut self, report: &Report) -> io::Result<()> {
        if report.error.is_some() {
            return Ok(());
        }
        let mut rows = vec![self.paint(STORY, &report.headline)];
        if let Some(reason) = &report.withheld {
            rows.push(
                self.paint(
                    WARNING,
                    &format!("Withheld: {reason}. --allow-sensitive overrides this."),
                ),
            );
        } else if report.suggestions.is_empty() {
            rows.push(self.paint(NOTE, "No line reaches --min-score."));
        }
        rows.extend(
            report.caution.iter().map(|reason| self.paint(WARNING, &format!("Caution: {reason}."))),
        );
        rows.extend((1..).zip(&report.suggestions).map(|(rank, line)| self.suggestion(rank, line)));
        let gap = if std::mem::replace(&mut self.is_started, true) { "\n" } else { "" };
        writeln!(self.output, "{gap}{}", rows.join("\n"))
    }

    fn suggestion(&self, rank: usize, line: &Suggestion) -> String {
        let rating = self.paint(NOTE, &format!("({}, {:.2})", line.method, line.score));
        let mut text = format!("{rank:>2}. {}  {rating}", self.paint(LINE, &line.text));
        if let Some(source) = line.source.as_ref().filter(|_| !line.swaps.is_empty()) {
            let swaps: Vec<String> =
                line.swaps.iter().map(|swap| format!("{} → {}", swap.from, swap.to)).collect();
            text += &format!(
                "\n    {} {}",
                printable(source),
                self.paint(CHANGE, &format!("[{}]", swaps.join(", ")))
            );
        }
        format!("{text}\n    {}", self.paint(NOTE, &line.why))
    }

    fn paint(&self, style: Style, text: &str) -> String {
        let style = if self.is_coloured { style } else { Style::new() };
        format!("{style}{}{style:#}", printable(text))
    }

    pub fn into_output(self) -> Output {
        self.output
    }
}
