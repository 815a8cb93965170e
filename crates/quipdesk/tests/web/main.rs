//! `quipdesk serve` as its clients see it, with pages and feeds from mocks on loopback.

#![cfg(feature = "web")]

mod api;
mod fetching;
mod guard;
mod keeping;
mod load;
#[cfg(feature = "bot")]
mod review;
mod served;
mod site;
