//! What is the joke?
//!
//! A [`Satirist`] takes a story through four stages:
//!
//! 1. A [`Pitch`] boils the story and its context down to a premise, some background and a few
//!    angles.
//! 2. A [`Drafter`] writes many lines from it. The usual one is [`House`].
//! 3. Lines that restate the story, copy a known headline or drag in a stranger are dropped.
//! 4. A [`Judge`] orders the rest.
//!
//! [`train`] makes a drafter from a [`Recipe`] and a file of headlines.

mod archive;
mod draft;
mod error;
mod judge;
mod pitch;
pub mod probe;
mod prompt;
mod recipe;
mod satirist;
mod seen;
mod sift;
mod strangers;
mod terms;
pub mod train;

pub use archive::Archive;
pub use draft::{Draft, Drafter, House, Paper, chat};
pub use error::{Error, Result};
pub use judge::Judge;
pub use pitch::Pitch;
pub use recipe::Recipe;
pub use satirist::{Models, Satire, Satirist};
pub use seen::Seen;
