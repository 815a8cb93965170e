//! What the bot tells its owner as it works. No event holds a secret.

use std::fmt;

use jiff::Timestamp;

use crate::{Post, PostId, Setback, State};

/// Something that happened in a pass.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// A feed was read for the first time, and its stories were only marked as seen.
    Backlog {
        /// The feed's address.
        feed: String,
        /// How many stories it held.
        stories: usize,
    },
    /// A new story got no post.
    Skipped {
        /// The story's headline.
        headline: String,
        /// Why not.
        reason: Skip,
    },
    /// A line entered the outbox.
    Chosen(Box<Post>),
    /// An account has the post.
    Posted {
        /// The post.
        post: PostId,
        /// The account's name.
        account: String,
        /// Where it can be read.
        url: String,
    },
    /// A dry run came to the point of posting.
    WouldPost {
        /// The account's name.
        account: String,
        /// The post as a server with the usual limits would get it.
        text: String,
    },
    /// A post cannot go to this account until a person looks at it. It stays in the outbox.
    Stopped {
        /// The post.
        post: PostId,
        /// The account's name.
        account: String,
        /// What is in the way.
        reason: String,
    },
    /// A feed or account failed. The others go on.
    Failed(Setback),
    /// The writer could not work, for this reason.
    Outage(Outage),
    /// Work was left for later.
    Held {
        /// The feed, the account or "everything".
        subject: String,
        /// What it waits for.
        hold: Hold,
    },
}

/// Why a writer cannot work for now, whatever the story: its server is down, say.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cannot write: {0}")]
pub struct Outage(pub String);

/// Why a story got no post.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Skip {
    /// What is behind its link will change.
    #[error("a live blog")]
    LiveBlog,
    /// It holds a muted word.
    #[error("muted: {0}")]
    Muted(String),
    /// The post would repeat a slur in its headline.
    #[error("its headline holds a slur")]
    Slur,
    /// It must not be joked about.
    #[error("{0}")]
    Withheld(String),
    /// The writer failed on it.
    #[error("{0}")]
    Unwritten(String),
    /// No line is good enough.
    #[error("no line reaches min_score")]
    Weak,
    /// Another story had a better line.
    #[error("another story has a better line")]
    Outdone,
}

/// Why work waits.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Hold {
    /// The owner paused the bot.
    #[error("the bot is paused")]
    Paused,
    /// It is within the quiet hours.
    #[error("quiet hours")]
    Quiet,
    /// The last post is too recent. The next may go at this time.
    #[error("the gap between posts ends at {0:.0}")]
    Gap(Timestamp),
    /// The last try failed.
    #[error("{}", .0.outlook())]
    Setback(Setback),
}

impl Event {
    /// Whether something went wrong.
    pub fn is_failure(&self) -> bool {
        matches!(self, Self::Failed(_) | Self::Outage(_) | Self::Stopped { .. })
    }
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Backlog { feed, stories } => {
                write!(f, "{feed}: first pass; stories marked as seen: {stories}")
            }
            Self::Skipped { headline, reason } => write!(f, "skipped \"{headline}\": {reason}"),
            Self::Chosen(post) => {
                let (Post { id, score, headline, .. }, line) = (&**post, post.labelled_line());
                write!(f, "post {id}: \"{line}\" ({score:.2}) for \"{headline}\"")?;
                if post.state == State::Waiting {
                    f.write_str(" waits for approval")?;
                }
                post.caution.iter().try_for_each(|caution| write!(f, ": {caution}"))
            }
            Self::Posted { post, account, url } => write!(f, "post {post} is on {account}: {url}"),
            Self::WouldPost { account, text } => write!(f, "would post to {account}:\n{text}"),
            Self::Stopped { post, account, reason } => {
                write!(f, "post {post} cannot go to {account}: {reason}")
            }
            Self::Outage(outage) => outage.fmt(f),
            Self::Failed(setback) => setback.fmt(f),
            Self::Held { subject, hold } => write!(f, "{subject} waits: {hold}"),
        }
    }
}
