//! Requests through the shared client, with every failure turned into a [`Fault`].

use std::io::ErrorKind;

use jiff::{SignedDuration, Timestamp, fmt::rfc2822::DateTimeParser};
use quipdesk_ingest::{
    Cause, Limit,
    http::{
        self, Validators, agent,
        ureq::{self, Body, RequestBuilder, Timeout, http::Response},
    },
};
use serde::de::DeserializeOwned;
use serde_json::Value;
use url::Url;

use crate::fault::{Fault, Retry};

const LONGEST_DETAIL: usize = 300;

/// A complete answer with a status of 2xx or 304.
pub(crate) struct Reply(Response<Vec<u8>>);

impl Reply {
    pub fn is_unchanged(&self) -> bool {
        self.0.status() == 304
    }

    pub fn validators(&self) -> Validators {
        Validators::of(&self.0)
    }

    pub fn body(&self) -> &[u8] {
        self.0.body()
    }

    fn header(&self, name: &str) -> Option<&str> {
        http::header(&self.0, name)
    }

    fn json<T: DeserializeOwned>(&self) -> Result<T, Fault> {
        // The parser's own message could quote a token.
        serde_json::from_slice(self.body())
            .map_err(|_| Fault::Unreadable("it is not the JSON that this service sends".into()))
    }

    fn retry(&self) -> Option<Retry> {
        let standard = self.header("retry-after").and_then(|value| match value.parse::<u32>() {
            Ok(seconds) => Some(Retry::After(SignedDuration::from_secs(seconds.into()))),
            Err(_) => DateTimeParser::new().parse_timestamp(value).ok().map(Retry::At),
        });
        let mastodon = || self.header("x-ratelimit-reset")?.parse().ok();
        let bluesky = || Timestamp::from_second(self.header("ratelimit-reset")?.parse().ok()?).ok();
        // These two come with every answer, and matter only once the limit is reached.
        let reset = mastodon().or_else(bluesky).filter(|_| self.0.status() == 429);
        standard.or(reset.map(Retry::At))
    }

    fn into_fault(self, secret: Option<&str>) -> Fault {
        let body: Value = self.json().unwrap_or_default();
        let parts: Vec<_> = ["error", "message"].iter().filter_map(|&k| body[k].as_str()).collect();
        let mut detail = parts.join(": ");
        if let Some(secret) = secret {
            detail = detail.replace(secret, "***");
        }
        detail.truncate(detail.floor_char_boundary(LONGEST_DETAIL));
        Fault::Status { status: self.0.status().as_u16(), detail, retry: self.retry() }
    }
}

/// Fetches a document, following redirects, unless it is still the one that is known.
pub(crate) fn fetch(url: &Url, known: &Validators) -> Result<Reply, Fault> {
    let request = http::request(url).config().http_status_as_error(false).build();
    receive(known.condition(request).call(), None)
}

/// One call to a service's JSON API. It follows no redirect, so its secret goes nowhere else.
pub(crate) struct Call<'a> {
    url: Url,
    headers: Vec<(&'static str, String)>,
    secret: Option<&'a str>,
}

impl<'a> Call<'a> {
    pub fn to(server: &Url, path: &str) -> Self {
        let mut url = server.clone();
        url.set_path(path);
        Self { url, headers: Vec::new(), secret: None }
    }

    pub fn query(mut self, name: &str, value: &str) -> Self {
        self.url.query_pairs_mut().append_pair(name, value);
        self
    }

    pub fn header(mut self, name: &'static str, value: String) -> Self {
        self.headers.push((name, value));
        self
    }

    pub fn bearer(self, token: &'a str) -> Self {
        self.header("authorization", format!("Bearer {token}")).hiding(token)
    }

    /// Keeps a secret out of any complaint that the server makes.
    pub fn hiding(self, secret: &'a str) -> Self {
        Self { secret: Some(secret), ..self }
    }

    pub fn get<T: DeserializeOwned>(self) -> Result<T, Fault> {
        receive(self.request(agent().get(self.url.as_str())).call(), self.secret)?.json()
    }

    pub fn post<T: DeserializeOwned>(self, body: Option<&Value>) -> Result<T, Fault> {
        let request = self.request(agent().post(self.url.as_str()));
        let response = match body {
            Some(body) => request.content_type("application/json").send(body.to_string()),
            None => request.send_empty(),
        };
        receive(response, self.secret)?.json()
    }

    fn request<B>(&self, request: RequestBuilder<B>) -> RequestBuilder<B> {
        let config = http::routed(request, &self.url).config();
        let request = config.http_status_as_error(false).max_redirects(0).build();
        self.headers.iter().fold(request, |request, (name, value)| request.header(*name, value))
    }
}

fn receive(
    response: Result<Response<Body>, ureq::Error>,
    secret: Option<&str>,
) -> Result<Reply, Fault> {
    let reply =
        http::receive(response.map_err(explain)?).map(Reply).map_err(|cause| match cause {
            Cause::Limit(size @ Limit::Document) => Fault::Unreadable(size.to_string()),
            Cause::Fetch(detail) => Fault::NoAnswer(detail),
            other => Fault::NoAnswer(other.to_string()),
        })?;
    let succeeded = reply.0.status().is_success() || reply.is_unchanged();
    if succeeded { Ok(reply) } else { Err(reply.into_fault(secret)) }
}

fn explain(error: ureq::Error) -> Fault {
    use ureq::Error::{BadUri, ConnectionFailed, HostNotFound, Io, Timeout as Late};
    match error {
        Io(error) if error.kind() == ErrorKind::ConnectionRefused => {
            Fault::Unreachable(error.to_string())
        }
        HostNotFound | ConnectionFailed | Late(Timeout::Resolve | Timeout::Connect) => {
            Fault::Unreachable(error.to_string())
        }
        // Its message would repeat the address, credentials included.
        BadUri(_) => Fault::Unreachable("the address cannot be followed".into()),
        Io(error) => Fault::NoAnswer(error.to_string()),
        other => Fault::NoAnswer(other.to_string()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reply(status: u16, (name, value): (&str, &str), body: &str) -> Reply {
        Reply(Response::builder().status(status).header(name, value).body(body.into()).unwrap())
    }

    #[test]
    fn reads_each_way_of_saying_when_to_come_back() {
        let then = Some(Retry::At(Timestamp::from_second(86_400).unwrap()));
        for header in [
            ("retry-after", "Fri, 02 Jan 1970 00:00:00 GMT"),
            ("x-ratelimit-reset", "1970-01-02T00:00:00.000000Z"),
            ("ratelimit-reset", "86400"),
        ] {
            assert_eq!(reply(429, header, "").retry(), then, "{header:?}");
        }
        assert_eq!(reply(500, ("ratelimit-reset", "86400"), "").retry(), None);
    }

    #[test]
    fn a_secret_that_the_server_repeats_is_hidden() {
        let reply = reply(401, ("server", "test"), r#"{"error": "Bad", "message": "hunter2?"}"#);
        let message = reply.into_fault(Some("hunter2")).to_string();
        assert_eq!(message, "the server answered 401: Bad: ***?");
    }
}
