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
pub fn wordplay(desk: &Desk) -> impl Fn(&Story, &Brief) -> Report {
    |story, brief| {
        let options = WordplayOptions { brief: brief.clone(), ..WordplayOptions::default() };
        desk.wordplay(story, &options)
            .unwrap_or_else(|error| Report { error: Some(error.to_string()), ..Report::new(story) })
    }
}
