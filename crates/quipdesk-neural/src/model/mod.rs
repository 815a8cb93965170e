//! The architectures. All five are one [`Stack`] of blocks, or two; each file says how a family's
//! configuration and tensor names describe them, and the same code then runs and trains them all.

mod bart;
mod bert;
mod blueprint;
mod context;
mod gpt2;
mod language;
mod llama;
mod loader;
mod parameter;
mod session;
mod stack;
mod t5;
mod table;

use serde::Deserialize;
use serde_json::Value;

use crate::{Error, Result};
pub use bert::{Bert, Scorer};
pub use context::Batch;
pub use language::{LanguageModel, Prompt};
pub use loader::Loader;
pub use parameter::Parameter;
pub use session::{Logits, Node, Session};
use stack::Stack;
use table::Table;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Architecture {
    Bert,
    T5,
    Bart,
    Gpt2,
    Llama,
}

impl Architecture {
    pub fn of(config: &Value) -> Result<Self> {
        let kind = &config["model_type"];
        let name = || kind.as_str().unwrap_or("config.json names no model_type").to_owned();
        Self::deserialize(kind).map_err(|_| Error::Architecture(name()))
    }

    /// Whether the blocks' weights are stored with a row for each input, not for each output.
    pub fn transposes_weights(self) -> bool {
        self == Self::Gpt2
    }
}
