//! Abstractive summaries.

use serde_json::Value;

use crate::model::Architecture;
use crate::{Beam, Checkpoint, Error, Generator, Limits, Result};

/// Condenses an English text with T5 or BART. Only as much is read as the model's encoder takes.
pub struct Summarizer {
    generator: Generator,
    /// What the model expects before the text.
    instruction: String,
    beam: Beam,
}

impl Summarizer {
    /// The smallest summariser. `facebook/bart-large-cnn` writes better, at seven times the size.
    pub const DEFAULT_MODEL: &str = "google-t5/t5-small";

    /// Loads a T5 or BART model, set to write two or three sentences.
    pub fn load(checkpoint: &Checkpoint) -> Result<Self> {
        let usual = match checkpoint.architecture {
            Architecture::T5 => "summarize: ",
            Architecture::Bart => "",
            _ => return Err(checkpoint.unsuitable("summaries need a t5 or bart model")),
        };
        let config: Value = checkpoint.config()?;
        let own = config["task_specific_params"]["summarization"]["prefix"].as_str();
        let limits = Limits { min_tokens: 10, max_tokens: 120, ..Beam::default().limits };
        Ok(Self {
            generator: Generator::load(checkpoint)?,
            instruction: own.unwrap_or(usual).to_owned(),
            beam: Beam { limits, ..Beam::default() },
        })
    }

    /// Sets the fewest and the most tokens of a summary.
    pub fn with_length(mut self, min_tokens: usize, max_tokens: usize) -> Self {
        self.beam.limits = Limits { min_tokens, max_tokens, ..self.beam.limits };
        self
    }

    /// The summary of `text`.
    pub fn summarize(&self, text: &str) -> Result<String> {
        let words: Vec<&str> = text.split_whitespace().collect();
        Error::require(!words.is_empty(), "there is no text to summarize")?;
        let prompt =
            self.generator.prompt(&format!("{}{}", self.instruction, words.join(" ")), "")?;
        let summary = self.generator.beam(&prompt, &self.beam)?.swap_remove(0).text;
        // The news summaries that T5 learnt from have a space before each full stop.
        Ok(summary.trim().replace(" .", ".").replace(" ,", ","))
    }
}
