//! A server in this process, whose satire comes from a script that a test can hold up.

use std::{
    sync::{
        Arc, Mutex,
        atomic::{AtomicUsize, Ordering},
        mpsc::{self, Receiver, Sender},
    },
    thread,
};

use quipdesk::{
    Desk,
    context::Sources,
    ingest::Source,
    neural::Download,
    satire::{self, Draft, Drafter, Pitch, Satirist},
    web::{LoadError, Loader, Server, Settings},
};
use tempfile::TempDir;

use crate::served::Client;

pub const LINES: [&str; 2] = ["Legroom Now Sold By The Inch", "Baggage Offered The Window Seat"];
pub const ARCHIVED: &str = "Baggage Is Offered A Window Seat";
pub const FEED: &str = "<rss version='2.0'><channel><title>News</title><item>
    <title>Airlines raise baggage fees as legroom shrinks</title><link>https://news.test/1</link>
    <description>Airlines have raised baggage fees twice while legroom shrinks.</description>
    </item></channel></rss>";

/// It says what it is about to do, and then waits for the gate.
#[derive(Clone)]
struct Script {
    steps: Sender<String>,
    gate: Arc<Mutex<()>>,
    failures_left: Arc<AtomicUsize>,
}

impl Script {
    fn step(&self, step: String) {
        self.steps.send(step).unwrap();
        drop(self.gate.lock());
    }
}

impl Loader for Script {
    fn satirist(&self, progress: &mut dyn FnMut(Download)) -> Result<Satirist, LoadError> {
        progress(Download { model: "script", done: 3, total: 10 });
        self.step("load".into());
        if self.failures_left.load(Ordering::SeqCst) > 0 {
            self.failures_left.fetch_sub(1, Ordering::SeqCst);
            return Err("the connection closed".into());
        }
        Ok(Satirist::new(self.clone(), None).with_archive([ARCHIVED.into()].into_iter().collect()))
    }

    fn researcher(&self, _: &mut dyn FnMut(Download)) -> Result<Desk, LoadError> {
        let feeds = vec![Source::memory("wire.xml", FEED)];
        Ok(Desk::default().with_sources(&Sources { feeds, ..Sources::default() })?)
    }
}

impl Drafter for Script {
    fn method(&self) -> &'static str {
        "script"
    }

    fn draft(&self, pitch: &Pitch) -> satire::Result<Vec<Draft>> {
        self.step(format!("seed {}", pitch.brief.seed));
        let draft =
            |line| Draft { text: format!("{} {line}", pitch.start), angle: None, fluency: None };
        Ok(LINES.map(draft).into())
    }
}

pub struct Scripted {
    pub client: Client,
    pub steps: Receiver<String>,
    /// The script stops while this is locked.
    pub gate: Arc<Mutex<()>>,
    _home: TempDir,
}

impl Scripted {
    /// So many loads fail before one succeeds.
    pub fn start(failures: usize) -> Self {
        let (home, gate) = (TempDir::new().unwrap(), Arc::default());
        let (sender, steps) = mpsc::channel();
        let script = Script {
            steps: sender,
            gate: Arc::clone(&gate),
            failures_left: Arc::new(failures.into()),
        };
        let settings = Settings { loader: Arc::new(script), ..Settings::local(0, home.path()) };
        let server = Server::bind(settings).unwrap();
        let client = Client::new(format!("http://{}", server.address()));
        thread::spawn(|| server.run());
        Self { client, steps, gate, _home: home }
    }

    /// The steps begun since the last look.
    pub fn steps(&self) -> Vec<String> {
        self.steps.try_iter().collect()
    }
}
