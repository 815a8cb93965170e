//! The note in a trained model's folder that says how to use it.

use std::{fs, io::Write, path::Path};

use quipdesk_ingest::Output;
use quipdesk_lang::first_words;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Error, Recipe, Result};

const FILE: &str = "quipdesk.json";
const VERSION: u32 = 1;

/// How a model was trained, as far as writing with it must match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Card {
    /// The recipe.
    pub recipe: Recipe,
    /// Where contexts were cut, if before the encoder's own limit.
    pub context_words: Option<std::num::NonZeroUsize>,
}

impl Card {
    /// The card in a folder, or `None` for a model that was trained elsewhere.
    pub fn read(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(FILE);
        if !path.exists() {
            return Ok(None);
        }
        let bytes = fs::read(&path).map_err(Error::file(&path))?;
        let card: Value = serde_json::from_slice(&bytes).map_err(Error::file(&path))?;
        if card["version"] != VERSION {
            let found = &card["version"];
            let cause =
                format!("this quipdesk reads version {VERSION}, and it has version {found}");
            return Err(Error::file(&path)(cause));
        }
        Self::deserialize(card).map(Some).map_err(Error::file(&path))
    }

    pub(super) fn write(self, folder: &Path) -> Result<()> {
        let mut card = serde_json::json!(self);
        card["version"] = VERSION.into();
        write_whole(&folder.join(FILE), format!("{card:#}\n").as_bytes())
    }

    /// As much of a context as the model was trained to read.
    pub(crate) fn cut(self, context: &str) -> &str {
        self.context_words.map_or(context, |words| first_words(context, words.get()))
    }
}

/// Writes a file that appears whole or not at all.
pub(super) fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut output = Output::file(path, &[])?;
    output.write_all(bytes).map_err(Error::file(path))?;
    Ok(output.finish()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Option<Card>> {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(FILE), text).unwrap();
        Card::read(folder.path())
    }

    #[test]
    fn version_one_is_read_and_a_newer_one_is_named() {
        let card = read(r#"{"recipe": "e-context", "context_words": 2, "version": 1}"#);
        let card = card.unwrap().unwrap();
        assert_eq!(
            (card.recipe, card.cut("Três tristes tigres")),
            (Recipe::EContext, "Três tristes")
        );
        let error = read(r#"{"recipe": "future", "version": 2}"#).unwrap_err().to_string();
        assert!(error.ends_with("it has version 2"), "{error}");
    }
}
