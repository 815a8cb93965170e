//! Reviewing the bot's lines.

use std::path;

use axum::{
    Json,
    extract::{Path, State},
    http::StatusCode,
};
use serde::{Deserialize, Serialize};

use super::Room;
use crate::{
    Style,
    bot::{Error, Outbox, Post, PostId},
    web::problem::{Code, Problem},
};

/// The posts that wait or have yet to go out, and whatever holds them up.
#[derive(Serialize)]
pub struct Queue {
    paused: bool,
    setbacks: Vec<String>,
    posts: Vec<Queued>,
}

#[derive(Serialize)]
struct Queued {
    id: PostId,
    state: String,
    line: String,
    style: Style,
    headline: String,
    link: String,
    lang: Option<String>,
    why: String,
    caution: Option<String>,
    chosen_at: jiff::Timestamp,
    deliveries: Vec<String>,
}

/// A reviewer's decision.
#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "lowercase", deny_unknown_fields)]
pub enum Review {
    /// It carries the line that the reviewer saw, in case someone else has edited it since.
    Approve {
        line: String,
    },
    Edit {
        line: String,
    },
    Reject,
}

pub async fn queue(State(room): Room) -> Result<Json<Queue>, Problem> {
    room.with_bot_folder(|folder| read(&open(folder)?)).await
}

pub async fn review(
    State(room): Room,
    Path(id): Path<PostId>,
    Json(review): Json<Review>,
) -> Result<Json<Queue>, Problem> {
    room.with_bot_folder(move |folder| {
        let outbox = open(folder)?;
        match review {
            Review::Approve { line } if line != outbox.post(id)?.line => {
                let stale = format!("post {id} has been edited since you read it");
                return Err(Problem::new(StatusCode::CONFLICT, stale).coded(Code::Outdated));
            }
            Review::Approve { .. } => outbox.approve(id)?,
            Review::Edit { line } => outbox.edit(id, &line)?,
            Review::Reject => outbox.reject(id)?,
        }
        read(&outbox)
    })
    .await
}

/// Opening an outbox would make one, and a desk with no bot should not seem to have an idle one.
fn open(folder: &path::Path) -> Result<Outbox, Problem> {
    if !Outbox::exists(folder) {
        return Err(Problem::new(StatusCode::NOT_FOUND, "no bot has run on this state folder"));
    }
    Ok(Outbox::open(folder)?)
}

fn read(outbox: &Outbox) -> Result<Json<Queue>, Problem> {
    Ok(Json(Queue {
        paused: outbox.is_paused()?,
        setbacks: outbox.setbacks()?.iter().map(ToString::to_string).collect(),
        posts: outbox.queue()?.into_iter().map(Queued::from).collect(),
    }))
}

impl From<Post> for Queued {
    fn from(post: Post) -> Self {
        let Post { id, state, line, style, headline, link, lang, why, caution, chosen_at, .. } =
            post;
        let deliveries =
            post.deliveries.iter().map(|to| format!("{}: {}", to.account, to.progress)).collect();
        let state = state.to_string();
        Self { id, state, line, style, headline, link, lang, why, caution, chosen_at, deliveries }
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        match error {
            Error::NoPost(_) => Self::new(StatusCode::NOT_FOUND, error),
            Error::Settled(..) | Error::Sent(_) => {
                Self::new(StatusCode::CONFLICT, error).coded(Code::Outdated)
            }
            Error::LineLength(_) => Self::invalid(error).coded(Code::LineLength),
            _ => Self::internal(error),
        }
    }
}
