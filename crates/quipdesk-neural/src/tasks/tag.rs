//! Named entities.

use std::collections::BTreeMap;
use std::ops::Range;

use rayon::prelude::*;
use serde::Deserialize;
use tokenizers::Encoding;

use super::in_groups;
use crate::checkpoint::Tokenizer;
use crate::cpu::lanes::log_sum_exp;
use crate::cpu::matmul::Format;
use crate::model::{Batch, Bert, Loader};
use crate::ops::Linear;
use crate::{Checkpoint, Result};

/// A name in a text.
#[derive(Clone, Debug, PartialEq)]
pub struct Entity {
    /// Where it is, in bytes. It covers whole words.
    pub bytes: Range<usize>,
    /// The model's label without its `B-` or `I-`, such as `PER`, `ORG`, `LOC` or `MISC`.
    pub kind: String,
    /// The mean probability of its words' labels.
    pub confidence: f32,
}

#[derive(Deserialize)]
struct Config {
    id2label: BTreeMap<usize, String>,
}

/// A word, with the label of its first token.
struct Word<'a> {
    bytes: Range<usize>,
    label: &'a str,
    probability: f32,
}

/// Finds names with a BERT token classifier that uses `B-`, `I-` and `O` labels.
pub struct EntityTagger {
    tokenizer: Tokenizer,
    model: Bert,
    classifier: Linear,
    labels: Vec<String>,
}

impl EntityTagger {
    /// A tagger for English news, trained on the single sentences of CoNLL-2003.
    pub const DEFAULT_MODEL: &str = "dslim/bert-base-NER";

    /// Loads a BERT model with a token classifier.
    pub fn load(checkpoint: &Checkpoint) -> Result<Self> {
        let loader = Loader::new(checkpoint, Format::bf16())?;
        let (tokenizer, model) = Tokenizer::beside(checkpoint, || Bert::load(&loader))?;
        let labels: Vec<_> = checkpoint.config::<Config>()?.id2label.into_values().collect();
        let classifier = loader.dense("classifier", model.width(), labels.len())?;
        Ok(Self { tokenizer, model, classifier, labels })
    }

    /// The entities of each text, in order. A text too long for the model is read in parts.
    pub fn tag(&self, texts: &[&str]) -> Result<Vec<Vec<Entity>>> {
        let encodings =
            texts.par_iter().map(|&text| self.tokenizer.parts(text, self.model.limit()));
        let encodings: Vec<Vec<Encoding>> = encodings.collect::<Result<_>>()?;
        let all: Vec<&Encoding> = encodings.iter().flatten().collect();
        let classify = |group: &[&Encoding]| {
            let states = self.model.encode(&Batch::of(group.iter().map(|part| part.get_ids()))?)?;
            Ok(self.classifier.forward(&states)?.to_vec2::<f32>()?)
        };
        let mut logits = in_groups(&all, |part| part.len(), classify)?.into_iter();
        Ok(encodings.iter().map(|text| entities(&self.words(text, &mut logits))).collect())
    }

    /// Takes a row of `logits` for each token of `text`.
    fn words(&self, text: &[Encoding], logits: impl Iterator<Item = Vec<f32>>) -> Vec<Word<'_>> {
        let tokens =
            text.iter().flat_map(|part| part.get_word_ids().iter().zip(part.get_offsets()));
        let (mut words, mut current) = (Vec::<Word>::new(), None);
        for ((&id, &(start, end)), logits) in tokens.zip(logits).filter(|((id, _), _)| id.is_some())
        {
            if let Some(word) = words.last_mut().filter(|_| id == current) {
                word.bytes.end = end;
            } else if let Some((logit, label)) =
                logits.iter().zip(&self.labels).max_by(|a, b| a.0.total_cmp(b.0))
            {
                words.push(Word {
                    bytes: start..end,
                    label,
                    probability: (logit - log_sum_exp(&logits)).exp(),
                });
            }
            current = id;
        }
        words
    }
}

/// Joins each word to the one before it if it is labelled as inside a name of the same kind.
fn entities(words: &[Word]) -> Vec<Entity> {
    fn kind<'a>(word: &Word<'a>) -> Option<&'a str> {
        word.label.strip_prefix("B-").or_else(|| word.label.strip_prefix("I-"))
    }
    let names =
        words.chunk_by(|before, word| word.label.starts_with("I-") && kind(word) == kind(before));
    let entity = |name: &[Word]| {
        Some(Entity {
            bytes: name.first()?.bytes.start..name.last()?.bytes.end,
            kind: kind(name.first()?)?.to_owned(),
            confidence: name.iter().map(|word| word.probability).sum::<f32>() / name.len() as f32,
        })
    };
    names.filter_map(entity).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_runs_until_its_kind_changes_or_another_begins() {
        let labels = ["B-PER", "I-PER", "B-PER", "I-LOC", "O", "I-LOC"];
        let word = |(at, label)| Word { bytes: at..at + 1, label, probability: 1.0 };
        let words: Vec<Word> = labels.into_iter().enumerate().map(word).collect();
        let found = entities(&words);
        let found: Vec<_> =
            found.iter().map(|entity| (entity.bytes.clone(), &*entity.kind)).collect();
        assert_eq!(found, [(0..2, "PER"), (2..3, "PER"), (3..4, "LOC"), (5..6, "LOC")]);
    }
}
