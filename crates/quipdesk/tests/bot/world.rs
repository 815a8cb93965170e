//! A configuration, a state folder and the mock that they point at.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
    sync::{Arc, Mutex, MutexGuard},
    thread,
};

use jiff::Span;
use quipdesk::{
    Brief, Lang, Report, Story, Style, Suggestion,
    bot::{Bot, Config, Event, Outage, Outbox},
};
use tempfile::TempDir;

use crate::mock::{Mishap, Mock, PASSWORD, TOKEN};

pub const UNREVIEWED: &str = "approve = false\nmin_gap_minutes = 0\nmin_score = 0";
pub const HEADLINE: &str = "Airlines raise baggage fees again as legroom shrinks";
pub const LINES: [&str; 4] = ["Born fee", "Fee and easy", "Fee for all", "Scot fee"];
const SECRETS: [(&str, &str); 2] = [("MASTODON_TOKEN", TOKEN), ("BLUESKY_PASSWORD", PASSWORD)];

/// Two feeds, `/rss` and `/other`, and an account on each service.
pub struct World {
    pub home: TempDir,
    mock: Arc<Mutex<Mock>>,
}

impl World {
    /// Before the first pass. `policy` is the `[post]` table.
    pub fn untouched(policy: &str) -> Self {
        let (mock, server) = Mock::start();
        let world = Self { home: TempDir::new().unwrap(), mock };
        let config = format!(
            "feeds = [
                {{ url = '{server}/rss?key=s3cret-key', lang = 'en' }},
                {{ url = '{server}/other', lang = 'en' }},
            ]
            [[accounts]]
            service = 'mastodon'
            name = 'mastodon'
            server = '{server}'
            token_env = 'MASTODON_TOKEN'
            [[accounts]]
            service = 'bluesky'
            name = 'bluesky'
            server = '{server}'
            handle = '@bot.test'
            password_env = 'BLUESKY_PASSWORD'
            [post]
            {policy}"
        );
        fs::write(world.home.path().join("bot.toml"), config).unwrap();
        world.publish("Old news is still in the feed", "old");
        world.mock().feeds.insert("/other".into(), Vec::new());
        world
    }

    /// After the first pass.
    pub fn new(policy: &str) -> Self {
        let world = Self::untouched(policy);
        world.pass();
        world.mock().log.clear();
        world
    }

    /// Makes the feeds Portuguese.
    #[cfg(feature = "satire")]
    pub fn in_portuguese(self) -> Self {
        let path = self.home.path().join("bot.toml");
        fs::write(&path, fs::read_to_string(&path).unwrap().replace("'en'", "'pt'")).unwrap();
        self
    }

    pub fn mock(&self) -> MutexGuard<'_, Mock> {
        self.mock.lock().unwrap()
    }

    pub fn state(&self) -> PathBuf {
        self.home.path().join("bot")
    }

    pub fn outbox(&self) -> Outbox {
        Outbox::open(&self.state()).unwrap()
    }

    pub fn publish(&self, title: &str, path: &str) {
        self.mock().feeds.entry("/rss".into()).or_default().push(item(title, path, path));
    }

    pub fn befall(&self, end_of_path: &'static str, mishap: Mishap) {
        self.mock().mishaps.push((end_of_path, mishap));
    }

    /// One pass of a newly started bot with the scripted writer, and what it said.
    pub fn pass(&self) -> String {
        self.pass_with(|story, brief| Ok(write(story, brief)))
    }

    pub fn pass_with(&self, write: impl Fn(&Story, &Brief) -> Result<Report, Outage>) -> String {
        let mut said = String::new();
        let bot = bot_with(self.home.path(), write).with_clock(|| self.mock().now);
        bot.pass(|event: Event| said += &format!("{event}\n")).unwrap();
        assert!(!said.contains("s3cret"), "{said}");
        said
    }

    pub fn pass_after(&self, time: Span) -> String {
        self.mock().now += time;
        self.pass()
    }

    /// The real command, with the real writer.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_quipdesk"));
        command.arg("bot").args(arguments).current_dir(&self.home);
        command.env("QUIPDESK_HOME", self.home.path()).envs(SECRETS);
        command
    }

    /// The texts on Mastodon and on Bluesky.
    pub fn posts(&self) -> [Vec<String>; 2] {
        let mock = self.mock();
        let records = mock.bluesky.records.values();
        [
            mock.mastodon.statuses.iter().map(|(text, _)| text.clone()).collect(),
            records.map(|record| record["text"].as_str().unwrap().into()).collect(),
        ]
    }

    pub fn counts(&self) -> [usize; 2] {
        self.posts().map(|texts| texts.len())
    }

    /// Checks that each account has exactly the stories at these paths, in order.
    #[track_caller]
    pub fn assert_posted(&self, paths: &[&str]) {
        for texts in self.posts() {
            let posted: Vec<_> = texts.iter().filter_map(|text| text.rsplit('/').next()).collect();
            assert_eq!(posted, paths);
        }
    }
}

impl Drop for World {
    fn drop(&mut self) {
        if !thread::panicking() {
            assert_eq!(self.mock().breaches, [""; 0]);
        }
    }
}

pub fn item(title: &str, path: &str, guid: &str) -> String {
    let link = format!("https://news.example.org/{path}");
    format!("<item><title>{title}</title><link>{link}</link><guid>{guid}</guid></item>")
}

pub fn scripted_bot<'a>(home: &Path) -> Bot<'a> {
    bot_with(home, |story, brief| Ok(write(story, brief)))
}

fn bot_with<'a>(
    home: &Path,
    write: impl Fn(&Story, &Brief) -> Result<Report, Outage> + 'a,
) -> Bot<'a> {
    let secret = |name: &str| SECRETS.iter().find(|pair| pair.0 == name).map(|pair| pair.1.into());
    let config = Config::read(&home.join("bot.toml")).unwrap();
    Bot::start(config, &home.join("bot"), secret, write).unwrap()
}

/// Offers the first unused line. A story's path may be its score, or say how sensitive it is.
fn write(story: &Story, brief: &Brief) -> Report {
    let path = story.url.as_ref().unwrap().rsplit('/').next().unwrap();
    let line = LINES.into_iter().find(|&line| !brief.used_sources.contains(line));
    let suggestion = line.map(|line| Suggestion {
        source: Some(line.into()),
        ..Suggestion::new(line, Style::Wordplay, "script", path.parse().unwrap_or(0.8))
    });
    Report {
        lang: Some(Lang::En),
        withheld: (path == "grim").then(|| "it is grim".into()),
        caution: (path == "delicate").then(|| "it is delicate".into()),
        suggestions: suggestion.into_iter().collect(),
        ..Report::new(story)
    }
}
