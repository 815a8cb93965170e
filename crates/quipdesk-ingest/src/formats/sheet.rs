//! Excel workbooks.

use std::fmt;
use std::io::{self, Cursor, Read};

use calamine::{Data, Reader, SheetType, SheetVisible, Sheets, Xls, Xlsx};
use zip::ZipArchive;

use super::Entries;
use super::grid::{self, GridRow, Header};
use crate::input::Bytes;
use crate::limits::{COLUMNS, DOCUMENT_BYTES, WORKBOOK_BYTES};
use crate::{Cause, Limit, TableSpec, unless_it_panics};

const XLSX_MAGIC: &[u8] = b"PK\x03\x04";
const XLS_MAGIC: &[u8] = b"\xd0\xcf\x11\xe0";

type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;

pub(super) fn is_workbook(head: &[u8]) -> bool {
    head.starts_with(XLSX_MAGIC) || head.starts_with(XLS_MAGIC)
}

/// Reads the first visible sheet that has the required column, or else the longest.
pub(super) fn read(bytes: Bytes, spec: &TableSpec) -> Result<Entries, Cause> {
    let bytes = Limit::Document.read(bytes.into_reader(), DOCUMENT_BYTES)?;
    // The parser panics on some damaged files.
    unless_it_panics(|| read_best_sheet(&bytes, spec))
        .unwrap_or_else(|| Err(malformed("it is damaged")))
}

fn read_best_sheet(bytes: &[u8], spec: &TableSpec) -> Result<Entries, Cause> {
    let mut workbook = open(bytes)?;
    let mut cells = Cells::default();
    let mut chosen = Vec::new();
    for sheet in workbook.sheets_metadata().to_vec() {
        if sheet.visible != SheetVisible::Visible || sheet.typ != SheetType::WorkSheet {
            continue;
        }
        let rows = cells.read_sheet(&mut workbook, &sheet.name)?;
        if Header::find(&rows, spec).is_some() {
            return grid::read(rows.into_iter(), spec);
        }
        if rows.len() > chosen.len() {
            chosen = rows;
        }
    }
    grid::read(chosen.into_iter(), spec)
}

fn open(bytes: &[u8]) -> Result<Workbook<'_>, Cause> {
    if bytes.starts_with(XLS_MAGIC) {
        return Xls::new(Cursor::new(bytes)).map(Sheets::Xls).map_err(malformed);
    }
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(malformed)?;
    if archive.index_for_name("xl/workbook.xml").is_none() {
        return Err(Cause::Unsupported("a zip file that is not an .xlsx workbook"));
    }
    // An archive can lie about its sizes, so they are measured.
    let mut unpacked = 0;
    for index in 0..archive.len() {
        let mut member =
            archive.by_index(index).map_err(malformed)?.take(WORKBOOK_BYTES as u64 + 1);
        unpacked += io::copy(&mut member, &mut io::sink()).map_err(malformed)? as usize;
        Limit::Workbook.check(unpacked, WORKBOOK_BYTES)?;
    }
    Xlsx::new(Cursor::new(bytes)).map(Sheets::Xlsx).map_err(malformed)
}

fn malformed(error: impl fmt::Display) -> Cause {
    Cause::malformed("Excel workbook", error)
}

/// Gathers cells into rows and counts their memory: a small file can repeat one long string.
#[derive(Default)]
struct Cells {
    rows: Vec<(u64, Vec<String>)>,
    bytes: usize,
}

impl Cells {
    fn read_sheet(&mut self, workbook: &mut Workbook, name: &str) -> Result<Vec<GridRow>, Cause> {
        if let Sheets::Xlsx(workbook) = workbook {
            // A range would allocate the whole rectangle up to the farthest stray cell.
            let mut reader = workbook.worksheet_cells_reader(name).map_err(malformed)?;
            while let Some(cell) = reader.next_cell().map_err(malformed)? {
                let (row, column) = cell.get_position();
                self.push(row.into(), column as usize, &cell.get_value().clone().into())?;
            }
        } else {
            let range = workbook.worksheet_range(name).map_err(malformed)?;
            let top = range.start().map_or(0, |(row, _)| u64::from(row));
            for (row, column, value) in range.used_cells() {
                self.push(top + row as u64, column, value)?;
            }
        }
        // A sheet has no separator to misplace, so a cell beyond the header is only a note.
        let width = self.rows.iter().map(|(_, cells)| cells.len()).max().unwrap_or_default();
        for (_, cells) in self.rows.iter_mut().take(grid::HEADER_ROWS) {
            cells.resize(width, String::new());
        }
        Ok(self.rows.drain(..).map(|(line, cells)| (line, Ok(cells))).collect())
    }

    fn push(&mut self, row: u64, column: usize, value: &Data) -> Result<(), Limit> {
        let text = cell_text(value);
        if text.trim().is_empty() {
            return Ok(());
        }
        Limit::Columns.check(column + 1, COLUMNS)?;
        let line = row + 1;
        let mut cells = self.rows.pop_if(|(last, _)| *last == line).unwrap_or_default().1;
        let added = (column + 1).saturating_sub(cells.len());
        self.bytes += text.len() + added * size_of::<String>();
        cells.resize(cells.len() + added, String::new());
        cells[column] = text;
        self.rows.push((line, cells));
        Limit::Workbook.check(self.bytes, WORKBOOK_BYTES)
    }
}

fn cell_text(value: &Data) -> String {
    match value {
        Data::DateTime(time) if time.is_datetime() => match time.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, _) => {
                format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
            }
        },
        other => other.to_string(),
    }
}
