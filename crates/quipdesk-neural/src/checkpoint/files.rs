//! Which files make a model, and how they are read and written.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::{Error, Result};

pub const CONFIG: &str = "config.json";
pub const WEIGHTS: &str = "model.safetensors";
const SHARD_INDEX: &str = "model.safetensors.index.json";
pub const TOKENIZER: &str = "tokenizer.json";
pub const VOCABULARY: &str = "vocab.txt";
pub const TOKENIZER_CONFIG: &str = "tokenizer_config.json";
pub const SENTENCE_CONFIG: &str = "sentence_bert_config.json";
pub const POOLING_CONFIG: &str = "1_Pooling/config.json";

/// The files that go with a model's configuration and weights, and that training leaves unchanged.
pub const COMPANIONS: [&str; 5] =
    [TOKENIZER, VOCABULARY, TOKENIZER_CONFIG, SENTENCE_CONFIG, POOLING_CONFIG];

/// Whether loading reads a file of this name.
pub fn is_needed(name: &str) -> bool {
    let is_shard = name.starts_with("model-") && name.ends_with(".safetensors");
    is_shard || [CONFIG, WEIGHTS, SHARD_INDEX].contains(&name) || COMPANIONS.contains(&name)
}

/// What is missing from a model that has only the files for which `has` is true.
pub fn lacks(has: impl Fn(&str) -> bool) -> Option<&'static str> {
    let needs: [(&[&str], _); 3] = [
        (&[CONFIG], "it has no config.json"),
        (&[WEIGHTS, SHARD_INDEX], "it has no weights in safetensors format"),
        (&[TOKENIZER, VOCABULARY], "it has no tokenizer.json or vocab.txt"),
    ];
    needs.into_iter().find(|(files, _)| !files.iter().any(|file| has(file))).map(|(_, lack)| lack)
}

pub fn is_complete(folder: &Path) -> bool {
    lacks(|file| folder.join(file).exists()).is_none()
        && weight_files(folder).is_ok_and(|files| files.iter().all(|file| file.exists()))
}

pub fn weight_files(folder: &Path) -> Result<Vec<PathBuf>> {
    #[derive(Deserialize)]
    struct Index {
        weight_map: BTreeMap<String, String>,
    }
    if folder.join(WEIGHTS).exists() {
        return Ok(vec![folder.join(WEIGHTS)]);
    }
    let index: Index = read_json(&folder.join(SHARD_INDEX))?;
    let shards: BTreeSet<_> = index.weight_map.into_values().collect();
    Ok(shards.iter().map(|shard| folder.join(shard)).collect())
}

pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    serde_json::from_slice(&fs::read(path).map_err(Error::io(path))?).map_err(Error::damaged(path))
}

pub fn write_json(path: &Path, value: &serde_json::Value) -> Result<()> {
    write_atomically(path, |path| fs::write(path, format!("{value:#}\n")))
}

/// Has `write` make the file under another name, then moves it into place. After a crash, `path`
/// holds all of its old contents or all of its new ones.
pub fn write_atomically(path: &Path, write: impl FnOnce(&Path) -> io::Result<()>) -> Result<()> {
    let attempt = || {
        // A folder of a fixed name, so that the next write clears whatever a crash left in it.
        let scratch = path.with_added_extension("partial");
        if scratch.exists() {
            fs::remove_dir_all(&scratch)?;
        }
        fs::create_dir_all(&scratch)?;
        let draft = scratch.join("draft");
        write(&draft)?;
        fs::File::options().write(true).open(&draft)?.sync_all()?;
        fs::rename(&draft, path)?;
        fs::remove_dir(&scratch)
    };
    attempt().map_err(Error::io(path))
}
