//! Mastodon's statuses API.

use std::collections::HashMap;

use jiff::{Timestamp, ToSpan};
use serde_json::{Value, json};

use super::{Request, Response, graphemes, language, require};

pub const TOKEN: &str = "s3cret-token";
const URL_LENGTH: usize = 23;

#[derive(Default)]
pub struct Mastodon {
    /// Oldest first. A status's id is its index.
    pub statuses: Vec<(String, Timestamp)>,
    /// The status that each idempotency key made.
    pub keys: HashMap<String, usize>,
    pub max_characters: Option<usize>,
    /// Whether the token lacks the scopes for reading.
    pub write_only: bool,
}

impl Mastodon {
    pub(super) fn answer(
        &mut self,
        request: &Request,
        now: Timestamp,
    ) -> Result<Response, &'static str> {
        if request.bearer() != TOKEN {
            let error = format!("The access token is invalid: {}", request.bearer());
            return Ok(Response::json(401, json!({ "error": error })));
        }
        let body = match (request.method.as_str(), request.path.as_str()) {
            ("POST", "/api/v1/statuses") => self.post(request, now)?,
            ("GET", "/api/v2/instance") => json!({ "configuration": { "statuses": {
                "max_characters": self.limit(),
                "characters_reserved_per_url": URL_LENGTH,
            }}}),
            ("GET", _) if self.write_only => return Ok(Response::empty(403)),
            ("GET", "/api/v1/accounts/verify_credentials") => json!({ "id": "7" }),
            ("GET", "/api/v1/accounts/7/statuses") => {
                let older = 0..request.number("max_id").unwrap_or(self.statuses.len());
                let page = older.rev().take(request.number("limit").unwrap_or(20).min(40));
                page.map(|id| self.status(id)).collect()
            }
            _ => return Err("no such method"),
        };
        Ok(Response::json(200, body))
    }

    fn limit(&self) -> usize {
        self.max_characters.unwrap_or(500)
    }

    fn post(&mut self, request: &Request, now: Timestamp) -> Result<Value, &'static str> {
        let (body, key) = (request.json()?, request.header("idempotency-key"));
        let text = body["status"].as_str().ok_or("no status")?;
        require(!key.is_empty(), "no idempotency key")?;
        let remembered = self.keys.get(key).filter(|&&id| now < self.statuses[id].1 + 1.hour());
        if let Some(&id) = remembered {
            return Ok(self.status(id));
        }
        let links = text.split_whitespace().filter(|word| is_link(word));
        let length = links.fold(graphemes(text), |length, link| length + URL_LENGTH - link.len());
        require(length <= self.limit(), "too long")?;
        let mut after_sigils = text.split(['@', '#', '＃']).skip(1);
        require(
            !after_sigils.any(|rest| rest.starts_with(char::is_alphanumeric)),
            "a mention or tag",
        )?;
        require(body["language"] == language(text), "no language")?;
        self.keys.insert(key.into(), self.statuses.len());
        self.statuses.push((text.into(), now));
        Ok(self.status(self.statuses.len() - 1))
    }

    fn status(&self, id: usize) -> Value {
        let (text, created_at) = &self.statuses[id];
        let escaped = text.replace('&', "&amp;");
        let html = escaped.split_whitespace().map(|word| match is_link(word) {
            true => format!("<a href=\"{word}\"><span>link</span></a> "),
            false => format!("{word} "),
        });
        json!({
            "id": id.to_string(),
            "url": format!("https://example.social/@bot/{id}"),
            "created_at": created_at,
            "content": format!("<p>{}</p>", html.collect::<String>()),
        })
    }
}

fn is_link(word: &str) -> bool {
    word.starts_with("https://")
}
