//! What the owner asks of the bot.

mod account;
mod policy;
mod values;

use std::{
    collections::HashSet,
    fs::{self, File},
    io::Write,
    path::{Path, PathBuf},
};

use jiff::SignedDuration;
use quipdesk_core::{Brief, Style};
use quipdesk_ingest::http::redact;
use serde::Deserialize;
use toml::Spanned;
use url::Url;

use crate::Error;
pub(crate) use account::{Account, Service, Visibility};
pub(crate) use policy::Policy;

const TEMPLATE: &str = include_str!("template.toml");

/// A checked configuration file. It names the variables that hold secrets, and holds none.
pub struct Config {
    path: PathBuf,
    pub(crate) poll: SignedDuration,
    pub(crate) feeds: Vec<Feed>,
    pub(crate) accounts: Vec<Account>,
    pub(crate) policy: Policy,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[feeds]] block")]
pub(crate) struct Feed {
    #[serde(deserialize_with = "values::web_address")]
    pub url: Url,
    /// What the feed itself adds to a brief: its language.
    #[serde(default, rename = "lang", deserialize_with = "values::language")]
    pub brief: Brief,
}

impl Feed {
    /// The address, fit to print.
    pub fn name(&self) -> String {
        redact(self.url.as_str())
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    #[serde(default = "usual_poll_minutes", deserialize_with = "values::at_least::<1, _>")]
    poll_minutes: u16,
    #[serde(default)]
    feeds: Vec<Feed>,
    #[serde(default)]
    accounts: Vec<Spanned<account::Block>>,
    #[serde(default)]
    post: Policy,
}

fn usual_poll_minutes() -> u16 {
    15
}

/// A problem, and the byte at which it starts.
struct Mistake(usize, String);

impl Config {
    /// Reads and checks a file.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let bytes = fs::read(path).map_err(Error::io(path))?;
        Self::parse(path, &bytes).map_err(|Mistake(offset, problem)| Error::Config {
            path: path.into(),
            line: line_at(&bytes, offset),
            problem,
        })
    }

    /// Writes a commented configuration to start from, unless the file exists.
    pub fn init(path: &Path) -> Result<(), Error> {
        let written = File::create_new(path).and_then(|mut file| {
            // Half a file would stand in the way of the next try.
            file.write_all(TEMPLATE.as_bytes()).inspect_err(|_| _ = fs::remove_file(path))
        });
        written.map_err(Error::io(path))
    }

    /// The kind of joke that the owner asks for, which decides the writer to start the bot with.
    pub fn style(&self) -> Style {
        self.policy.style
    }

    /// What each feed adds to a brief: its language, if it names one.
    pub fn feed_briefs(&self) -> impl Iterator<Item = &Brief> {
        self.feeds.iter().map(|feed| &feed.brief)
    }

    fn parse(path: &Path, bytes: &[u8]) -> Result<Self, Mistake> {
        let text = str::from_utf8(bytes)
            .map_err(|error| Mistake(error.valid_up_to(), "save the file as UTF-8".into()))?;
        // The parser's full report would quote the line, which may hold a misplaced secret.
        let document: Document = toml::from_str(text).map_err(|error| {
            Mistake(error.span().map_or(0, |span| span.start), error.message().into())
        })?;
        let (mut accounts, mut names) = (Vec::new(), HashSet::new());
        for block in document.accounts {
            let start = block.span().start;
            let account = Account::new(block, bytes)?;
            if !names.insert(account.name.clone()) {
                return Err(Mistake(
                    start,
                    format!("this account is listed twice: {}", account.name),
                ));
            }
            accounts.push(account);
        }
        for (blocks, count) in [("feeds", document.feeds.len()), ("accounts", accounts.len())] {
            if count == 0 {
                return Err(Mistake(text.trim_end().len(), format!("add a [[{blocks}]] block")));
            }
        }
        Ok(Self {
            path: path.into(),
            poll: SignedDuration::from_mins(document.poll_minutes.into()),
            feeds: document.feeds,
            accounts,
            policy: document.post,
        })
    }

