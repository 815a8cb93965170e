//! The bot against strict mocks of feeds, Mastodon and Bluesky, all on loopback.

#![cfg(feature = "bot")]

mod choosing;
mod command;
mod kills;
mod manners;
mod mock;
mod posting;
#[cfg(feature = "satire")]
mod satire;
mod world;
