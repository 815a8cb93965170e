//! The model store against a hub on loopback that serves the tiny models.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::{fs, thread};

use anyhow::Result;
use quipdesk_neural::{Generator, ModelStore};
use serde_json::json;
use tempfile::{TempDir, tempdir};

use crate::{assert_fails, fixture};

const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";
const FILES: [&str; 3] = ["config.json", "model.safetensors", "tokenizer.json"];

#[derive(Clone, Copy, Default, PartialEq)]
enum Fault {
    #[default]
    None,
    /// Closes the connection after 1,000 bytes of the weights.
    HangsUp,
    Corrupts,
    IgnoresRanges,
    /// Closes every connection unanswered.
    Down,
}

#[derive(Default)]
struct Hub {
    fault: Fault,
    requests: usize,
    weight_bytes_sent: usize,
}

impl Hub {
    fn start() -> Result<(Arc<Mutex<Self>>, ModelStore, TempDir)> {
        let (listener, cache) = (TcpListener::bind("127.0.0.1:0")?, tempdir()?);
        let store = ModelStore::new(cache.path(), &format!("http://{}", listener.local_addr()?));
        let hub = Arc::new(Mutex::new(Self::default()));
        let served = Arc::clone(&hub);
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                // A client that has heard enough may hang up first.
                let _ = served.lock().unwrap().answer(&stream);
            }
        });
        Ok((hub, store, cache))
    }

    /// Like the real hub, redirects to large files and describes them in the redirect.
    fn answer(&mut self, mut stream: &TcpStream) -> Result<()> {
        let lines = BufReader::new(stream).lines().map_while(Result::ok);
        let request: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
        let (method, path) = request[0].trim_end_matches(" HTTP/1.1").split_once(" /").unwrap();
        let from = request
            .iter()
            .find_map(|line| line.strip_prefix("range: bytes=")?.strip_suffix('-')?.parse().ok());
        self.requests += 1;

        let read = |file: &str| fs::read(fixture("tiny/llama").join(file));
        let (status, headers, mut body) = match path.split('/').collect::<Vec<_>>()[..] {
            _ if self.fault == Fault::Down => return Ok(()),
            ["api", "models", "tiny", _, "revision", "main"] => {
                let files =
                    FILES.iter().chain(&["README.md"]).map(|name| json!({"rfilename": name}));
                let listing = json!({"sha": COMMIT, "siblings": files.collect::<Vec<_>>()});
                (200, String::new(), listing.to_string().into_bytes())
            }
            ["tiny", "mamba", .., "config.json"] => {
                (200, String::new(), br#"{"model_type":"mamba"}"#.to_vec())
            }
            ["tiny", _, "resolve", COMMIT, file @ "model.safetensors"] => {
                let digest = ring::digest::digest(&ring::digest::SHA256, &read(file)?);
                let hash: String =
                    digest.as_ref().iter().map(|byte| format!("{byte:02x}")).collect();
                let about = format!(
                    "x-linked-etag: \"{hash}\"\r\nx-linked-size: {}\r\n",
                    read(file)?.len()
                );
                (302, format!("location: /weights\r\n{about}"), Vec::new())
            }
            ["tiny", _, "resolve", COMMIT, file] => {
                (307, format!("location: /small/{file}\r\n"), Vec::new())
            }
            ["small", file] => (200, format!("etag: W/\"hash-of-{file}\"\r\n"), read(file)?),
            ["weights"] => match from.filter(|_| self.fault != Fault::IgnoresRanges) {
                Some(from) => (206, String::new(), read("model.safetensors")?.split_off(from)),
                None => (200, String::new(), read("model.safetensors")?),
            },
            _ => (404, String::new(), Vec::new()),
        };
        let length = body.len();
        write!(
            stream,
            "HTTP/1.1 {status} -\r\nconnection: close\r\ncontent-length: {length}\r\n{headers}\r\n"
        )?;
        if path == "weights" {
            body.truncate(if self.fault == Fault::HangsUp { 1000 } else { length });
            body[500] ^= u8::from(self.fault == Fault::Corrupts);
            self.weight_bytes_sent += body.len();
        }
        Ok(stream.write_all(if method == "GET" { &body } else { &[] })?)
    }
}

fn size(file: &str) -> u64 {
    fs::metadata(fixture("tiny/llama").join(file)).expect("the fixture exists").len()
}

