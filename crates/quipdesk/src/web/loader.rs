//! Models are loaded when the first request needs them, so a desk opens at once and without a network.

use std::sync::{Arc, Mutex};

use axum::http::StatusCode;
use serde::Serialize;

use super::{
    newsroom::lock,
    problem::{Code, Problem},
};
use crate::{
    Desk, Lang,
    neural::{Download, ModelStore},
    satire::{Models, Satirist},
};

/// A [`Loader`]'s own failure, which the request is answered with.
pub type LoadError = Box<dyn std::error::Error + Send + Sync>;

/// The operator's choice of models and sources. [`Shipped`] is the usual one.
///
/// What loads is kept. What fails is tried again at the next request.
pub trait Loader: Send + Sync {
    /// Loads what satire is written with.
    fn satirist(&self, progress: &mut dyn FnMut(Download)) -> Result<Satirist, LoadError>;

    /// Whether that satirist writes in a language. A story in any other loads nothing.
    fn writes(&self, lang: Lang) -> bool {
        lang == Lang::En
    }

    /// Loads the desk that retrieves context. By default it has nowhere to look.
    fn researcher(&self, _progress: &mut dyn FnMut(Download)) -> Result<Desk, LoadError> {
        Ok(Desk::default())
    }

    /// Whether satire draws on that desk too.
    fn researches_satire(&self) -> bool {
        true
    }
}

/// The shipped writer and its judge, from the user's model cache.
#[derive(Clone, Copy, Debug)]
pub struct Shipped;

impl Loader for Shipped {
    fn satirist(&self, progress: &mut dyn FnMut(Download)) -> Result<Satirist, LoadError> {
        Ok(Satirist::load(Models::default(), &ModelStore::from_env()?, progress)?)
    }
}

/// How far a download has come, in bytes.
#[derive(Clone, Serialize)]
pub struct Progress {
    model: String,
    done: u64,
    total: u64,
}

/// A value that is loaded once, and whose download can be watched meanwhile.
pub struct OnDemand<T> {
    value: Mutex<Option<Arc<T>>>,
    progress: Mutex<Option<Progress>>,
}

impl<T> OnDemand<T> {
    pub fn new() -> Self {
        Self { value: Mutex::default(), progress: Mutex::default() }
    }

    /// Blocks until the value has been loaded, by this call or by another.
    pub fn get(
        &self,
        load: impl FnOnce(&mut dyn FnMut(Download)) -> Result<T, LoadError>,
    ) -> Result<Arc<T>, Problem> {
        let mut value = lock(&self.value);
        if let Some(value) = &*value {
            return Ok(Arc::clone(value));
        }
        let loaded = load(&mut |Download { model, done, total }| {
            *lock(&self.progress) = Some(Progress { model: model.into(), done, total });
        });
        *lock(&self.progress) = None;
        let loaded = loaded.map_err(|error| {
            Problem::new(StatusCode::SERVICE_UNAVAILABLE, error).coded(Code::NotLoaded)
        })?;
        Ok(Arc::clone(value.insert(Arc::new(loaded))))
    }

    pub fn progress(&self) -> Option<Progress> {
        lock(&self.progress).clone()
    }
}
