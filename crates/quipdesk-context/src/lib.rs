//! What does a reader need to know to get the joke?
//!
//! A [`Retriever`] takes a story through these stages:
//!
//! 1. Its [entities](Entity) and keywords make a [`Query`].
//! 2. Each [`Source`] offers passages: an [`Index`], [`Wikipedia`], [`NewsApi`] or a [`Feed`].
//! 3. A [`Ranker`] orders them by several [signals](Signal).
//! 4. The openings of the best make a [`Synthetic`] document.
//!
//! ```
//! use quipdesk_context::{Document, Index, Recipe, Retriever};
//! use quipdesk_core::Story;
//!
//! let folder = tempfile::tempdir()?;
//! let index = Index::open_or_create(folder.path())?;
//! let mut writer = index.writer()?;
//! let body = "NASA is the agency that made the first Moon landing.";
//! writer.add(Document::new(Story { body: body.into(), ..Story::new("NASA") }, None))?;
//! writer.finish()?;
//!
//! let story = Story::new("NASA delays Moon landing again");
//! let context = Retriever::default().with_source(index).retrieve(&story, None, 5)?;
//! assert_eq!(context.synthetic(Recipe::default()).text, body);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`dataset::Dataset`] pairs the contexts of many satirical articles with their headlines.

pub mod dataset;
mod document;
mod entities;
mod error;
mod index;
mod names;
mod query;
mod rank;
mod retriever;
mod sources;
mod synthetic;
mod terms;
mod text;

pub use document::{Document, Kind};
pub use entities::{Entity, EntityKind, Field};
pub use error::{Error, ServiceError};
pub use index::{Addition, Index, IndexError, IndexWriter};
pub use names::{Name, tag_names};
pub use query::Query;
pub use rank::{Ranked, Ranker, Signal, Signals, Weights};
pub use retriever::{Context, Retriever, SourceFailure};
pub use sources::{Feed, Hit, NewsApi, Online, Source, Wikipedia};
pub use synthetic::{Part, Recipe, Synthetic};
pub use text::estimate_tokens;
