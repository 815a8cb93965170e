//! Downloads from the hub into the cache's layout: `blobs/<hash>`, linked from
//! `snapshots/<commit>/<file>`, with the commit in `refs/main`.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use ureq::http::{Method, Request, Response};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};

use super::blob::{Blob, length};
use super::{Download, ModelStore, is_plain};
use crate::checkpoint::{self, write_atomically};
use crate::model::Architecture;
use crate::{Error, Result};

const ATTEMPTS: usize = 3;
const MAX_REDIRECTS: u32 = 5;

/// One model on the hub.
pub struct Remote<'a> {
    store: &'a ModelStore,
    model: &'a str,
    agent: Agent,
}

#[derive(Deserialize)]
struct Revision {
    sha: String,
    siblings: Vec<Sibling>,
}

#[derive(Deserialize)]
struct Sibling {
    rfilename: String,
}

impl<'a> Remote<'a> {
    pub fn new(store: &'a ModelStore, model: &'a str) -> Self {
        #[allow(deprecated, reason = "ring lacks post-quantum key exchange but builds far faster")]
        let ring = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(ring);
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .user_agent(concat!("quipdesk/", env!("CARGO_PKG_VERSION")))
            .accept_encoding("identity")
            .timeout_connect(Some(Duration::from_secs(20)))
            .timeout_per_read(Some(Duration::from_secs(120)));
        Self { store, model, agent: config.build().into() }
    }

    /// Fetches the files that loading needs, and returns the folder that holds them.
    pub fn download(
        &self,
        repository: &Path,
        mut progress: impl FnMut(Download),
    ) -> Result<PathBuf> {
        let (commit, blobs) = self.plan()?;
        let (store, snapshot) =
            (repository.join("blobs"), repository.join("snapshots").join(&commit));
        fs::create_dir_all(&store).map_err(Error::io(&store))?;

        let total = blobs.iter().map(|blob| blob.size).sum();
        let mut done: Vec<u64> = blobs.iter().map(|blob| blob.bytes_in(&store)).collect();
        progress(Download { model: self.model, done: done.iter().sum(), total });
        for (index, blob) in blobs.iter().enumerate() {
            let _lock = self.lock(repository, &blob.hash)?;
            self.transfer(blob, &store, &mut |bytes| {
                done[index] = bytes;
                progress(Download { model: self.model, done: done.iter().sum(), total });
            })?;
            let link = snapshot.join(&blob.name);
            blob.link(&link).map_err(Error::io(&link))?;
        }
        // Last, so that a snapshot is never named before it is whole.
        let _lock = self.lock(repository, "main")?;
        write_atomically(&repository.join("refs/main"), |path| fs::write(path, &commit))?;
        Ok(snapshot)
    }

    /// The current commit and its files. A model that cannot be used is refused before its weights.
    fn plan(&self) -> Result<(String, Vec<Blob>)> {
        let (endpoint, model) = (&self.store.endpoint, self.model);
        let Revision { sha, siblings } =
            self.json(&format!("{endpoint}/api/models/{model}/revision/main"))?;
        let names = siblings.into_iter().map(|sibling| sibling.rfilename);
        let names: Vec<_> = names.filter(|name| checkpoint::is_needed(name)).collect();
        if let Some(cause) = checkpoint::lacks(|wanted| names.iter().any(|name| name == wanted)) {
            return Err(Error::Unsuitable { model: model.to_owned(), cause: cause.to_owned() });
        }
        let url = |name: &str| format!("{endpoint}/{model}/resolve/{sha}/{name}");
        Architecture::of(&self.json(&url(checkpoint::CONFIG))?)?;
        let blobs = names.into_iter().map(|name| self.describe(url(&name), name));
        let blobs: Vec<Blob> = blobs.collect::<Result<_>>()?;
        let parts = blobs.iter().flat_map(|blob| blob.name.split('/').chain([&*blob.hash]));
        if let Some(odd) = parts.chain([&*sha]).find(|part| !is_plain(part)) {
            return Err(self.failure(format!("the hub gave an unusable file name: {odd}")));
        }
        Ok((sha, blobs))
    }

