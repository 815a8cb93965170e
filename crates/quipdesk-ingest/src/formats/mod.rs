//! One reader a format, all yielding the same [`Entries`].

mod delimited;
mod dump;
mod feed;
mod grid;
mod json;
mod json_items;
mod page;
mod sheet;
mod sniff;

use crate::input::{self, Lines, Text};
use crate::limits::{DOCUMENT_BYTES, MIB, PAGE_BYTES};
use crate::{Cause, Limit, Progress, Source, TableSpec};

use delimited::Dialect;
pub(crate) use delimited::io_error as csv_io_error;
use sniff::Format;

/// A row of any format.
pub(crate) struct Entry {
    pub line: u64,
    /// The row as the user wrote it, a cell for each of [`Entries::columns`].
    pub cells: Vec<String>,
    /// A value for each field of the spec, empty where the row has none.
    pub values: Result<Vec<String>, Cause>,
}

impl Entry {
    fn without_cells(line: u64, values: Result<Vec<String>, Cause>) -> Self {
        Self { line, cells: Vec::new(), values }
    }

    pub fn size(&self) -> usize {
        self.cells.iter().chain(self.values.iter().flatten()).map(String::len).sum()
    }
}

pub(crate) struct Entries {
    /// The user's own columns. Lines, feeds and pages have none.
    pub columns: Vec<String>,
    /// The separator, if the input is a CSV or TSV file of several columns.
    pub delimiter: Option<u8>,
    pub rows: Box<dyn Iterator<Item = Entry> + Send>,
}

impl Entries {
    fn new(columns: Vec<String>, rows: impl Iterator<Item = Entry> + Send + 'static) -> Self {
        Self { columns, delimiter: None, rows: Box::new(rows) }
    }
}

/// A source whose format is known.
pub(crate) enum Content {
    Workbook(input::Bytes),
    Text(Format, Text),
}

impl Content {
    pub fn open(source: &Source) -> Result<(Self, Progress), Cause> {
        let (bytes, progress) = input::open(source)?;
        if sheet::is_workbook(&bytes.head) {
            return Ok((Self::Workbook(bytes), progress));
        }
        let text = Text::decode(bytes)?;
        let format = Format::of(&text.head, &source.extension())?;
        Ok((Self::Text(format, text), progress))
    }

    /// The text, if nothing marks it as having a structure.
    pub fn into_prose(self) -> Result<Text, Self> {
        match self {
            Self::Text(Format::Plain | Format::Unknown, text) => Ok(text),
            structured => Err(structured),
        }
    }

    pub fn entries(self, spec: &TableSpec) -> Result<Entries, Cause> {
        let (format, text) = match self {
            Self::Workbook(bytes) => return sheet::read(bytes, spec),
            Self::Text(format, text) => (format, text),
        };
        let whole = |text: Text| text.read(Limit::Document, DOCUMENT_BYTES);
        match format {
            Format::Page => page::read(&text.read(Limit::Page, PAGE_BYTES)?, spec),
            Format::Feed => feed::read(&whole(text)?, spec),
            Format::Dump => dump::read(text.into_reader(), spec),
            Format::Json => json::read(json_items::split(whole(text)?, spec)?, spec),
            Format::JsonLines => json::read(
                text.lines().filled().map(|(n, line)| (n, line.map_err(Cause::from))),
                spec,
            ),
            Format::Delimited | Format::Plain | Format::Unknown => {
                let format = if spec.needs_header() { Format::Delimited } else { format };
                match Dialect::detect(&text.head, format, spec) {
                    Some(dialect) => dialect.read(text.lines(), spec),
                    None => Ok(one_a_line(text.lines(), spec.clone())),
                }
            }
        }
    }
}

fn one_a_line(lines: Lines, spec: TableSpec) -> Entries {
    let rows = lines.filled().map(move |(number, line)| {
        Entry::without_cells(number, line.map(|line| spec.lone_value(line)).map_err(Cause::from))
    });
    Entries::new(Vec::new(), rows)
}

/// Takes enough rows to learn a table's habits from, but never so many that memory suffers.
pub(crate) fn sample<T>(rows: impl Iterator<Item = T>, size: impl Fn(&T) -> usize) -> Vec<T> {
    const ROWS: usize = 1_000;
    let (mut sample, mut bytes) = (Vec::new(), 0);
    for row in rows.take(ROWS) {
        bytes += size(&row);
        sample.push(row);
        if bytes > MIB {
            break;
        }
    }
    sample
}
