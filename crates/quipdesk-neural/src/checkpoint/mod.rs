//! A model's files in the Hugging Face layout: configuration, tokenizer, weights and adapter.

mod adapter;
mod files;
mod tensors;
mod tokenizer;

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::model::Architecture;
use crate::{Compute, Error, Result};
pub use adapter::Adapter;
pub use files::*;

pub use tensors::{Stored, Tensors, key};
pub use tokenizer::Tokenizer;

/// A model on disk, checked but not yet loaded.
pub struct Checkpoint {
    name: String,
    folder: PathBuf,
    config: Value,
    tensors: Tensors,
    pub(crate) architecture: Architecture,
    pub(crate) adapter: Option<Adapter>,
    pub(crate) compute: Compute,
}

impl Checkpoint {
    /// Opens the model in `folder`. [`ModelStore::open`](crate::ModelStore::open) also takes names
    /// and adapters.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        let folder = std::path::absolute(&folder).map_err(Error::io(folder.as_ref()))?;
        Self::named(folder.display().to_string(), folder)
    }

    pub(crate) fn named(name: String, folder: PathBuf) -> Result<Self> {
        if let Some(cause) = lacks(|file| folder.join(file).exists()) {
            return Err(Error::Unsuitable { model: name, cause: cause.to_owned() });
        }
        let config = read_json(&folder.join(CONFIG))?;
        let architecture = Architecture::of(&config)?;
        let tensors = Tensors::open(&weight_files(&folder)?)?;
        Ok(Self {
            name,
            folder,
            config,
            tensors,
            architecture,
            adapter: None,
            compute: Compute::Auto,
        })
    }

    /// Applies a LoRA adapter. It is merged into the weights as they load, and is free after that.
    pub fn with_adapter(self, adapter: Adapter) -> Result<Self> {
        let transposed = self.architecture.transposes_weights();
        match adapter.misfit(|name| self.tensors.shape(name), transposed) {
            Some(module) => {
                Err(self.unsuitable(format!("the adapter does not fit it at {module}")))
            }
            None => Ok(Self { adapter: Some(adapter), ..self }),
        }
    }

    /// Chooses the device and precision.
    pub fn with_compute(self, compute: Compute) -> Self {
        Self { compute, ..self }
    }

    /// The model's name on the hub, or else its folder.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it is a T5 or BART model, which reads a source with an encoder and answers it.
    pub fn has_encoder(&self) -> bool {
        matches!(self.architecture, Architecture::T5 | Architecture::Bart)
    }

    /// The folder that holds its files. For a model from the hub, the path ends with its commit.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub(crate) fn config<T: DeserializeOwned>(&self) -> Result<T> {
        T::deserialize(&self.config).map_err(|cause| self.unsuitable(format!("{CONFIG}: {cause}")))
    }

    /// The settings in one of the optional files, or the defaults if it is absent.
    pub(crate) fn settings<T: DeserializeOwned + Default>(&self, file: &str) -> Result<T> {
        let path = self.folder.join(file);
        if path.exists() { read_json(&path) } else { Ok(T::default()) }
    }

    pub(crate) fn shape(&self, name: &str) -> Option<&[usize]> {
        let replaced = self.adapter.as_ref().and_then(|adapter| adapter.tensor(name));
        replaced.map(|tensor| &tensor.shape[..]).or_else(|| self.tensors.shape(name))
    }

    /// A tensor, which must have the given shape. Any low-rank update is left to the caller.
    pub(crate) fn tensor(&self, name: &str, shape: &[usize]) -> Result<Stored> {
        let found = self.shape(name).ok_or_else(|| self.unsuitable(format!("it has no {name}")))?;
        if found != shape || shape.contains(&0) {
            return Err(self.unsuitable(format!("{name} should be {shape:?}, not {found:?}")));
        }
        match self.adapter.as_ref().and_then(|adapter| adapter.tensor(name)) {
            Some(replacement) => Ok(replacement.clone()),
            None => self.tensors.get(name),
        }
    }

    /// Every floating-point tensor, under the name it has on disk.
    pub(crate) fn all_tensors(&self) -> impl Iterator<Item = Result<(String, Stored)>> {
        self.tensors.names().map(|name| Ok((name.to_owned(), self.tensors.get(name)?)))
    }

    pub(crate) fn unsuitable(&self, cause: impl Into<String>) -> Error {
        Error::Unsuitable { model: self.name.clone(), cause: cause.into() }
    }
}
