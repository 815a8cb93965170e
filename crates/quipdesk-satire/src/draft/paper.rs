//! The paper's models, decoded as the paper decodes them.

use quipdesk_lang::first_words;
use quipdesk_neural::{Beam, Checkpoint, Generator, Limits};

use super::{Draft, Drafter, fluency};
use crate::{Pitch, Result, prompt, train::Card};

const PROMPT_WORDS: usize = 2;

/// Beam search over a story's context with T5 or BART, or greedy search from its first two words
/// with GPT-2.
pub struct Paper {
    generator: Generator,
    card: Option<Card>,
}

impl Paper {
    /// Loads a model that one of the paper's recipes made or, with no `card`, one that is only
    /// pretrained.
    pub fn load(checkpoint: &Checkpoint, card: Option<Card>) -> Result<Self> {
        Ok(Self { generator: Generator::load(checkpoint)?, card })
    }
}

impl Drafter for Paper {
    fn method(&self) -> &'static str {
        self.card.map_or("pretrained", |card| card.recipe.into())
    }

    fn readable<'a>(&self, document: &'a str) -> &'a str {
        self.card.map_or(document, |card| card.cut(document))
    }

    fn draft(&self, pitch: &Pitch) -> Result<Vec<Draft>> {
        let generator = &self.generator;
        let lines = if generator.has_encoder() {
            let source = prompt::source(self.readable(&pitch.document));
            generator.beam(&generator.prompt(&source, pitch.start)?, &Beam::default())?
        } else {
            let premise = prompt::plain_case(pitch.premise);
            let own = first_words(&premise, PROMPT_WORDS);
            let start = if pitch.start.is_empty() { own } else { pitch.start };
            let limits = Limits { stop: generator.tokenize("\n")?, ..Limits::default() };
            vec![generator.greedy(&generator.prompt("", start)?, &limits)?]
        };
        let draft = |line| Draft { fluency: fluency(&line), text: line.text, angle: None };
        Ok(lines.into_iter().map(draft).collect())
    }
}
