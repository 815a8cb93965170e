//! Puts results where the user works: a terminal, a file, a spreadsheet.

mod destination;
mod spreadsheet;
mod terminal;

pub use destination::Output;
pub use spreadsheet::CsvWriter;
pub use terminal::printable;
