//! The one HTTP client.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use ureq::http::Response;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::typestate::WithoutBody;
use ureq::{Agent, Body, RequestBuilder};
use url::{Host, Url};

use crate::limits::{DOCUMENT_BYTES, FETCH_SECONDS, REDIRECTS};
use crate::{Cause, Error, Limit};

pub use ureq;

/// Query parameters whose name holds one of these carry a credential.
const SECRET_NAMES: [&str; 7] = ["key", "token", "secret", "pass", "auth", "sig", "credential"];

/// The shared client, built on first use.
///
/// It trusts the system's certificate store and honours the proxy variables. Its time and
/// redirect limits can be changed for one request through `RequestBuilder::config`.
pub fn agent() -> &'static Agent {
    static AGENT: LazyLock<Agent> = LazyLock::new(|| {
        #[allow(deprecated, reason = "ring lacks post-quantum key exchange but builds far faster")]
        let ring = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(ring)
            .build();
        Agent::config_builder()
            .tls_config(tls)
            .user_agent(concat!("quipdesk/", env!("CARGO_PKG_VERSION")))
            .timeout_global(Some(Duration::from_secs(FETCH_SECONDS)))
            .max_redirects(REDIRECTS)
            .build()
            .new_agent()
    });
    &AGENT
}

/// Downloads a document, within the limits on size, time and redirects.
pub fn get(url: &str) -> Result<Vec<u8>, Error> {
    download(url).map_err(|cause| cause.within(redact(url)))
}

pub(crate) fn download(url: &str) -> Result<Vec<u8>, Cause> {
    let url = Url::parse(url).map_err(|error| Cause::malformed("URL", error))?;
    Ok(send(request(&url))?.into_body())
}

/// Starts a GET request, for callers that add headers or settings before they [`send`] it.
pub fn request(url: &Url) -> RequestBuilder<WithoutBody> {
    routed(agent().get(url.as_str()), url)
}

/// Keeps a request for this machine from the proxy, which would look for it on its own.
pub fn routed<B>(request: RequestBuilder<B>, url: &Url) -> RequestBuilder<B> {
    if is_loopback(url) { request.config().proxy(None).build() } else { request }
}

/// Sends a request and reads the whole answer, within the limit on size.
pub fn send(request: RequestBuilder<WithoutBody>) -> Result<Response<Vec<u8>>, Cause> {
    receive(request.call().map_err(explain)?)
}

/// Reads the whole of an answer, within the limit on size.
pub fn receive(response: Response<Body>) -> Result<Response<Vec<u8>>, Cause> {
    let (head, body) = response.into_parts();
    // The client's own size limit counts bytes before it decompresses them.
    match Limit::Document.read(body.into_reader(), DOCUMENT_BYTES).map_err(Cause::from) {
        Ok(body) => Ok(Response::from_parts(head, body)),
        Err(Cause::Io(error)) => Err(explain(error.into())),
        Err(limit) => Err(limit),
    }
}

/// A header's value, if it is text.
pub fn header<'a, B>(response: &'a Response<B>, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}

/// What a server needs in order to answer that a document has not changed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Validators {
    /// Its `ETag`.
    pub etag: Option<String>,
    /// Its `Last-Modified`.
    pub last_modified: Option<String>,
}

impl Validators {
    /// Those that came with a document.
    pub fn of<B>(response: &Response<B>) -> Self {
        let value = |name| header(response, name).map(String::from);
        Self { etag: value("etag"), last_modified: value("last-modified") }
    }

    /// Lets the server answer a request with `304 Not Modified`.
    pub fn condition<B>(&self, request: RequestBuilder<B>) -> RequestBuilder<B> {
        [("if-none-match", &self.etag), ("if-modified-since", &self.last_modified)]
            .into_iter()
            .filter_map(|(name, value)| Some((name, value.as_ref()?)))
            .fold(request, |request, (name, value)| request.header(name, value))
    }
}

/// Whether an address is this machine's own.
pub fn is_loopback(url: &Url) -> bool {
    url.host().is_some_and(|host| match host {
        Host::Domain(name) => name == "localhost",
        Host::Ipv4(address) => address.is_loopback(),
        Host::Ipv6(address) => address.is_loopback(),
    })
}

fn explain(error: ureq::Error) -> Cause {
    let detail = match error {
        ureq::Error::TooManyRedirects => return Limit::Redirects.into(),
        ureq::Error::Timeout(_) => return Limit::Time.into(),
        ureq::Error::StatusCode(status) => format!("the server answered {status}"),
        ureq::Error::Io(error) => error.to_string(),
        // Its message would repeat the address, credentials included.
        ureq::Error::BadUri(_) => "it leads to an address that cannot be followed".into(),
        other => other.to_string(),
    };
    Cause::Fetch(detail)
}

/// Whether `text` is a web address and nothing else.
pub fn is_url(text: &str) -> bool {
    let starts_with =
        |scheme: &str| text.get(..scheme.len()).is_some_and(|s| s.eq_ignore_ascii_case(scheme));
    (starts_with("http://") || starts_with("https://")) && !text.contains(char::is_whitespace)
}

/// The address without its user name, password and key-like query values: fit to print.
pub fn redact(url: &str) -> String {
    let Ok(mut url) = Url::parse(url) else {
        // There is no telling which part of a broken address is the secret.
        return "the address".into();
    };
    // These fail only for addresses that cannot hold credentials.
    let _ = url.set_username("");
    let _ = url.set_password(None);
    let query = url.query().map(|query| query.split('&').map(mask).collect::<Vec<_>>().join("&"));
    url.set_query(query.as_deref());
    url.into()
}

fn mask(parameter: &str) -> String {
    let is_secret = |name: &str| SECRET_NAMES.iter().any(|s| name.to_lowercase().contains(s));
    match parameter.split_once('=') {
        Some((name, _)) if is_secret(name) => format!("{name}=***"),
        _ => parameter.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn credentials_are_left_out() {
        let url = "https://ana:hunter2@example.com/v2?q=p%C3%A3o&apiKey=abc";
        assert_eq!(redact(url), "https://example.com/v2?q=p%C3%A3o&apiKey=***");
        assert_eq!(redact("https://ana:hun/ter2@example.com/"), "the address");
    }

    #[test]
    fn a_headline_that_opens_with_a_link_is_not_a_url() {
        assert!(is_url("HTTPS://example.com/a"));
        assert!(!is_url("https://example.com is down again"));
        assert!(!is_url("ação"));
    }
}
