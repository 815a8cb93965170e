//! CSV for spreadsheets.

use std::borrow::Cow;
use std::collections::HashSet;
use std::io::{self, Write};
use std::iter;

use crate::columns::key;
use crate::formats::csv_io_error;
use crate::printable;

/// Without it Excel reads UTF-8 as the local code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Writes the user's columns followed by ours, as CSV that opens correctly in Excel.
pub struct CsvWriter<W: Write> {
    writer: csv::Writer<W>,
    their_width: usize,
}

impl<W: Write> CsvWriter<W> {
    /// Writes the header. One of `ours` that is also among `theirs` becomes `quipdesk_NAME`.
    pub fn new(out: W, theirs: &[String], ours: &[impl AsRef<str>]) -> io::Result<Self> {
        Self::with_delimiter(out, b',', theirs, ours)
    }

    /// Like [`new`](Self::new). Excel expects `;` where the decimal mark is a comma.
    pub fn with_delimiter(
        mut out: W,
        delimiter: u8,
        theirs: &[String],
        ours: &[impl AsRef<str>],
    ) -> io::Result<Self> {
        out.write_all(BYTE_ORDER_MARK.as_bytes())?;
        let writer = csv::WriterBuilder::new()
            .delimiter(delimiter)
            .terminator(csv::Terminator::CRLF)
            .from_writer(out);
        let mut taken = theirs.iter().map(|name| key(name)).collect();
        let ours: Vec<_> = ours.iter().map(|name| claim(name.as_ref(), &mut taken)).collect();
        let mut writer = Self { writer, their_width: theirs.len() };
        writer.write_row(theirs, &ours)?;
        Ok(writer)
    }

    /// Writes a row. `ours` must have a cell for each of our columns; `theirs` is made to fit.
    pub fn write_row(&mut self, theirs: &[String], ours: &[impl AsRef<str>]) -> io::Result<()> {
        let theirs = theirs.iter().map(String::as_str).chain(iter::repeat(""));
        for cell in theirs.take(self.their_width).chain(ours.iter().map(AsRef::as_ref)) {
            self.writer.write_field(inert(cell).as_bytes()).map_err(csv_io_error)?;
        }
        self.writer.write_record(iter::empty::<&str>()).map_err(csv_io_error)
    }

    /// Flushes the rows and returns the destination.
    pub fn into_inner(self) -> io::Result<W> {
        self.writer.into_inner().map_err(csv::IntoInnerError::into_error)
    }
}

/// The first form of `name` that no column has yet.
fn claim(name: &str, taken: &mut HashSet<String>) -> String {
    let mut candidate = name.to_owned();
    let mut attempt = 0;
    while !taken.insert(key(&candidate)) {
        attempt += 1;
        candidate = match attempt {
            1 => format!("quipdesk_{name}"),
            _ => format!("quipdesk_{name}_{attempt}"),
        };
    }
    candidate
}

/// Puts an apostrophe before what a spreadsheet would run as a formula.
fn inert(cell: &str) -> Cow<'_, str> {
    let cell = printable(cell);
    let is_negative_number = cell.strip_prefix('-').is_some_and(|number| {
        !number.is_empty() && number.chars().all(|c| matches!(c, '0'..='9' | '.' | ','))
    });
    let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@']) && !is_negative_number;
    if is_formula { format!("'{cell}").into() } else { cell }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_their_columns_and_renames_ours() {
        let theirs = ["Score", "quipdesk_score", "Título"].map(String::from);
        let mut csv = CsvWriter::with_delimiter(Vec::new(), b';', &theirs, &["score"]).unwrap();
        csv.write_row(&["a;\"b\"".into()], &["1"]).unwrap();
        let expected =
            "\u{feff}Score;quipdesk_score;Título;quipdesk_score_2\r\n\"a;\"\"b\"\"\";;;1\r\n";
        assert_eq!(csv.into_inner().unwrap(), expected.as_bytes());
    }

    #[test]
    fn formulas_stay_text_and_numbers_stay_numbers() {
        let cells = ["=1+1", "+44 20", "-2+3", "@home", "\t=A1", "\x1b[0m=A1", "-0.5", "a=b"];
        let expected = ["'=1+1", "'+44 20", "'-2+3", "'@home", "'\t=A1", "'=A1", "-0.5", "a=b"];
        assert_eq!(cells.map(inert), expected);
    }
}
