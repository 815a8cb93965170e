//! Requests to a chat server: where they go, who sees the key, and when they are repeated.

use std::{io::Read, thread, time::Duration};

use quipdesk_ingest::{
    http::{
        self,
        ureq::{self, RequestBuilder, http::Response},
    },
    printable,
};
use serde_json::Value;
use url::Url;

use super::ChatError;
use crate::prompt::one_line;

pub(super) const MOST_MIB: usize = 4;
/// The seconds before each further attempt, unless a busy server names its own.
const WAITS: [u64; 4] = [1, 2, 4, 8];
const LONGEST_WAIT_SECONDS: u64 = 60;
const LONGEST_DETAIL: usize = 300;
const COMPLETIONS: &str = "/chat/completions";

/// An OpenAI-compatible server. It is not `Debug`, so that its key cannot end up in a log.
pub struct Server {
    /// The address that `/models` and `/chat/completions` are added to.
    base: Url,
    key: Option<String>,
    timeout: Duration,
}

impl Server {
    /// `address` is the server's own, its API's (`…/v1`) or the full `…/chat/completions`. The
    /// `timeout` is for each request. Nothing is sent yet.
    pub fn new(address: &str, key: Option<&str>, timeout: Duration) -> Result<Self, ChatError> {
        let url = Url::parse(address).ok().filter(|_| http::is_url(address.trim()));
        let mut base = url.ok_or(ChatError::Address)?;
        if !base.username().is_empty() || base.password().is_some() {
            return Err(ChatError::PasswordInAddress);
        }
        let key = key.map(str::trim).filter(|key| !key.is_empty());
        if key.is_some_and(|key| !key.bytes().all(|byte| byte.is_ascii_graphic())) {
            return Err(ChatError::MalformedKey);
        }
        if key.is_some() && base.scheme() == "http" && !http::is_loopback(&base) {
            return Err(ChatError::ExposedKey);
        }
        base.set_path(&api_root(base.path()));
        Ok(Self { base, key: key.map(String::from), timeout })
    }

    /// The names of its models.
    pub(super) fn models(&self) -> Result<Vec<String>, ChatError> {
        let listing = self.call(&self.url("/models"), None)?;
        let models = listing["data"].as_array().into_iter().flatten();
        Ok(models.filter_map(|model| model["id"].as_str()).map(String::from).collect())
    }

    /// The first choice of a completion.
    pub(super) fn complete(&self, request: &Value) -> Result<Value, ChatError> {
        let answer = self.call(&self.url(COMPLETIONS), Some(request))?;
        let choice = answer.pointer("/choices/0").filter(|choice| choice["message"].is_object());
        // Some gateways report an error with a status of 200.
        choice.cloned().ok_or_else(|| ChatError::NotChat(self.quote(&complaint(&answer))))
    }

    /// The start of something that the server said, fit to print.
    pub(super) fn quote(&self, text: &str) -> String {
        let mut text = one_line(&printable(text));
        if let Some(key) = &self.key {
            text = text.replace(key, "***");
        }
        text.truncate(text.floor_char_boundary(LONGEST_DETAIL));
        if text.is_empty() { "(nothing)".into() } else { text }
    }

    fn url(&self, path: &str) -> Url {
        let mut url = self.base.clone();
        url.set_path(&format!("{}{path}", self.base.path().trim_end_matches('/')));
        url
    }

    /// The answer's JSON, or else its text as a JSON string.
    fn call(&self, url: &Url, body: Option<&Value>) -> Result<Value, ChatError> {
        let mut waits = WAITS.into_iter();
        loop {
            let response = self.send(url, body)?;
            let answer = serde_json::from_slice(response.body())
                .unwrap_or_else(|_| String::from_utf8_lossy(response.body()).into());
            if response.status().is_success() {
                return Ok(answer);
            }
            let error = self.refusal(url, &response, &answer);
            let asked = http::header(&response, "retry-after").and_then(|it| it.parse().ok());
            match (&error, waits.next().map(|usual| asked.unwrap_or(usual))) {
                (ChatError::Busy(_), Some(seconds @ ..=LONGEST_WAIT_SECONDS)) => {
                    thread::sleep(Duration::from_secs(seconds));
                }
                _ => return Err(error),
            }
        }
    }

    fn send(&self, url: &Url, body: Option<&Value>) -> Result<Response<Vec<u8>>, ChatError> {
        let response = match body {
            Some(body) => {
                let request = self.prepare(http::agent().post(url.as_str()));
                request.content_type("application/json").send(body.to_string())
            }
            None => self.prepare(http::agent().get(url.as_str())).call(),
        };
        let (head, body) = response.map_err(|error| self.failure(error))?.into_parts();
        let (most, mut bytes) = (MOST_MIB << 20, Vec::new());
        let read = body.into_reader().take(most as u64 + 1).read_to_end(&mut bytes);
        if read.map_err(|error| self.failure(error.into()))? > most {
            return Err(ChatError::TooLarge);
        }
        Ok(Response::from_parts(head, bytes))
    }

