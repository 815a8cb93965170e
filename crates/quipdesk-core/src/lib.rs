//! What every style of headline shares: the values passed between stages, and the rules on what
//! may be joked about and shown.
//!
//! A [`Story`] and a [`Brief`] make an [`Assignment`]. Its [`Sensitivity`] says whether to joke at
//! all. A [`Writer`] then offers [`Suggestion`]s, best first, and [`shortlist`] screens them and
//! keeps a varied few for the [`Report`].

mod assignment;
mod brief;
mod screen;
mod sensitivity;
mod shortlist;
mod story;
mod suggestion;

pub use assignment::{Assignment, Suggestions, Writer};
pub use brief::Brief;
pub use screen::{Rejection, Screen};
pub use sensitivity::{Sensitivity, SensitivityModel};
pub use shortlist::shortlist;
pub use story::Story;
pub use suggestion::{Passage, Report, Style, Suggestion, Swap};
