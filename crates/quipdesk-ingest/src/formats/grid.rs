//! What CSV files and sheets share: rows of cells, with a header somewhere near the top.

use std::cmp::Reverse;

use super::{Entries, Entry};
use crate::{Cause, TableSpec};

/// How many filled rows are searched for the header.
pub(super) const HEADER_ROWS: usize = 20;

/// A line number and the cells on it.
pub(super) type GridRow = (u64, Result<Vec<String>, Cause>);

/// The likeliest header among some rows. The better of two candidates compares greater.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Header {
    fields: usize,
    pub width: usize,
    pub row: Reverse<usize>,
}

impl Header {
    /// Titles and notes may stand above the header and use its words, but they name fewer fields.
    pub fn find(rows: &[GridRow], spec: &TableSpec) -> Option<Self> {
        let candidate = |(row, (_, cells)): (usize, &GridRow)| {
            let cells = cells.as_ref().ok()?;
            Some(Self { fields: spec.fit(cells)?, width: filled(cells), row: Reverse(row) })
        };
        rows.iter().take(HEADER_ROWS).enumerate().filter_map(candidate).max()
    }
}

pub(super) fn filled(cells: &[String]) -> usize {
    cells.iter().filter(|cell| !cell.trim().is_empty()).count()
}

/// Reads a grid that has no empty rows.
pub(super) fn read(
    mut rows: impl Iterator<Item = GridRow> + Send + 'static,
    spec: &TableSpec,
) -> Result<Entries, Cause> {
    let mut top: Vec<_> = rows.by_ref().take(HEADER_ROWS).collect();
    let Some(Header { row: Reverse(row), .. }) = Header::find(&top, spec) else {
        return read_list(top, rows, spec.clone());
    };
    let below = top.split_off(row + 1);
    let header = top.swap_remove(row).1?;
    let binding = spec.bind_header(&header)?;

    let columns = header.clone();
    let entries = below.into_iter().chain(rows).filter_map(move |(line, cells)| {
        let (mut cells, values) = match cells {
            // Files that were joined end to end repeat their header.
            Ok(cells) if cells == header => return None,
            Ok(cells) if cells.get(header.len()..).is_some_and(|extra| filled(extra) > 0) => {
                let cause = Cause::ExtraCells { found: cells.len(), expected: header.len() };
                (cells, Err(cause))
            }
            Ok(cells) => {
                let values = binding.values(&cells);
                (cells, Ok(values))
            }
            Err(cause) => (Vec::new(), Err(cause)),
        };
        cells.resize(header.len(), String::new());
        Some(Entry { line, cells, values })
    });
    Ok(Entries::new(columns, entries))
}

/// With no header, only a grid of one column has a clear meaning.
fn read_list(
    top: Vec<GridRow>,
    rest: impl Iterator<Item = GridRow> + Send + 'static,
    spec: TableSpec,
) -> Result<Entries, Cause> {
    let mut rows = top.iter().flat_map(|(_, cells)| cells);
    let wide = rows.clone().find(|cells| filled(cells) > 1);
    if let Some(names) = wide.or(rows.next().filter(|_| spec.needs_header())) {
        return Err(spec.no_column(names));
    }
    let entries = top.into_iter().chain(rest).map(move |(line, cells)| {
        let values = cells.and_then(|cells| match filled(&cells) {
            1 => Ok(spec.lone_value(cells.concat())),
            _ => Err(spec.no_column(&cells)),
        });
        Entry::without_cells(line, values)
    });
    Ok(Entries::new(Vec::new(), entries))
}