#[test]
fn a_model_is_fetched_once_then_listed_and_removed() -> Result<()> {
    let (hub, store, cache) = Hub::start()?;
    let (total, mut reports) = (FILES.map(size).iter().sum(), Vec::new());
    let folder =
        store.fetch("tiny/llama", |download| reports.push((download.done, download.total)))?;
    assert_eq!(folder, cache.path().join("models--tiny--llama/snapshots").join(COMMIT));
    assert_eq!((reports[0], reports[reports.len() - 1]), ((0, total), (total, total)));
    assert!(reports.is_sorted());

    let requests = hub.lock().unwrap().requests;
    Generator::load(&store.open("tiny/llama", |_| panic!("nothing is downloaded"))?)?;
    assert_eq!(hub.lock().unwrap().requests, requests);

    let listed = store.list()?;
    assert_eq!(
        (&*listed[0].name, listed[0].bytes, &listed[0].folder),
        ("tiny/llama", total, &Some(folder))
    );
    assert_eq!(store.remove("tiny/llama")?, total);
    assert_eq!(store.list()?, []);
    assert_fails(store.remove("tiny/llama"), "has not been downloaded");
    Ok(())
}

#[test]
fn an_interrupted_download_goes_on_where_it_stopped() -> Result<()> {
    for (then, wasted) in [(Fault::None, 0), (Fault::IgnoresRanges, 3000)] {
        let (hub, store, _cache) = Hub::start()?;
        hub.lock().unwrap().fault = Fault::HangsUp;
        assert_fails(store.fetch("tiny/llama", |_| {}), "cannot download tiny/llama");
        assert_eq!(store.locate("tiny/llama"), None);

        hub.lock().unwrap().fault = then;
        let mut first = None;
        Generator::load(
            &store.open("tiny/llama", |download| _ = first.get_or_insert(download.done))?,
        )?;
        assert_eq!(first, Some(size("config.json") + 3000));
        assert_eq!(
            hub.lock().unwrap().weight_bytes_sent as u64,
            size("model.safetensors") + wasted
        );
    }
    Ok(())
}

#[test]
fn downloads_that_race_all_succeed_and_share_one_transfer() -> Result<()> {
    let (hub, store, _cache) = Hub::start()?;
    thread::scope(|threads| {
        for _ in 0..8 {
            threads.spawn(|| store.fetch("tiny/llama", |_| {}).unwrap());
        }
    });
    assert_eq!(hub.lock().unwrap().weight_bytes_sent as u64, size("model.safetensors"));
    Ok(())
}

#[test]
fn a_corrupt_download_is_thrown_away() -> Result<()> {
    let (hub, store, _cache) = Hub::start()?;
    hub.lock().unwrap().fault = Fault::Corrupts;
    assert_fails(store.fetch("tiny/llama", |_| {}), "wrong checksum for model.safetensors");
    hub.lock().unwrap().fault = Fault::None;
    Generator::load(&store.open("tiny/llama", |_| {})?)?;
    Ok(())
}

#[test]
fn a_damaged_model_says_how_to_get_it_back() -> Result<()> {
    let (_hub, store, _cache) = Hub::start()?;
    let load = || Generator::load(&store.open("tiny/llama", |_| {})?);
    for file in FILES {
        fs::write(store.fetch("tiny/llama", |_| {})?.join(file), "rubbish")?;
        assert_fails(load(), "run `quipdesk models remove tiny/llama`");
        store.remove("tiny/llama")?;
        load()?;
    }
    Ok(())
}

#[test]
fn each_failure_names_its_cause() -> Result<()> {
    let (hub, store, _cache) = Hub::start()?;
    assert_fails(store.fetch("no/such", |_| {}), "(HTTP 404): no/such");
    assert_fails(store.fetch("tiny/mamba", |_| {}), "unsupported architecture");
    for name in ["", "./missing", "a/b/c", "../up", "a--b", "with space"] {
        assert_fails(store.open(name, |_| {}), "neither a folder nor a model name");
        assert_fails(store.remove(name), "neither a folder nor a model name");
    }
    hub.lock().unwrap().fault = Fault::Down;
    assert_fails(store.fetch("tiny/llama", |_| {}), "check the network");
    assert_eq!(hub.lock().unwrap().weight_bytes_sent, 0);
    Ok(())
}
