//! How good is it? Blind surveys, and metrics that need no raters.
//!
//! 1. [`read_offers`] reads what each system wrote for each story.
//! 2. A [`Design`] disguises the lines, merges those that are the same and shuffles them.
//! 3. A [`Store`] keeps it, hands its items to raters and keeps their [`Rating`]s. Raters who work
//!    in a spreadsheet go through [`sheet`].
//! 4. A [`Report`] has the tables of the survey's [`Form`], as text or as one HTML page.
//!
//! ```
//! use quipdesk_ingest::Source;
//! use quipdesk_study::{Design, Form, Plan, Report, read_offers, sheet};
//!
//! let plan = Plan::new(Form::Judging);
//! let lines = Source::memory("ours.csv", "story,line\nFees rise,Fee for all\nRain returns,");
//! let design = Design::new(&plan, &read_offers(&lines, None, plan.form.against(), &[])?)?;
//! let filled = Source::memory("ana.csv", "id,sound,related,funny,usable\n1,1,3,2,1");
//! let ratings = sheet::read(&filled, &design, None)?;
//! assert!(Report::new("trial", &design, &ratings).to_string().contains("50.0% (9-91, 1 of 2)"));
//! # Ok::<(), quipdesk_study::Error>(())
//! ```
//!
//! The [`metrics`] take the same offers.

mod agreement;
mod design;
mod error;
mod form;
pub mod metrics;
mod offer;
mod rating;
mod report;
pub mod sheet;
mod statistics;
mod store;
mod table;

pub use design::{Design, Item, ItemId, Plan, System};
pub use error::Error;
pub use form::{Form, Question, Wording};
pub use offer::{Against, Offer, read_offers};
pub use rating::Rating;
pub use report::Report;
pub use statistics::{Estimate, Rate};
pub use store::{Link, Prompt, Store, Turn};
pub use table::{Cell, Row, Table};
