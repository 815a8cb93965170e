//! Follows feeds and posts each chosen line exactly once.
//!
//! A [`Bot`] works in passes, and each step of a pass ends in one transaction on the [`Outbox`]:
//!
//! 1. Each feed is read, and its unseen stories become candidates.
//! 2. A writer that the caller supplies offers a line for each. The best becomes a [`Post`].
//! 3. The post waits until a person approves it, unless the [`Config`] says otherwise.
//! 4. For each account the request is saved, then sent, then recorded. One that was saved and
//!    never recorded is repeated in a way that its service recognises.
//!
//! Reviewing needs only the outbox, which any process may open while the bot runs:
//!
//! ```no_run
//! use quipdesk_bot::{Outbox, State};
//!
//! let outbox = Outbox::open("state".as_ref())?;
//! for post in outbox.queue()?.iter().filter(|post| post.state == State::Waiting) {
//!     outbox.edit(post.id, &post.line.replace('!', ""))?;
//!     outbox.approve(post.id)?;
//! }
//! # Ok::<(), quipdesk_bot::Error>(())
//! ```

mod bot;
mod choose;
mod compose;
mod config;
mod error;
mod event;
mod fault;
mod feed;
mod http;
mod link;
mod lock;
mod outbox;
mod post;
mod publish;
mod words;

pub use bot::Bot;
pub use config::Config;
pub use error::Error;
pub use event::{Event, Hold, Outage, Skip};
pub use outbox::{Outbox, Setback};
pub use post::{Delivery, Post, PostId, Progress, State};
