//! The model of which candidate lines are usable.

use std::collections::HashMap;

use anyhow::Result;
use quipdesk_core::Assignment;
use quipdesk_wordplay::{
    Bank,
    fitting::{self, key},
};
use rayon::prelude::*;
use serde_json::{Value, json};

use super::Fitter;
use crate::labels;

/// A wider search than the product's finds lines that were rated under earlier models.
const BREADTH: usize = 3;

impl Fitter {
    pub(super) fn fit_ranker(&self) -> Result<()> {
        let (bank, models, brief) = (Bank::built_in(self.lang), self.models()?, self.brief());
        let mut rated: HashMap<String, HashMap<u64, [u8; 4]>> = HashMap::new();
        for rating in labels::ratings(self.lang)? {
            rated.entry(rating.key).or_default().insert(key(&rating.line), rating.answers);
        }
        let examples = self.stories.par_iter().enumerate().filter_map(|(group, story)| {
            let mut rated = rated.get(&story.key)?.clone();
            let candidates = fitting::candidates(bank, &models, &Assignment::new(&story.story, &brief).ok()?, BREADTH).ok()?;
            Some(candidates.into_iter().filter_map(move |(line, inputs)| {
                Some(json!({"group": group, "inputs": inputs, "answers": rated.remove(&key(&line.text))?}))
            }))
        });
        self.fit("ranker", &examples.flatten_iter().collect::<Vec<Value>>())
    }
}
