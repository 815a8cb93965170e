//! Models by name, kept in the cache that the Hugging Face clients share.

mod blob;
mod remote;

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::checkpoint::{self, Adapter, Checkpoint};
use crate::{Error, Result};
use remote::Remote;

/// How far a download has come. The first report comes before any weights are transferred.
#[derive(Clone, Copy, Debug)]
pub struct Download<'a> {
    /// The model's name.
    pub model: &'a str,
    /// Bytes on disk so far, counting those of an earlier, interrupted download.
    pub done: u64,
    /// Bytes in all.
    pub total: u64,
}

/// A model in the cache.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CachedModel {
    /// Its name on the hub.
    pub name: String,
    /// Its size on disk.
    pub bytes: u64,
    /// The folder to load it from, or `None` if it lacks a file that this crate needs.
    pub folder: Option<PathBuf>,
}

/// Finds, fetches and removes models. A model that is in the cache never touches the network.
#[derive(Clone)]
pub struct ModelStore {
    cache: PathBuf,
    endpoint: String,
    token: Option<String>,
    offline: bool,
}

impl ModelStore {
    /// A store that keeps models in `cache` and fetches them from the hub at `endpoint`.
    pub fn new(cache: impl Into<PathBuf>, endpoint: &str) -> Self {
        let endpoint = endpoint.trim_end_matches('/').to_owned();
        Self { cache: cache.into(), endpoint, token: None, offline: false }
    }

    /// The user's store. Follows `HF_HUB_CACHE`, `HF_HOME`, `HF_ENDPOINT`, `HF_TOKEN` and
    /// `HF_HUB_OFFLINE` as Python's client does.
    pub fn from_env() -> Result<Self> {
        let set = |name| env::var(name).ok().filter(|value| !value.is_empty());
        let under = |name, rest| set(name).map(|folder| Path::new(&folder).join(rest));
        let cache = set("HF_HUB_CACHE")
            .map(PathBuf::from)
            .or_else(|| under("HF_HOME", "hub"))
            .or_else(|| under("XDG_CACHE_HOME", "huggingface/hub"))
            .or_else(|| Some(env::home_dir()?.join(".cache/huggingface/hub")))
            .ok_or_else(|| Error::Invalid("there is no home folder, so set HF_HOME".into()))?;
        let endpoint = set("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".into());
        let offline = set("HF_HUB_OFFLINE")
            .is_some_and(|value| ["1", "on", "yes", "true"].contains(&&*value.to_lowercase()));
        Ok(Self { token: set("HF_TOKEN"), offline, ..Self::new(cache, &endpoint) })
    }

    /// The folder that holds the cached models.
    pub fn cache(&self) -> &Path {
        &self.cache
    }

    /// Opens a model's folder, a LoRA adapter's folder, or a model on the hub, fetching whatever
    /// is missing.
    pub fn open(&self, model: &str, progress: impl FnMut(Download)) -> Result<Checkpoint> {
        if !Adapter::is_in(Path::new(model)) {
            return self.open_base(model, progress);
        }
        let adapter = Adapter::open(Path::new(model))?;
        self.open_base(adapter.base(), progress)?.with_adapter(adapter)
    }

    /// Whether a folder holds a model or an adapter, whole or not.
    pub fn is_model(folder: &Path) -> bool {
        Adapter::is_in(folder) || folder.join(checkpoint::CONFIG).exists()
    }

    fn open_base(&self, model: &str, progress: impl FnMut(Download)) -> Result<Checkpoint> {
        if Path::new(model).is_dir() {
            return Checkpoint::open(model);
        }
        Checkpoint::named(model.to_owned(), self.fetch(model, progress)?)
    }

    /// The folder of a model on the hub, downloaded first unless it is cached. An interrupted
    /// download goes on from where it stopped.
    pub fn fetch(&self, name: &str, progress: impl FnMut(Download)) -> Result<PathBuf> {
        let repository = self.repository(name)?;
        match complete_snapshot(&repository) {
            Some(folder) => Ok(folder),
            None if self.offline => Err(Error::Offline(name.to_owned())),
            None => Remote::new(self, name).download(&repository, progress),
        }
    }

    /// The folder of a model, if it is cached in full.
    pub fn locate(&self, name: &str) -> Option<PathBuf> {
        complete_snapshot(&self.repository(name).ok()?)
    }

    /// Every model in the cache by name, including those that other programs put there.
    pub fn list(&self) -> Result<Vec<CachedModel>> {
        if !self.cache.exists() {
            return Ok(Vec::new());
        }
        let entries = fs::read_dir(&self.cache).map_err(Error::io(&self.cache))?;
        let mut models: Vec<_> =
            entries.flatten().filter_map(|entry| describe(&entry.path())).collect();
        models.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(models)
    }

    /// Deletes a model from the cache, for every program that shares it. Returns the bytes freed.
    pub fn remove(&self, name: &str) -> Result<u64> {
        let repository = self.repository(name)?;
        let model = describe(&repository).ok_or_else(|| Error::NotCached(name.to_owned()))?;
        fs::remove_dir_all(&repository).map_err(Error::io(&repository))?;
        Ok(model.bytes)
    }

    fn repository(&self, name: &str) -> Result<PathBuf> {
        if name.split('/').count() > 2 || name.contains("--") || !name.split('/').all(is_plain) {
            return Err(Error::BadName(name.to_owned()));
        }
        Ok(self.cache.join(format!("models--{}", name.replace('/', "--"))))
    }
}

/// Whether `part` is safe as one component of a path or an address.
fn is_plain(part: &str) -> bool {
    part.starts_with(|first: char| first.is_ascii_alphanumeric() || first == '_')
        && part.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
}

fn complete_snapshot(repository: &Path) -> Option<PathBuf> {
    let commit = fs::read_to_string(repository.join("refs/main")).ok()?;
    let folder = repository.join("snapshots").join(commit.trim());
    checkpoint::is_complete(&folder).then_some(folder)
}

/// The name of the model that a folder of the cache holds.
pub fn model_in(repository: &Path) -> Option<String> {
    Some(repository.file_name()?.to_str()?.strip_prefix("models--")?.replace("--", "/"))
}

fn describe(repository: &Path) -> Option<CachedModel> {
    let name = model_in(repository)?;
    let blobs = fs::read_dir(repository.join("blobs")).into_iter().flatten().flatten();
    let bytes =
        blobs.filter_map(|blob| fs::metadata(blob.path()).ok()).map(|blob| blob.len()).sum();
    repository.is_dir().then(|| CachedModel { name, bytes, folder: complete_snapshot(repository) })
}
