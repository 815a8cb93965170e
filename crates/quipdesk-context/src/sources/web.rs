//! How every online source asks: identified, one request at a time, paced and cached.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use quipdesk_ingest::http::{self, Validators, ureq};
use quipdesk_ingest::{Cause, Limit};
use serde::de::DeserializeOwned;
use url::Url;

use super::cache::{Cache, Saved};
use super::pace::Pace;
use crate::{Error, ServiceError};

const ATTEMPTS: usize = 3;
/// For a busy service that does not say how long to wait.
const USUAL_WAIT_SECONDS: u64 = 5;
/// Beyond this, the story goes on without the source.
const LONGEST_WAIT_SECONDS: u64 = 20;
/// How long a service that is down is left alone, so that a batch does not wait on it each time.
const REST_SECONDS: u64 = 60;
const LONGEST_REST_SECONDS: u64 = 24 * 3600;

pub(super) type Response = ureq::http::Response<Vec<u8>>;

/// What the online sources share.
#[derive(Clone, Debug)]
pub struct Online {
    /// Where answers are kept.
    pub cache: PathBuf,
    /// The operator's email or web address, which Wikimedia asks of every client.
    pub contact: Option<String>,
    /// The longest that one request may take.
    pub timeout: Duration,
}

/// One service's terms.
pub(super) struct Manners {
    pub per_minute: usize,
    /// How long an answer is used without asking again.
    pub fresh_for: Duration,
    /// Sent as `X-Api-Key`.
    pub key: Option<String>,
}

pub(super) struct Client {
    manners: Manners,
    user_agent: String,
    timeout: Duration,
    cache: Cache,
    /// Held during a request.
    line: Mutex<Line>,
}

struct Line {
    pace: Pace,
    resting: Option<(Instant, ServiceError)>,
}

impl Client {
    pub fn new(online: &Online, manners: Manners) -> Self {
        let contact = online.contact.as_ref().map(|contact| format!(" ({contact})"));
        Self {
            user_agent: format!(
                "quipdesk/{}{}",
                env!("CARGO_PKG_VERSION"),
                contact.unwrap_or_default()
            ),
            timeout: online.timeout,
            cache: Cache::open(&online.cache),
            line: Mutex::new(Line { pace: Pace::new(manners.per_minute), resting: None }),
            manners,
        }
    }

    /// What `read` makes of the answer. An answer that it refuses is not cached.
    pub fn get<T>(
        &self,
        url: &Url,
        read: impl Fn(&Response) -> Result<T, ServiceError>,
    ) -> Result<T, Error> {
        let mut line = self.line.lock().unwrap_or_else(PoisonError::into_inner);
        let mut saved = None;
        // Once it is damaged, an answer is neither used nor revalidated.
        if let Some((kept, age)) = self.cache.get(url)
            && let Ok(value) = read(&Response::new(kept.body.clone()))
        {
            if age < self.manners.fresh_for {
                return Ok(value);
            }
            saved = Some(kept);
        }
        if let Some((_, error)) = line.resting.as_ref().filter(|(end, _)| Instant::now() < *end) {
            return Err(error.clone().into());
        }
        let mut attempts = 1..ATTEMPTS;
        loop {
            thread::sleep(line.pace.book(Instant::now()));
            let answer = self.send(url, saved.as_ref());
            match answer
                .and_then(|(response, validators)| Ok((read(&response)?, response, validators)))
            {
                Ok((value, response, validators)) => {
                    _ = self.cache.put(url, &Saved { validators, body: response.into_body() });
                    return Ok(value);
                }
                Err(ServiceError::Busy { seconds })
                    if seconds <= LONGEST_WAIT_SECONDS && attempts.next().is_some() =>
                {
                    thread::sleep(Duration::from_secs(seconds));
                }
                Err(error) => {
                    line.resting = rest(&error).map(|rest| (Instant::now() + rest, error.clone()));
                    return Err(error.into());
                }
            }
        }
    }

    /// A `304 Not Modified` comes back as the saved answer.
    fn send(
        &self,
        url: &Url,
        saved: Option<&Saved>,
    ) -> Result<(Response, Validators), ServiceError> {
        let config = http::request(url).config().http_status_as_error(false);
        let config = config.timeout_global(Some(self.timeout));
        // A redirect would carry the key to whichever host it names.
        let config = if self.manners.key.is_some() { config.max_redirects(0) } else { config };
        let mut request = config.build().header("User-Agent", &self.user_agent);
        if let Some(key) = &self.manners.key {
            request = request.header("X-Api-Key", key);
        }
        if let Some(saved) = saved {
            request = saved.validators.condition(request);
        }
        match (http::send(request), saved) {
            (Ok(response), Some(saved)) if response.status() == 304 => {
                Ok((Response::new(saved.body.clone()), saved.validators.clone()))
            }
            (Ok(response), _) => {
                let validators = Validators::of(&response);
                Ok((response, validators))
            }
            (Err(Cause::Limit(Limit::Time)), _) => Err(ServiceError::Timeout),
            (Err(cause), _) => Err(ServiceError::Unreachable(cause.to_string())),
        }
    }
}

/// How long to stop asking after an error. `None` if it may concern only one request.
fn rest(error: &ServiceError) -> Option<Duration> {
    let seconds = match error {
        ServiceError::Busy { seconds } => (*seconds).clamp(REST_SECONDS, LONGEST_REST_SECONDS),
        ServiceError::Timeout | ServiceError::Unreachable(_) => REST_SECONDS,
        ServiceError::Status(410) => LONGEST_REST_SECONDS,
        ServiceError::Refused { code, .. }
            if code.starts_with("apiKey") || code == "rateLimited" =>
        {
            REST_SECONDS
        }
        _ => return None,
    };
    Some(Duration::from_secs(seconds))
}

pub(super) fn busy(response: &Response) -> ServiceError {
    let seconds = http::header(response, "retry-after").and_then(|seconds| seconds.parse().ok());
    ServiceError::Busy { seconds: seconds.unwrap_or(USUAL_WAIT_SECONDS) }
}

/// The body of an answer whose status is a success.
pub(super) fn success(response: &Response) -> Result<&[u8], ServiceError> {
    match response.status().as_u16() {
        200..300 => Ok(response.body()),
        429 | 503 => Err(busy(response)),
        status => Err(ServiceError::Status(status)),
    }
}

pub(super) fn json<T: DeserializeOwned>(response: &Response) -> Result<T, ServiceError> {
    // The parser's own message would quote the answer, and so any key that it echoes.
    serde_json::from_slice(success(response)?)
        .map_err(|_| ServiceError::Malformed("not the expected JSON".into()))
}

pub(super) fn address(text: &str) -> Result<Url, Error> {
    let url = Url::parse(text).ok().filter(|_| http::is_url(text));
    url.ok_or_else(|| Error::Address(http::redact(text)))
}
