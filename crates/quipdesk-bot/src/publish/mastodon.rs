//! Mastodon. It remembers an idempotency key for an hour at most, so a request in doubt is first
//! looked for among the account's posts.

use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

use super::{Publisher, Verdict};
use crate::{
    Outbox, Post,
    compose::{compose, graphemes},
    config::Visibility,
    fault::Fault,
    http::Call,
    link,
};

/// How long an idempotency key is trusted, with time to spare.
const KEY_LIFE: SignedDuration = SignedDuration::from_mins(50);
/// How far the server's clock may be behind ours.
const CLOCK_SKEW: SignedDuration = SignedDuration::from_hours(24);
const PAGE_SIZE: &str = "40";
const MOST_PAGES: usize = 50;

pub(super) struct Mastodon {
    pub server: Url,
    pub token: String,
    pub visibility: Option<Visibility>,
}

/// An instance's `configuration.statuses`.
#[derive(Deserialize)]
#[serde(default)]
pub(super) struct Limits {
    max_characters: usize,
    characters_reserved_per_url: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { max_characters: 500, characters_reserved_per_url: 23 }
    }
}

impl Limits {
    pub fn text(&self, post: &Post) -> Option<String> {
        let per_url = self.characters_reserved_per_url;
        compose(&post.labelled_line(), &post.headline, &post.link, |text| {
            let words = &text[..text.len() - post.link.len()];
            // An address among the words may or may not be recognised, so it is counted both ways.
            let links = 1 + words.matches("://").count();
            graphemes(words) + links * per_url <= self.max_characters
        })
    }
}

#[derive(Deserialize)]
struct Entity {
    id: String,
    url: Option<String>,
}

#[derive(Deserialize)]
struct Status {
    #[serde(flatten)]
    entity: Entity,
    created_at: Timestamp,
    content: String,
}

impl Entity {
    fn posted(self) -> Verdict {
        Verdict::Posted(self.url.unwrap_or(self.id))
    }
}

impl Status {
    fn links_to(&self, story: &Url) -> bool {
        let html = html_escape::decode_html_entities(&self.content);
        let mut urls = html.split(['"', '<', '>', ' ', '\n']).flat_map(Url::parse);
        urls.any(|url| link::key(&url) == link::key(story))
    }
}

impl Mastodon {
    fn call(&self, path: &str) -> Call<'_> {
        Call::to(&self.server, path).bearer(&self.token)
    }

    fn limits(&self) -> Result<Limits, Fault> {
        match self.call("/api/v2/instance").get::<Value>() {
            Ok(instance) => {
                Ok(Limits::deserialize(&instance["configuration"]["statuses"]).unwrap_or_default())
            }
            // Older and compatible servers do not publish their limits.
            Err(fault) if fault.is_refusal() => Ok(Limits::default()),
            Err(fault) => Err(fault),
        }
    }

    /// Looks for the story's link among the account's posts, newest first, back to `since`.
    fn find(&self, post: &Post, since: Timestamp) -> Result<Option<Verdict>, Fault> {
        let story = Url::parse(&post.link).map_err(|error| Fault::Unreadable(error.to_string()))?;
        let account: Entity = self.call("/api/v1/accounts/verify_credentials").get()?;
        let path = format!("/api/v1/accounts/{}/statuses", account.id);
        let first_page = || self.call(&path).query("limit", PAGE_SIZE);
        let mut call = first_page();
        for _ in 0..MOST_PAGES {
            let mut page: Vec<Status> = call.get()?;
            if let Some(index) = page.iter().position(|status| status.links_to(&story)) {
                return Ok(Some(page.swap_remove(index).entity.posted()));
            }
            match page.last().filter(|oldest| oldest.created_at >= since) {
                Some(oldest) => call = first_page().query("max_id", &oldest.entity.id),
                None => return Ok(None),
            }
        }
        Ok(Some(Verdict::Stopped("it may be posted, among too many others to search".into())))
    }
}

impl Publisher for Mastodon {
    fn prepare(&self, post: &Post, _: Timestamp) -> Result<Option<Value>, Fault> {
        let Some(text) = self.limits()?.text(post) else { return Ok(None) };
        let mut status = json!({ "status": text });
        if let Some(lang) = &post.lang {
            status["language"] = json!(lang);
        }
        if let Some(visibility) = self.visibility {
            status["visibility"] = json!(visibility);
        }
        Ok(Some(status))
    }

    fn settle(
        &self,
        post: &Post,
        tried_at: Timestamp,
        now: Timestamp,
    ) -> Result<Option<Verdict>, Fault> {
        match self.find(post, tried_at - CLOCK_SKEW) {
            // A token that can only write has the key to rely on, while that lasts.
            Err(fault) if matches!(fault.status(), Some(403 | 404)) => {
                let reason = "it may be posted already, and to find out the token needs the \
                              scopes read:accounts and read:statuses";
                Ok((now > tried_at + KEY_LIFE).then(|| Verdict::Stopped(reason.into())))
            }
            found => found,
        }
    }

    fn send(&self, post: &Post, parcel: &Value, _: &Outbox) -> Result<Verdict, Fault> {
        let key = format!("quipdesk-{}-{}", post.chosen_at.as_millisecond(), post.id);
        match self.call("/api/v1/statuses").header("idempotency-key", key).post(Some(parcel)) {
            Ok(status) => Ok(Entity::posted(status)),
            Err(fault) if fault.status() == Some(422) => Ok(Verdict::Stopped(fault.to_string())),
            Err(fault) => Err(fault),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_counts_the_same_whatever_its_length() {
        let link = format!("https://example.org/{}", "a".repeat(600));
        let post = Post {
            line: "Olá 👩‍🚀".into(), headline: "Sim".into(), link, ..Post::default()
        };
        let keeps_headline = |max_characters| {
            Limits { max_characters, ..Limits::default() }.text(&post).unwrap().contains("Sim")
        };
        assert_eq!([34, 33].map(keeps_headline), [true, false]);
    }
}
