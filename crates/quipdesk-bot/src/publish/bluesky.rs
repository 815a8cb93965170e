//! Bluesky. A post has its record key from the start, and putting the same record under the same
//! key again changes nothing.

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

use super::{Publisher, Verdict};
use crate::{
    Outbox, Post,
    compose::{compose, graphemes},
    fault::Fault,
    http::Call,
    outbox::Session,
};

const COLLECTION: &str = "app.bsky.feed.post";
const MOST_GRAPHEMES: usize = 300;
const MOST_BYTES: usize = 3000;
/// Links count in full here, so a longer one is shown by its beginning.
const LONGEST_LABEL: usize = 80;

pub(super) struct Bluesky {
    pub server: Url,
    pub handle: String,
    pub password: String,
}

#[derive(Deserialize)]
struct Written {
    uri: String,
}

impl Bluesky {
    fn call<'a>(&self, method: &str) -> Call<'a> {
        Call::to(&self.server, &format!("/xrpc/com.atproto.{method}"))
    }

    /// The server is part of it, so that a session is never shown to another.
    fn login(&self) -> String {
        format!("{} {}", self.server, self.handle)
    }

    /// Refreshes a session, and logs in only if there is none that can be.
    fn renew(&self, stale: Option<Session>, outbox: &Outbox) -> Result<Session, Fault> {
        let refreshed =
            stale.map(|stale| self.call("server.refreshSession").bearer(&stale.refresh).post(None));
        let session = match refreshed {
            Some(Ok(session)) => session,
            Some(Err(fault)) if !fault.is_refusal() => return Err(fault),
            _ => {
                let login = json!({ "identifier": self.handle, "password": self.password });
                self.call("server.createSession").hiding(&self.password).post(Some(&login))?
            }
        };
        outbox.keep_session(&self.login(), &session)?;
        Ok(session)
    }

    fn put(&self, session: &Session, post: &Post, record: &Value) -> Result<Verdict, Fault> {
        let (repo, rkey) = (&session.did, record_key(post));
        let body =
            json!({ "repo": repo, "collection": COLLECTION, "rkey": rkey, "record": record });
        match self.call("repo.putRecord").bearer(&session.access).post(Some(&body)) {
            Ok(Written { uri }) => {
                let page = uri.replace("at://", "https://bsky.app/profile/");
                Ok(Verdict::Posted(page.replace(COLLECTION, "post")))
            }
            Err(fault) if is_named(&fault, &["InvalidRequest", "InvalidRecord"]) => {
                Ok(Verdict::Stopped(fault.to_string()))
            }
            Err(fault) => Err(fault),
        }
    }
}

impl Publisher for Bluesky {
    fn prepare(&self, post: &Post, now: Timestamp) -> Result<Option<Value>, Fault> {
        let record = |text: String| {
            let link = json!({
                "index": { "byteStart": text.len() - label(post).len(), "byteEnd": text.len() },
                "features": [{ "$type": "app.bsky.richtext.facet#link", "uri": post.link }],
            });
            json!({
                "$type": COLLECTION,
                "text": text,
                "facets": [link],
                "langs": post.lang.as_slice(),
                "createdAt": format!("{now:.3}"),
            })
        };
        Ok(text(post).map(record))
    }

    fn settle(&self, _: &Post, _: Timestamp, _: Timestamp) -> Result<Option<Verdict>, Fault> {
        Ok(None)
    }

    fn send(&self, post: &Post, record: &Value, outbox: &Outbox) -> Result<Verdict, Fault> {
        let stored = outbox.session(&self.login())?;
        match stored.as_ref().map(|session| self.put(session, post, record)) {
            Some(outcome) if !outcome.as_ref().is_err_and(is_stale) => outcome,
            _ => self.put(&self.renew(stored, outbox)?, post, record),
        }
    }
}

pub(super) fn text(post: &Post) -> Option<String> {
    compose(&post.labelled_line(), &post.headline, &label(post), |text| {
        graphemes(text) <= MOST_GRAPHEMES && text.len() <= MOST_BYTES
    })
}

fn label(post: &Post) -> String {
    match post.link.get(..LONGEST_LABEL) {
        Some(beginning) if beginning != post.link => format!("{beginning}…"),
        _ => post.link.clone(),
    }
}

/// An expired token is a 400, not a 401.
fn is_stale(fault: &Fault) -> bool {
    fault.status() == Some(401) || is_named(fault, &["ExpiredToken", "InvalidToken"])
}

fn is_named(fault: &Fault, names: &[&str]) -> bool {
    matches!(fault, Fault::Status { status: 400, detail, .. }
        if names.iter().any(|name| detail.starts_with(name)))
}

/// A timestamp identifier: microseconds and ten bits that tell posts apart, in sortable base 32.
fn record_key(post: &Post) -> String {
    const DIGITS: &[u8; 32] = b"234567abcdefghijklmnopqrstuvwxyz";
    let tid = post.chosen_at.as_microsecond() << 10 | i64::from(post.id % 1024);
    (0..13).rev().map(|place| char::from(DIGITS[(tid >> (5 * place) & 31) as usize])).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn record_keys_sort_by_time_and_then_by_number() {
        let key = |micros, id| {
            let chosen_at = Timestamp::from_microsecond(micros).unwrap();
            record_key(&Post { id, chosen_at, ..Post::default() })
        };
        assert_eq!(key(1, 33), "2222222222333");
        assert!(key(31, 2) < key(31, 1023) && key(31, 1023) < key(32, 1));
    }

    #[test]
    fn bytes_are_limited_as_well_as_graphemes() {
        let post = Post {
            line: "Hi".into(), headline: "👨‍👩‍👧‍👦 ".repeat(130), ..Post::default()
        };
        assert!((MOST_BYTES - 26..=MOST_BYTES).contains(&text(&post).unwrap().len()));
    }
}
