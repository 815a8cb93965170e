//! Why a chat server gave no lines.

use std::time::Duration;

use super::{KEY_VARIABLE, server::MOST_MIB};

const MODELS_NAMED: usize = 20;

/// Why a chat server gave no lines. No message holds the key.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum ChatError {
    #[error("the endpoint must be a web address, such as http://localhost:11434")]
    Address,
    #[error("the endpoint's address cannot hold a password; put the key in {KEY_VARIABLE}")]
    PasswordInAddress,
    #[error("{KEY_VARIABLE} holds a space or a character that no key has")]
    MalformedKey,
    #[error(
        "a key is not sent over plain http to another machine; use https or unset {KEY_VARIABLE}"
    )]
    ExposedKey,
    #[error("cannot reach the chat server at {address}: {cause}")]
    Unreachable { address: String, cause: String },
    #[error("the chat server took more than {} s to answer; --endpoint-timeout allows more", .0.as_secs())]
    Timeout(Duration),
    #[error("the chat server's answer is larger than {MOST_MIB} MiB")]
    TooLarge,
    #[error("the chat server redirects, which is not followed; if you trust it, use {0}")]
    Redirect(String),
    #[error("the chat server wants a key; put it in {KEY_VARIABLE}")]
    NoKey,
    #[error("the chat server refused the key in {KEY_VARIABLE}")]
    WrongKey,
    #[error("the chat server has several models; name one with --model: {}", some_of(.0))]
    SeveralModels(Vec<String>),
    #[error("the chat server has no model named {wanted}; it has: {}", some_of(.listed))]
    UnknownModel { wanted: String, listed: Vec<String> },
    #[error("the prompt does not fit the model's context; give the server a larger one: {0}")]
    ContextTooSmall(String),
    #[error("the chat server is busy or still loading; try again later: {0}")]
    Busy(String),
    #[error("the chat server at {address} answered {status}: {detail}")]
    Status { address: String, status: u16, detail: String },
    #[error("the answer is not an OpenAI-style chat completion: {0}")]
    NotChat(String),
    #[error("the model only thought and wrote no answer; turn its thinking off or use another")]
    OnlyThought,
    #[error("the model's answer was cut off before its first whole line")]
    Cut,
    #[error("the model's answer was empty")]
    Empty,
    #[error("the model or its filter declined to write about this story")]
    Declined,
    #[error("the model wrote no headline of the kind asked for; it said: {0}")]
    NoHeadlines(String),
}

fn some_of(models: &[String]) -> String {
    match models.split_at_checked(MODELS_NAMED) {
        Some((named, rest @ [_, ..])) => format!("{} and {} more", named.join(", "), rest.len()),
        _ => models.join(", "),
    }
}
