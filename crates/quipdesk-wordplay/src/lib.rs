//! Which well-known expression fits a story, and how does it bend?
//!
//! The default method works in four stages:
//!
//! 1. It reads the story's gist: its subject words, its situation and its tone.
//! 2. It measures how every expression of the [`Bank`] fits that, literally and figuratively.
//! 3. It gathers candidates: the best fits unchanged, sound-alike swaps, and the paper's adaptations.
//! 4. A small network ranks them by the chance that an editor could use them.
//!
//! The paper's own methods are also available alone; see [`Method`].
//!
//! ```
//! use quipdesk_core::{Assignment, Brief, Story, Writer};
//! use quipdesk_lang::Lang;
//! use quipdesk_wordplay::{Bank, Expression, Method, Wordplay};
//!
//! let bank = Bank::new(Lang::En, [&Expression::new("Money doesn't grow on trees")?]);
//! let writer = Wordplay { method: Method::Sound, ..Wordplay::new(&bank) };
//! let (story, brief) = (Story::new("Airlines raise baggage fees"), Brief::default());
//! let assignment = Assignment::new(&story, &brief)?;
//! assert_eq!(writer.write(&assignment)?.next().unwrap().text, "Money doesn't grow on fees");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bank;
mod candidate;
mod expression;
mod fit;
#[doc(hidden)]
pub mod fitting;
mod gist;
mod keyword;
mod method;
mod models;
mod paper;
mod pun;
mod search;
mod signals;
mod situation;
mod why;
mod writer;

pub use bank::Bank;
pub use expression::{Expression, FieldError};
pub use method::{Method, Select};
pub use paper::{Embeddings, Encoder, EncoderError};
pub use situation::Situation;
pub use writer::Wordplay;

/// Why a story got no wordplay.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is nothing in it to play on.
    #[error("the story has no noun, verb, adjective or name to play on")]
    NoUsableWord,
    /// The method needs a sentence encoder and was given none.
    #[error("this method needs a sentence encoder")]
    NoEncoder,
    /// The sentence encoder failed.
    #[error(transparent)]
    Encoder(EncoderError),
}
