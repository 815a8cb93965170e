//! Trained weights as a folder that this crate, `transformers` and PEFT all read.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::{Method, Trainer};
use crate::checkpoint::{self, Adapter, Stored, key, write_atomically, write_json};
use crate::model::Architecture;
use crate::ops::values;
use crate::{Error, Result};

impl Trainer<'_> {
    /// Writes the model as it is now: an adapter for LoRA, or else the whole of it.
    pub fn save(&self, folder: &Path) -> Result<()> {
        self.check_destination(folder)?;
        let mut trained = Vec::new();
        for parameter in &self.parameters {
            trained.extend(parameter.split(&values(&parameter.var)?));
        }
        match self.settings.method {
            Method::Lora { rank, alpha } => self.adapter(trained, rank, alpha)?.save(folder),
            Method::Full { .. } => self.save_whole(trained, folder),
        }
    }

    /// Refuses to write over the base model, or to mix an adapter and a whole model in one folder.
    pub(super) fn check_destination(&self, folder: &Path) -> Result<()> {
        let is_base =
            fs::canonicalize(folder).ok() == fs::canonicalize(self.checkpoint.folder()).ok();
        let is_mixed = match self.settings.method {
            Method::Lora { .. } => folder.join(checkpoint::CONFIG).exists(),
            Method::Full { .. } => Adapter::is_in(folder),
        };
        let complaint = format!("the folder already holds another model: {}", folder.display());
        Error::require(!is_base && !is_mixed, &complaint)
    }

    fn adapter(&self, trained: Vec<(String, Stored)>, rank: usize, alpha: f32) -> Result<Adapter> {
        let architecture = self.checkpoint.architecture;
        let modules: Vec<_> =
            trained.iter().filter_map(|(name, _)| Adapter::module(name)).collect();
        let config = json!({
            "peft_type": "LORA",
            "task_type": match architecture {
                Architecture::Bert => "SEQ_CLS",
                Architecture::T5 | Architecture::Bart => "SEQ_2_SEQ_LM",
                Architecture::Gpt2 | Architecture::Llama => "CAUSAL_LM",
            },
            "base_model_name_or_path": self.checkpoint.name(),
            "r": rank,
            "lora_alpha": alpha,
            "target_modules": modules,
            "fan_in_fan_out": architecture.transposes_weights(),
            "modules_to_save": (architecture == Architecture::Bert).then_some(["classifier"]),
        });
        Adapter::new(config, trained.into_iter())
    }

    fn save_whole(&self, trained: Vec<(String, Stored)>, folder: &Path) -> Result<()> {
        let mut tensors = BTreeMap::new();
        for tensor in self.checkpoint.all_tensors().chain(trained.into_iter().map(Ok)) {
            let (name, tensor) = tensor?;
            tensors.insert(key(&name), (name, tensor));
        }
        if tensors.contains_key("encoder.embed_tokens.weight")
            && tensors.contains_key("decoder.embed_tokens.weight")
        {
            tensors.remove("shared.weight");
        }
        Stored::save(
            &tensors.into_values().collect(),
            ("format", "pt"),
            &folder.join(checkpoint::WEIGHTS),
        )?;

        for file in checkpoint::COMPANIONS {
            let original = self.checkpoint.folder().join(file);
            if original.exists() {
                // `fs::copy` would also copy a read-only model's permissions.
                let contents = fs::read(&original).map_err(Error::io(&original))?;
                write_atomically(&folder.join(file), |draft| fs::write(draft, contents))?;
            }
        }
        let mut config: Value = self.checkpoint.config()?;
        if self.checkpoint.architecture == Architecture::Bert {
            config["architectures"] = json!(["BertForSequenceClassification"]);
            (config["id2label"], config["label2id"]) = (json!({"0": "score"}), json!({"score": 0}));
        }
        // Last, since a folder counts as a model once it has this.
        write_json(&folder.join(checkpoint::CONFIG), &config)
    }
}
