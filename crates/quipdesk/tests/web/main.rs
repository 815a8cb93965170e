//! `quipdesk serve` as its clients see it, with pages and feeds from mocks on loopback.

#![cfg(feature = "web")]

mod api;
mod fetching;
mod guard;
mod keeping;
mod load;
#[cfg(feature = "study")]
mod rating;
#[cfg(feature = "bot")]
mod review;
#[cfg(feature = "satire")]
mod satire;
#[cfg(feature = "satire")]
mod scripted;
mod served;
mod site;