    fn prepare<B>(&self, request: RequestBuilder<B>) -> RequestBuilder<B> {
        let config = http::routed(request, &self.base).config().http_status_as_error(false);
        // A redirect would carry the story, and perhaps the key, to whichever host it names.
        let request = config.max_redirects(0).timeout_global(Some(self.timeout)).build();
        match &self.key {
            Some(key) => request.header("authorization", format!("Bearer {key}")),
            None => request,
        }
    }

    fn failure(&self, error: ureq::Error) -> ChatError {
        let cause = match error {
            ureq::Error::Timeout(_) => return ChatError::Timeout(self.timeout),
            // Its message would repeat the address, credentials included.
            ureq::Error::BadUri(_) => return ChatError::Address,
            ureq::Error::Io(error) => error.to_string(),
            other => other.to_string(),
        };
        ChatError::Unreachable { address: self.address(&self.base), cause: self.quote(&cause) }
    }

    fn refusal(&self, url: &Url, response: &Response<Vec<u8>>, answer: &Value) -> ChatError {
        let detail = self.quote(&complaint(answer));
        let error = &answer["error"];
        let overflows = error["type"] == "exceed_context_size_error"
            || error["code"] == "context_length_exceeded";
        let target = http::header(response, "location").and_then(|target| url.join(target).ok());
        match (response.status().as_u16(), target) {
            (300..=399, Some(target)) => ChatError::Redirect(self.address(&target)),
            // The detail is left out, since hosted services quote a part of the key in it.
            (401, _) if self.key.is_some() => ChatError::WrongKey,
            (401, _) => ChatError::NoKey,
            (429 | 503, _) => ChatError::Busy(detail),
            _ if overflows => ChatError::ContextTooSmall(detail),
            (status, _) => ChatError::Status { address: self.address(url), status, detail },
        }
    }

    fn address(&self, url: &Url) -> String {
        self.quote(&http::redact(url.as_str()))
    }
}

/// A path that names no version, as `/v1` or `/v1beta/openai` do, gets the usual one.
fn api_root(path: &str) -> String {
    let path = path.trim_end_matches('/');
    let is_version = |part: &str| matches!(part.as_bytes(), [b'v', b'0'..=b'9', ..]);
    match path.strip_suffix(COMPLETIONS) {
        Some(root) => root.into(),
        None if path.split('/').any(is_version) => path.into(),
        None => format!("{path}/v1"),
    }
}

/// The message in any server's form of error.
fn complaint(answer: &Value) -> String {
    let places = ["/error/message", "/error", "/message", "/detail", ""];
    let message = places.iter().find_map(|place| answer.pointer(place)?.as_str());
    message.map_or_else(|| answer.to_string(), String::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn server(address: &str, key: &str) -> Result<Server, ChatError> {
        Server::new(address, Some(key), Duration::ZERO)
    }

    #[test]
    fn each_form_of_address_leads_to_the_completions() {
        for (given, path) in [
            ("", "/v1/chat/completions"),
            ("/v1/", "/v1/chat/completions"),
            ("/v1/chat/completions", "/v1/chat/completions"),
            ("/chat/completions/", "/chat/completions"),
            ("/openai", "/openai/v1/chat/completions"),
            ("/v1beta/openai", "/v1beta/openai/chat/completions"),
            ("/m/chat/completions?api-version=2", "/m/chat/completions?api-version=2"),
        ] {
            let server = server(&format!("https://chat.invalid{given}"), "").unwrap();
            assert_eq!(server.url(COMPLETIONS).as_str(), format!("https://chat.invalid{path}"));
        }
    }

    #[test]
    fn a_key_travels_only_over_https_or_within_this_machine() {
        for address in ["https://chat.invalid", "http://localhost:1", "http://[::1]:1"] {
            assert!(server(address, "hunter2\n").is_ok(), "{address}");
        }
        for address in ["http://chat.invalid", "HTTP://localhost.invalid"] {
            assert!(matches!(server(address, "hunter2"), Err(ChatError::ExposedKey)), "{address}");
            assert!(server(address, " ").is_ok(), "{address}");
        }
        assert!(matches!(server("http://a:b@chat.invalid", ""), Err(ChatError::PasswordInAddress)));
        assert!(matches!(server("https://chat.invalid", "a\nb"), Err(ChatError::MalformedKey)));
        assert!(matches!(server("localhost:1", ""), Err(ChatError::Address)));
    }
}
