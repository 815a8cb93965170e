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

#[cfg(feature = "bot")]
pub mod bot;
#[cfg(feature = "context")]
pub mod context;
mod desk;
#[cfg(feature = "neural")]
mod encoder;
mod error;
mod expressions;
mod home;
#[cfg(feature = "satire")]
pub mod satire;
#[cfg(feature = "neural")]
mod summary;
#[cfg(feature = "web")]
pub mod web;

pub use desk::{Desk, Setup, WordplayOptions};
pub use error::Error;
pub use expressions::{read_expressions, read_expressions_with};
pub use home::default_home;
pub use quipdesk_core::{Brief, Passage, Report, Story, Style, Suggestion, Swap};
pub use quipdesk_ingest as ingest;
pub use quipdesk_lang::{Case, Lang, Locale, Region};
#[cfg(feature = "study")]
pub use quipdesk_study as study;
pub use quipdesk_wordplay::{Expression, Method, Select};

#[cfg(feature = "neural")]
pub use {quipdesk_neural as neural, summary::summarize};
