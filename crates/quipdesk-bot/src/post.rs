//! A chosen line and how far it has come.

use std::fmt;

use jiff::Timestamp;
use quipdesk_core::Style;
use strum::{Display, EnumString};

/// A post's number in its outbox.
pub type PostId = u32;

/// A line for a story, bound for every account that was configured when it was chosen.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Post {
    /// Its number.
    pub id: PostId,
    /// Whether it may go out.
    pub state: State,
    /// The line, as last edited.
    pub line: String,
    /// The kind of joke. Satire is posted under a label, which no edit removes.
    pub style: Style,
    /// The story's headline, which is posted under the line.
    pub headline: String,
    /// The story's address, without tracking parameters.
    pub link: String,
    /// The story's language, as an ISO 639-1 code.
    pub lang: Option<String>,
    /// The expression that the line comes from, or a satirical line as it was written.
    pub source: Option<String>,
    /// The writer's score for the line, from 0 to 1.
    pub score: f32,
    /// Why the line fits.
    pub why: String,
    /// Why a person must look at it, even if others go out unreviewed.
    pub caution: Option<String>,
    /// When it entered the outbox.
    pub chosen_at: Timestamp,
    /// One for each account.
    pub deliveries: Vec<Delivery>,
}

impl Post {
    /// The line as readers see it. The label comes first, where neither a cut nor a preview loses it.
    pub fn labelled_line(&self) -> String {
        let label = match (self.style, self.lang.as_deref()) {
            (Style::Satire, Some("pt")) => "[Sátira] ",
            (Style::Satire, _) => "[Satire] ",
            _ => "",
        };
        format!("{label}{}", self.line)
    }
}

/// Whether a post may go out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum State {
    /// Not until a person approves it.
    #[default]
    Waiting,
    /// Yes. It stays in the queue until every account has it.
    Approved,
    /// No: a person rejected it.
    Rejected,
    /// No: nobody reviewed it while it was news.
    Expired,
}

/// A post's way to one account.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Delivery {
    /// The account's name.
    pub account: String,
    /// How far it has come.
    pub progress: Progress,
}

/// How far a delivery has come.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Progress {
    /// The account does not have the post.
    Unsent,
    /// A request may have arrived, but no answer was recorded.
    InDoubt,
    /// It needs a person, for this reason.
    Stopped(String),
    /// The post is at this address.
    Posted(String),
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unsent => f.write_str("not sent yet"),
            Self::InDoubt => f.write_str("sent, but not confirmed yet"),
            Self::Stopped(reason) => write!(f, "stopped: {reason}"),
            Self::Posted(url) => f.write_str(url),
        }
    }
}
