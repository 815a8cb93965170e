//! CSV and TSV.

use std::io::{self, Cursor, Read};
use std::{iter, mem};

use super::grid::{self, GridRow, HEADER_ROWS, Header};
use super::{Entries, Format};
use crate::input::{Lines, is_blank};
use crate::limits::{COLUMNS, LINE_BYTES};
use crate::{Cause, Limit, TableSpec};

/// Stands in for the separator of a one-column file, whose commas are text.
const NO_DELIMITER: u8 = 0xff;
const DELIMITERS: [u8; 5] = [NO_DELIMITER, b',', b';', b'\t', b'|'];

#[derive(Clone, Copy)]
pub(super) struct Dialect {
    delimiter: u8,
    quoting: bool,
}

impl Dialect {
    /// The dialect that reveals the best header, or `None` if the text is not a table.
    pub fn detect(head: &str, format: Format, spec: &TableSpec) -> Option<Self> {
        let trials = DELIMITERS.map(|delimiter| {
            let dialect = Self::with_delimiter(delimiter, head);
            let rows = dialect.rows(Lines::new(Cursor::new(head.to_owned())));
            (dialect, rows.take(HEADER_ROWS).collect::<Vec<_>>())
        });
        let with_header = trials.iter().rev().filter_map(|(dialect, rows)| {
            let header = Header::find(rows, spec)?;
            dialect.is_credible(header, rows, format).then_some((header, *dialect))
        });
        match with_header.max_by_key(|(header, _)| *header) {
            Some((_, dialect)) => Some(dialect),
            None if format == Format::Delimited => {
                let regular = trials.iter().find(|(_, rows)| is_regular(rows));
                Some(regular.unwrap_or(&trials[0]).0)
            }
            None => None,
        }
    }

    /// Tab-separated files and plain lists are often written with no quoting at all, and then a
    /// headline that opens with a quotation must keep it.
    fn with_delimiter(delimiter: u8, head: &str) -> Self {
        let opens_with_quotation = |cell: &str| {
            let inside = cell.trim_end().strip_prefix('"');
            inside.is_some_and(|inside| {
                inside.replace("\"\"", "").trim_end_matches('"').contains('"')
            })
        };
        let unquoted = matches!(delimiter, b'\t' | NO_DELIMITER)
            && head.split(['\t', '\n', '\r']).any(opens_with_quotation);
        Self { delimiter, quoting: !unquoted }
    }

    /// Unless the file's name says it is a table, `Title, date and venue set` is a headline.
    fn is_credible(self, header: Header, rows: &[GridRow], format: Format) -> bool {
        match (format, self.delimiter) {
            (Format::Delimited, _) => true,
            (_, NO_DELIMITER) => header.row.0 == 0,
            // Excel's "Unicode Text" is a tab-separated `.txt`.
            (_, b'\t') => header.width > 1,
            (Format::Plain, _) => false,
            _ => is_regular(&rows[header.row.0..]),
        }
    }

    pub fn read(self, lines: Lines, spec: &TableSpec) -> Result<Entries, Cause> {
        let delimiter = (self.delimiter != NO_DELIMITER).then_some(self.delimiter);
        Ok(Entries { delimiter, ..grid::read(self.rows(lines), spec)? })
    }

    fn rows(self, lines: Lines) -> impl Iterator<Item = GridRow> + Send + 'static {
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(self.delimiter)
            .quoting(self.quoting)
            .has_headers(false)
            .flexible(true)
            .from_reader(LineByLine { lines, pending: Cursor::default(), span: Span::default() });
        let mut record = csv::StringRecord::new();
        let rows = iter::from_fn(move || {
            let outcome = reader.read_record(&mut record);
            let span = mem::take(&mut reader.get_mut().span);
            let cells = match outcome {
                Ok(false) => return None,
                // A well-formed record has its quotes in pairs.
                Ok(true) if span.last > span.first && span.quotes % 2 == 1 => {
                    Err(Cause::OpenQuote(span.last))
                }
                Ok(true) if record.iter().skip(COLUMNS).any(|cell| !cell.is_empty()) => {
                    Err(Limit::Columns.into())
                }
                Ok(true) => Ok(record.iter().take(COLUMNS).map(String::from).collect::<Vec<_>>()),
                Err(error) => Err(io_error(error).into()),
            };
            Some((span.first, cells))
        });
        rows.filter(|(_, cells)| !cells.as_ref().is_ok_and(|cells| is_blank(&cells.concat())))
    }
}

/// Whether there are several rows, and most have the same several cells.
fn is_regular(rows: &[GridRow]) -> bool {
    let widths: Vec<_> = rows.iter().flat_map(|(_, cells)| cells).map(Vec::len).collect();
    let alike = |width| widths.iter().filter(|&&other| other == width).count();
    widths.iter().any(|&width| width > 1 && alike(width) > 1 && 3 * alike(width) >= 2 * rows.len())
}

/// The `csv` crate's own conversion hides the kind of an I/O error.
pub(crate) fn io_error(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}

/// The lines that one record was read from.
#[derive(Default)]
struct Span {
    first: u64,
    last: u64,
    bytes: usize,
    quotes: usize,
}

/// Hands the parser one line at a time, which shows where each record lies and bounds its size.
/// The parser's own positions lag behind after CRLF and empty lines.
struct LineByLine {
    lines: Lines,
    pending: Cursor<String>,
    span: Span,
}

impl Read for LineByLine {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.pending.read(buffer)?;
        if count > 0 {
            return Ok(count);
        }
        let span = &mut self.span;
        let between_records = span.first == 0;
        let mut lines = self
            .lines
            .by_ref()
            .skip_while(|(_, line)| between_records && line.as_ref().is_ok_and(String::is_empty));
        let Some((number, line)) = lines.next() else { return Ok(0) };
        if between_records {
            span.first = number;
        }
        let line = line? + "\n";
        span.last = number;
        span.bytes += line.len();
        span.quotes += line.matches('"').count();
        Limit::Line.check(span.bytes, LINE_BYTES)?;
        self.pending = Cursor::new(line);
        self.pending.read(buffer)
    }
}
