//! A bot that follows feeds and posts to Mastodon and Bluesky.
//!
//! ```no_run
//! use quipdesk::{Desk, bot};
//!
//! let (desk, folder) = (Desk::default(), bot::default_folder()?);
//! let config = bot::Config::read("bot.toml".as_ref())?;
//! let environment = |name: &str| std::env::var(name).ok();
//! let bot = bot::Bot::start(config, &folder, environment, bot::wordplay(&desk))?;
//! bot.pass(|event| println!("{event}"))?;
//!
//! // From any process, also while the bot runs:
//! for post in bot::Outbox::open(&folder)?.queue()? {
//!     println!("{}: {} ({})", post.id, post.line, post.state);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::path::PathBuf;

pub use quipdesk_bot::*;

use crate::{Brief, Desk, Report, Story, WordplayOptions, default_home};

/// The state folder of a bot that is given none: `bot` in [`default_home`].
pub fn default_folder() -> Result<PathBuf, crate::Error> {
    Ok(default_home()?.join("bot"))
}

/// A desk's wordplay, as the writer that a [`Bot`] needs.
pub fn wordplay(desk: &Desk) -> impl Fn(&Story, &Brief) -> Result<Report, Outage> {
    |story, brief| {
        let options = WordplayOptions { brief: brief.clone(), ..WordplayOptions::default() };
        Ok(desk.wordplay(story, &options).unwrap_or_else(|error| failed(story, &error)))
    }
}

/// A desk's satire, as the writer that a [`Bot`] needs.
#[cfg(feature = "satire")]
pub fn satire(
    desk: &Desk,
    satirist: &crate::satire::Satirist,
) -> impl Fn(&Story, &Brief) -> Result<Report, Outage> {
    use crate::{
        Error::{Language, NoLine, Satire},
        satire::{
            Error::{Chat, NeedsEndpoint},
            SatireOptions,
            chat::ChatError::{Declined, NoHeadlines},
        },
    };
    |story, brief| {
        // The usual few cost no more than one, and the best may be too close to the archive.
        let brief = Brief { count: Brief::default().count, ..brief.clone() };
        match desk.satire(satirist, story, &SatireOptions { brief, ..SatireOptions::default() }) {
            Ok(report) => Ok(report),
            // Most models decline in prose, and would do so again at every pass.
            Err(
                error @ (Language(_)
                | NoLine
                | Satire(NeedsEndpoint(_) | Chat(Declined | NoHeadlines(_)))),
            ) => Ok(failed(story, &error)),
            Err(error) => Err(Outage(error.to_string())),
        }
    }
}

fn failed(story: &Story, error: &crate::Error) -> Report {
    Report { error: Some(error.to_string()), ..Report::new(story) }
}
