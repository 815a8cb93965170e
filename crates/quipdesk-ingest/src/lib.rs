//! Reads news the way people bring it, and writes results back where they work.
//!
//! Every input passes through the same stages:
//!
//! 1. A [`Source`] is opened, decompressed and decoded to text.
//! 2. Its format is recognised: lines, CSV, a sheet, JSON, a feed, a page or a wiki dump.
//! 3. Its columns are matched to the fields of a [`TableSpec`]. [`read_table`] stops here.
//! 4. [`read_stories`] clears each row of markup and debris and reads its date.
//!
//! ```
//! use quipdesk_ingest::{ReadOptions, Source, read_stories};
//!
//! let export = "Data;Título\n25/04/2024;Em direto/ Pão sobe outra vez - Renascença\n";
//! let source = Source::memory("export.csv", export);
//! for row in read_stories(&source, &ReadOptions::default())? {
//!     let story = row.story?;
//!     assert_eq!(story.headline, "Pão sobe outra vez");
//!     assert_eq!(story.date, Some(jiff::civil::date(2024, 4, 25)));
//! }
//! # Ok::<(), quipdesk_ingest::Error>(())
//! ```
//!
//! Results leave through an [`Output`], by way of a [`CsvWriter`] or [`printable`].

mod clean;
mod columns;
mod error;
mod formats;
pub mod http;
mod input;
mod limits;
mod output;
mod panics;
mod single;
mod stories;
mod table;

pub use clean::{DateOrder, fold, parse_date};
pub use columns::TableSpec;
pub use error::{Cause, Error, is_closed_pipe};
pub use input::{Progress, Source};
pub use limits::Limit;
pub use output::{CsvWriter, Output, printable};
pub use panics::unless_it_panics;
pub use single::{read_pasted, read_story, story_from_text};
pub use stories::{ReadOptions, Row, Stories, read_documents, read_stories};
pub use table::{Record, Table, read_table};