    /// An account's token or password.
    pub(crate) fn secret(
        &self,
        account: &Account,
        environment: impl Fn(&str) -> Option<String>,
    ) -> Result<String, Error> {
        let secret = environment(&account.variable).map(|secret| secret.trim().to_owned());
        secret.filter(|secret| !secret.is_empty()).ok_or_else(|| Error::Config {
            path: self.path.clone(),
            line: account.variable_line,
            problem: format!("this environment variable is not set: {}", account.variable),
        })
    }
}

fn line_at(bytes: &[u8], offset: usize) -> usize {
    1 + bytes.iter().take(offset).filter(|&&byte| byte == b'\n').count()
}

#[cfg(test)]
mod tests {
    use super::*;

    const SMALLEST: &str = r#"[[feeds]]
url = "https://example.org/rss"

[[accounts]]
service = "mastodon"
server = "https://example.social"
token_env = "MASTODON_TOKEN"
"#;

    fn read(text: impl AsRef<[u8]>) -> Result<Config, Error> {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, text).unwrap();
        Config::read(file.path())
    }

    #[test]
    fn the_smallest_file_gets_safe_defaults_however_it_was_saved() {
        for text in [SMALLEST.into(), format!("\u{feff}{}", SMALLEST.replace('\n', "\r\n"))] {
            let config = read(text).unwrap();
            assert!(config.policy.approve);
            assert_eq!(config.accounts[0].name, "MASTODON_TOKEN@example.social");
        }
    }

    #[test]
    fn every_setting_in_the_template_works_and_shows_its_default() {
        let uncommented = TEMPLATE.replace("\n#", "\n").replace("\n ", "\n#");
        let (plain, full) = (read(TEMPLATE).unwrap(), read(uncommented).unwrap());
        assert_eq!(full.accounts[1].name, "example.bsky.social@bsky.social");
        let defaults = |Config { poll, policy, .. }: Config| {
            let Policy { style, approve, min_score, .. } = policy;
            (poll, style, approve, min_score, policy.gap(), policy.rest(), policy.max_age())
        };
        assert_eq!(defaults(plain), defaults(full));
    }

    #[test]
    fn a_mistake_is_reported_with_its_line_and_without_secrets() {
        let changed = |from, to| SMALLEST.replace(from, to);
        let policy = |line| format!("{SMALLEST}[post]\n{line}");
        let twice = SMALLEST.to_owned() + SMALLEST;
        for (text, expected) in [
            (changed("https://example.org", "example.org"), "line 2: expected an address"),
            (changed("/rss\"", "/rss\"\nlang = \"fr\""), "line 3: expected en, en-GB"),
            (changed("\"mastodon\"", "\"x\""), "line 5: unknown variant `x`"),
            (changed("https://example.social", "http://example.social"), "line 6: use https"),
            (changed("example.social", "example.social/@bot"), "line 6: give the server alone"),
            (changed("server", "#"), "line 4: this account needs `server`"),
            (changed("MASTODON_TOKEN", "hunter2"), "line 7: expected the name of"),
            (changed("\"MASTODON_TOKEN\"", "hunter2"), "line 7: "),
            (changed("_env = \"MASTODON_TOKEN", " = \"hunter2"), "line 7: unknown field `token`"),
            (changed("token_env", "password_env"), "line 7: this service has no `password_env`"),
            (twice, "line 11: this account is listed twice"),
            (String::new(), "line 1: add a [[feeds]] block"),
            (policy("min_score = 70"), "line 9: expected a number from 0 to 1"),
            (policy("min_score = nan"), "line 9: expected a number from 0 to 1"),
            (policy("min_gap_minutes = -5"), "line 9: expected a whole number from 0"),
            (policy("max_age_hours = 0"), "line 9: expected a whole number from 1"),
            (policy("style = \"puns\""), "line 9: unknown variant `puns`"),
            (policy("aprove = false"), "line 9: unknown field `aprove`"),
            (policy("quiet_hours = \"night\""), "line 9: expected two different times"),
            (policy("time_zone = \"Lisboa\""), "line 9: expected a time zone"),
            (policy("mute = [\"?\"]"), "line 9: expected words"),
        ] {
            let message = read(&text).err().expect(expected).to_string();
            assert!(message.contains(expected) && !message.contains("hunter2"), "{message}");
        }
        let message = read(b"\n# p\xe3o").err().unwrap().to_string();
        assert!(message.ends_with("line 2: save the file as UTF-8"), "{message}");
    }
}
