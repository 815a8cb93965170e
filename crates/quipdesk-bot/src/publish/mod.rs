//! The services, and how each is made to accept a post only once.

mod bluesky;
mod mastodon;

use jiff::Timestamp;
use serde_json::Value;

use crate::{
    Outbox, Post,
    config::{Account, Service},
    fault::Fault,
};

pub(crate) const NO_ROOM: &str = "not even the line's first word fits beside the link";

/// A service's last word on a post.
pub(crate) enum Verdict {
    /// It is at this address.
    Posted(String),
    /// Trying again will not help, for this reason.
    Stopped(String),
}

/// One account on one service.
pub(crate) trait Publisher {
    /// Everything about the request that could differ if it were built again. It posts nothing.
    /// `None` if the service has no room for the post.
    fn prepare(&self, post: &Post, now: Timestamp) -> Result<Option<Value>, Fault>;

    /// Settles a request in doubt, or returns `None` if it is safe to send again.
    fn settle(
        &self,
        post: &Post,
        tried_at: Timestamp,
        now: Timestamp,
    ) -> Result<Option<Verdict>, Fault>;

    /// Sends what [`prepare`](Self::prepare) made. The outbox keeps any session.
    fn send(&self, post: &Post, parcel: &Value, outbox: &Outbox) -> Result<Verdict, Fault>;
}

pub(crate) fn publisher(account: &Account, secret: String) -> Box<dyn Publisher> {
    let server = account.server.clone();
    match &account.service {
        &Service::Mastodon { visibility } => {
            Box::new(mastodon::Mastodon { server, token: secret, visibility })
        }
        Service::Bluesky { handle } => {
            Box::new(bluesky::Bluesky { server, handle: handle.clone(), password: secret })
        }
    }
}

/// The text that the account would get, found without asking its server for its limits.
pub(crate) fn preview(account: &Account, post: &Post) -> String {
    let text = match account.service {
        Service::Mastodon { .. } => mastodon::Limits::default().text(post),
        Service::Bluesky { .. } => bluesky::text(post),
    };
    text.unwrap_or_else(|| NO_ROOM.into())
}
