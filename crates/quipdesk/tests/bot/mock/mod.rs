//! One loopback server that plays every feed and service, and can be made to misbehave.
//!
//! A request that breaks a service's contract is refused and noted, and fails the test.

mod bluesky;
mod mastodon;
mod wire;

use std::{
    collections::HashMap,
    net::{TcpListener, TcpStream},
    process::Child,
    sync::{Arc, Mutex},
    thread,
};

use jiff::Timestamp;

pub use bluesky::{Bluesky, PASSWORD};
pub use mastodon::{Mastodon, TOKEN};
pub use wire::{Request, Response};

/// What happens to one request in place of the usual.
pub enum Mishap {
    /// It gets this answer and has no effect.
    Answer(Response),
    /// It has its effect, but the connection is closed with no answer.
    DropReply,
    /// It has its effect, but a gateway answers 504.
    GatewayTimeout,
    /// This happens while it is on its way.
    Meanwhile(Box<dyn FnOnce() + Send>),
}

#[derive(Default)]
pub struct Mock {
    pub now: Timestamp,
    /// The items of each feed, by path.
    pub feeds: HashMap<String, Vec<String>>,
    pub mastodon: Mastodon,
    pub bluesky: Bluesky,
    /// Each befalls the next request whose path ends so.
    pub mishaps: Vec<(&'static str, Mishap)>,
    /// The path and status of every request.
    pub log: Vec<(String, u16)>,
    pub breaches: Vec<String>,
    /// A process to kill, and how many steps it has left. A request has three.
    pub victim: Option<(Child, usize)>,
}

impl Mock {
    /// Starts serving, and gives the server's address.
    pub fn start() -> (Arc<Mutex<Self>>, String) {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = format!("http://{}", listener.local_addr().unwrap());
        let mock = Arc::new(Mutex::new(Self { now: Timestamp::now(), ..Self::default() }));
        let shared = Arc::clone(&mock);
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                if let Some(request) = Request::read(&stream) {
                    shared.lock().unwrap().serve(&request, &stream);
                }
            }
        });
        (mock, address)
    }

    /// The statuses of the requests whose path ends so.
    pub fn answers(&self, end: &str) -> Vec<u16> {
        self.log.iter().filter(|(path, _)| path.ends_with(end)).map(|&(_, status)| status).collect()
    }

    fn serve(&mut self, request: &Request, stream: &TcpStream) {
        if self.kills() {
            return;
        }
        let mishap = self.mishaps.iter().position(|(end, _)| request.path.ends_with(end));
        let response = match mishap.map(|index| self.mishaps.remove(index).1) {
            None => Some(self.answer(request)),
            Some(Mishap::Answer(response)) => Some(response),
            Some(Mishap::Meanwhile(interruption)) => {
                interruption();
                Some(self.answer(request))
            }
            Some(lost) => {
                self.answer(request);
                matches!(lost, Mishap::GatewayTimeout).then(|| Response::empty(504))
            }
        };
        if let Some(response) = response.filter(|_| !self.kills()) {
            self.log.push((request.path.clone(), response.status));
            response.write(stream);
            self.kills();
        }
    }

    /// Counts a step, and kills the victim if that was its last.
    fn kills(&mut self) -> bool {
        let Some((child, steps @ 1..)) = &mut self.victim else { return false };
        *steps -= 1;
        *steps == 0 && child.kill().is_ok()
    }

    fn answer(&mut self, request: &Request) -> Response {
        let answer = match request.path.split('/').nth(1) {
            Some("api") => self.mastodon.answer(request, self.now),
            Some("xrpc") => self.bluesky.answer(request, self.now),
            _ => self.feed(request),
        };
        answer.unwrap_or_else(|breach| {
            self.breaches.push(format!("{} {}: {breach}", request.method, request.path));
            Response::empty(400)
        })
    }

    fn feed(&self, request: &Request) -> Result<Response, &'static str> {
        const MODIFIED: &str = "Mon, 03 Mar 2025 08:00:00 GMT";
        require(request.header("authorization").is_empty(), "a secret went to a feed")?;
        let Some(items) = self.feeds.get(&request.path) else { return Ok(Response::empty(404)) };
        let body = format!("<rss version=\"2.0\"><channel>{}</channel></rss>", items.concat());
        let etag = format!("\"{}\"", body.bytes().map(usize::from).sum::<usize>());
        let known = request.header("if-none-match");
        let sends_both = known.is_empty() || request.header("if-modified-since") == MODIFIED;
        require(sends_both, "both validators must come back")?;
        if known == etag {
            return Ok(Response::empty(304));
        }
        Ok(Response { body, ..Response::empty(200) }
            .with("etag", etag)
            .with("last-modified", MODIFIED))
    }
}

/// The only Portuguese story in these tests gets satire.
fn language(text: &str) -> &'static str {
    if text.starts_with("[Sátira]") { "pt" } else { "en" }
}

fn require(holds: bool, breach: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(breach) }
}

/// Enough of Unicode's rules for these tests' texts: a joiner makes one emoji of two.
fn graphemes(text: &str) -> usize {
    text.chars().count() - 2 * text.matches('\u{200d}').count()
}