    fn describe(&self, url: String, name: String) -> Result<Blob> {
        // A large file is described by the hub's own redirect, a small one by its final address.
        for (redirects, hash, size) in
            [(0, "x-linked-etag", "x-linked-size"), (MAX_REDIRECTS, "etag", "content-length")]
        {
            let response = self.send(Method::HEAD, &url, redirects, 0)?;
            let header = |name| response.headers().get(name)?.to_str().ok();
            if let (Some(hash), Some(Ok(size))) = (header(hash), header(size).map(str::parse)) {
                let hash = hash.trim_start_matches("W/").trim_matches('"').to_owned();
                return Ok(Blob { name, url, hash, size });
            }
        }
        Err(self.failure(format!("the hub gave no size or hash for {name}")))
    }

    /// Takes the lock that Python's client also takes, so that only one program writes a file.
    fn lock(&self, repository: &Path, name: &str) -> Result<File> {
        let folder =
            self.store.cache.join(".locks").join(repository.file_name().unwrap_or_default());
        let path = folder.join(format!("{name}.lock"));
        let file = fs::create_dir_all(&folder).and_then(|()| File::create(&path));
        file.and_then(|file| file.lock().map(|()| file)).map_err(Error::io(&path))
    }

    fn transfer(&self, blob: &Blob, store: &Path, progress: &mut dyn FnMut(u64)) -> Result<()> {
        let (whole, partial) = blob.paths(store);
        if length(&whole) == Some(blob.size) {
            progress(blob.size);
            return Ok(());
        }
        let mut outcome = self.append(blob, &partial, progress);
        for _ in 1..ATTEMPTS {
            if let Err(Error::Network { .. }) = outcome {
                outcome = self.append(blob, &partial, progress);
            }
        }
        outcome?;
        if !blob.matches(&partial).map_err(Error::io(&partial))? {
            fs::remove_file(&partial).map_err(Error::io(&partial))?;
            return Err(self.failure(format!("wrong checksum for {}", blob.name)));
        }
        fs::rename(&partial, &whole).map_err(Error::io(&whole))
    }

    /// Adds the bytes that `partial` still lacks.
    fn append(&self, blob: &Blob, partial: &Path, progress: &mut dyn FnMut(u64)) -> Result<()> {
        let failed = Error::io(partial);
        let mut file = File::options().create(true).append(true).open(partial).map_err(&failed)?;
        let mut have = length(partial).unwrap_or(0);
        if have < blob.size {
            let response = self.send(Method::GET, &blob.url, MAX_REDIRECTS, have)?;
            if response.status() != 206 {
                (file, have) = (File::create(partial).map_err(&failed)?, 0);
            }
            let (mut body, mut buffer) = (response.into_body().into_reader(), vec![0; 1 << 18]);
            while have < blob.size {
                let count = body.read(&mut buffer).map_err(|cause| self.failure(cause))?;
                if count == 0 {
                    return Err(self.failure(format!("the connection closed during {}", blob.name)));
                }
                file.write_all(&buffer[..count]).map_err(&failed)?;
                have += count as u64;
                progress(have);
            }
        }
        file.sync_all().map_err(failed)
    }

    fn json<T: serde::de::DeserializeOwned>(&self, url: &str) -> Result<T> {
        let body = self.send(Method::GET, url, MAX_REDIRECTS, 0)?.into_body().read_to_vec();
        serde_json::from_slice(&body.map_err(|cause| self.failure(cause))?)
            .map_err(|cause| self.failure(format!("unexpected answer from {url}: {cause}")))
    }

    fn send(&self, method: Method, url: &str, redirects: u32, from: u64) -> Result<Response<Body>> {
        let mut request = Request::builder().method(method).uri(url);
        if let Some(token) = &self.store.token {
            request = request.header("authorization", format!("Bearer {token}"));
        }
        if from > 0 {
            request = request.header("range", format!("bytes={from}-"));
        }
        let request = request.body(()).map_err(|cause| self.failure(cause))?;
        let request = self.agent.configure_request(request).max_redirects(redirects).build();
        self.agent.run(request).map_err(|cause| match cause {
            ureq::Error::StatusCode(status @ (401 | 403 | 404)) => {
                Error::NoSuchModel { model: self.model.to_owned(), status }
            }
            cause => self.failure(cause),
        })
    }

    fn failure(&self, cause: impl Display) -> Error {
        Error::Network { model: self.model.to_owned(), cause: cause.to_string() }
    }
}
