//! quipdesk turns news into witty headlines.
//!
//! A [`Desk`] takes a [`Story`], decides whether it can be joked about, writes candidate lines,
//! screens them, and returns the best few in a [`Report`]. Wordplay needs no download or network.
//!
//! ```
//! use quipdesk::{Desk, Story, WordplayOptions};
//!
//! let story = Story::new("Airlines raise baggage fees again as legroom shrinks");
//! let report = Desk::default().wordplay(&story, &WordplayOptions::default())?;
//! for line in &report.suggestions {
//!     println!("{} ({})", line.text, line.why);
//! }
//! assert_eq!(report.suggestions.len(), 5);
//! # Ok::<(), quipdesk::Error>(())
//! ```
//!
//! A desk can be shared between threads. [`ingest`] reads stories from files, feeds and pages.

mod desk;
mod error;
mod expressions;
mod home;

pub use desk::{Desk, Setup, WordplayOptions};
pub use error::Error;
pub use quipdesk_core::{Brief, Report, Story, Style, Suggestion, Swap};
pub use quipdesk_ingest as ingest;
pub use quipdesk_lang::{Case, Lang, Locale, Region};
pub use quipdesk_wordplay::{Expression, Method, Select};

pub use crate::expressions::read_expressions;
