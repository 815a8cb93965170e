//! LoRA adapters, in the files that PEFT reads and writes.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use safetensors::SafeTensors;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{Stored, key, write_json};
use crate::cpu::strided::{View, add_product};
use crate::{Error, Result};

const CONFIG: &str = "adapter_config.json";
const WEIGHTS: &str = "adapter_model.safetensors";
const PREFIX: &str = "base_model.model.";
const DOWN: &str = ".lora_A.weight";
const UP: &str = ".lora_B.weight";

/// Low-rank updates to a model's linear layers, and any small layers that replace the model's own.
#[derive(Clone)]
pub struct Adapter {
    config: Value,
    base: String,
    pub(crate) rank: usize,
    pub(crate) scale: f32,
    /// By [`key`], each with its name on disk.
    tensors: BTreeMap<String, (String, Stored)>,
}

#[derive(Deserialize)]
struct Config {
    peft_type: String,
    base_model_name_or_path: Option<String>,
    r: usize,
    lora_alpha: f32,
    #[serde(default)]
    use_rslora: bool,
    #[serde(default)]
    use_dora: bool,
    #[serde(default)]
    alpha_pattern: Map<String, Value>,
}

impl Adapter {
    /// Reads an adapter's folder.
    pub fn open(folder: &Path) -> Result<Self> {
        let read = |file| fs::read(folder.join(file)).map_err(Error::io(&folder.join(file)));
        Self::parse(folder, &read(CONFIG)?, &read(WEIGHTS)?)
    }

    /// Reads the contents of `adapter_config.json` and `adapter_model.safetensors`.
    pub fn from_bytes(config: &[u8], weights: &[u8]) -> Result<Self> {
        Self::parse(Path::new(""), config, weights)
    }

    fn parse(folder: &Path, config: &[u8], weights: &[u8]) -> Result<Self> {
        let config =
            serde_json::from_slice(config).map_err(Error::damaged(&folder.join(CONFIG)))?;
        let file =
            SafeTensors::deserialize(weights).map_err(Error::damaged(&folder.join(WEIGHTS)))?;
        let tensors = file.iter().filter_map(|(name, view)| {
            Some((name.strip_prefix(PREFIX).unwrap_or(name).to_owned(), Stored::copy_of(&view)?))
        });
        Self::new(config, tensors)
    }

    pub(crate) fn new(
        config: Value,
        tensors: impl Iterator<Item = (String, Stored)>,
    ) -> Result<Self> {
        let parsed = Config::deserialize(&config).map_err(Error::damaged(Path::new(CONFIG)))?;
        let is_plain =
            parsed.peft_type == "LORA" && !parsed.use_dora && parsed.alpha_pattern.is_empty();
        Error::require(is_plain && parsed.r > 0, "only plain lora adapters are supported")?;
        let divisor = if parsed.use_rslora { (parsed.r as f32).sqrt() } else { parsed.r as f32 };
        Ok(Self {
            config,
            base: parsed.base_model_name_or_path.unwrap_or_default(),
            rank: parsed.r,
            scale: parsed.lora_alpha / divisor,
            tensors: tensors.map(|(name, tensor)| (key(&name), (name, tensor))).collect(),
        })
    }

    /// The name or folder of the model that the adapter was trained on.
    pub fn base(&self) -> &str {
        &self.base
    }

    /// The same adapter in bf16, which halves its size on disk.
    pub fn to_bf16(&self) -> Self {
        let mut rounded = self.clone();
        rounded.tensors.values_mut().for_each(|(_, tensor)| *tensor = tensor.to_bf16());
        rounded
    }

    /// Writes the adapter's two files into `folder`.
    pub fn save(&self, folder: &Path) -> Result<()> {
        let named =
            self.tensors.values().map(|(name, tensor)| (format!("{PREFIX}{name}"), tensor.clone()));
        Stored::save(&named.collect(), ("format", "pt"), &folder.join(WEIGHTS))?;
        write_json(&folder.join(CONFIG), &self.config)
    }

    pub(crate) fn is_in(folder: &Path) -> bool {
        folder.join(CONFIG).exists()
    }

    /// The names of the two matrices that update `module`.
    pub(crate) fn names(module: &str) -> [String; 2] {
        [DOWN, UP].map(|suffix| format!("{module}{suffix}"))
    }

    /// The module that a matrix of this name updates, if it is the first of its pair.
    pub(crate) fn module(name: &str) -> Option<&str> {
        name.strip_suffix(DOWN)
    }

    pub(crate) fn tensor(&self, name: &str) -> Option<&Stored> {
        self.tensors.get(&key(name)).map(|(_, tensor)| tensor)
    }

    /// The first update that has no layer of its shape in the model.
    pub(crate) fn misfit<'a>(
        &self,
        shape_of: impl Fn(&str) -> Option<&'a [usize]>,
        transposed: bool,
    ) -> Option<&str> {
        let fits = |name: &str| {
            let module = Self::module(name).or_else(|| name.strip_suffix(UP))?;
            let &[rows, width] = shape_of(&format!("{module}.weight"))? else { return None };
            let (outputs, inputs) = if transposed { (width, rows) } else { (rows, width) };
            let [down, up] = Self::names(module).map(|name| self.tensor(&name));
            (down?.shape == [self.rank, inputs] && up?.shape == [outputs, self.rank]).then_some(())
        };
        let mut updates = self.tensors.keys().filter(|name| name.contains(".lora_"));
        updates.find(|name| fits(name).is_none()).map(String::as_str)
    }

    /// `weight`, which has a row for each output of `module`, plus the module's update if any.
    pub(crate) fn merge(&self, module: &str, weight: Stored) -> Stored {
        /// Rows merged at a time, to stay within the first-level cache.
        const ROWS: usize = 8;
        let [Some(down), Some(up)] = Self::names(module).map(|name| self.tensor(&name)) else {
            return weight;
        };
        let (mut values, down, inputs) = (weight.to_vec(), down.to_vec(), weight.shape[1]);
        let up: Vec<f32> = up.to_vec().iter().map(|value| value * self.scale).collect();
        for (values, up) in values.chunks_mut(ROWS * inputs).zip(up.chunks(ROWS * self.rank)) {
            add_product(values, View::new(up, self.rank), View::new(&down, inputs));
        }
        Stored::new(&weight.shape, values)
    }
}
