//! The model of which candidate lines are usable.

use std::collections::HashMap;

use anyhow::Result;
use quipdesk_core::Assignment;
use quipdesk_lang::pack::Pack;
use quipdesk_wordplay::{
    Bank, Expression,
    fitting::{self, ArchivedModels, Models, key},
};
use rayon::prelude::*;
use serde_json::{Value, json};

use super::Fitter;
use crate::labels;

/// A wider search than the product's finds lines that were rated under earlier models.
const BREADTH: usize = 3;

/// The answers for each story's lines, by story key and line key.
type Rated = HashMap<String, HashMap<u64, [u8; 4]>>;

impl Fitter {
    pub(super) fn fit_ranker(&self) -> Result<()> {
        let mut rated = Rated::new();
        for rating in labels::ratings(self.lang)? {
            rated.entry(rating.key).or_default().insert(key(&rating.line), rating.answers);
        }
        let bank = Bank::built_in(self.lang);
        let described = self.examples(bank, &Pack::new(&self.models()?), &rated);

        // A user's list has no descriptions or tastes, so the ranker also sees the bank without them.
        let texts = (0..bank.len()).map(|entry| Expression::new(bank.text(entry)));
        let bare_bank = Bank::new(self.lang, &texts.collect::<Result<Vec<_>, _>>()?);
        let bare = self.examples(
            &bare_bank,
            &Pack::new(&Models { appeal: Vec::new(), ..self.models()? }),
            &rated,
        );
        self.fit("ranker", &json!({"described": described, "bare": bare}))
    }

    fn examples(&self, bank: &Bank, models: &ArchivedModels, rated: &Rated) -> Vec<Value> {
        let brief = self.brief();
        let examples = self.stories.par_iter().enumerate().filter_map(|(group, story)| {
            let mut rated = rated.get(&story.key)?.clone();
            let assignment = Assignment::new(&story.story, &brief).ok()?;
            let candidates = fitting::candidates(bank, models, &assignment, BREADTH).ok()?;
            Some(candidates.into_iter().filter_map(move |(line, inputs)| {
                Some(json!({"group": group, "inputs": inputs, "answers": rated.remove(&key(&line.text))?}))
            }))
        });
        examples.flatten_iter().collect()
    }
}
