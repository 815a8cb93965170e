//! The values every part of quipdesk shares.

mod story;

pub use story::Story;
