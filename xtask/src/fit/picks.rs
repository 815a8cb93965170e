//! The model of which expressions an editor picks for a story.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{BufWriter, Write},
};

use anyhow::Result;
use quipdesk_core::Assignment;
use quipdesk_lang::pack::Pack;
use quipdesk_wordplay::{
    Bank,
    fitting::{self, Models, key},
};
use rayon::prelude::*;
use serde::Deserialize;
use serde_json::json;

use super::Fitter;
use crate::labels::Labelled;

#[derive(Default, Deserialize)]
pub struct Fitted {
    fit: Vec<f32>,
    least_bar: f32,
    /// Each expression's text, taste and appeal.
    entries: Vec<(String, Vec<f32>, f32)>,
}

impl Fitted {
    pub fn fill(self, models: &mut Models) {
        (models.fit, models.least_bar) = (self.fit, self.least_bar);
        for (row, (text, taste, appeal)) in (0..).zip(self.entries) {
            models.tastes.push("", &taste);
            models.appeal.push((key(&text), row, appeal));
        }
        models.appeal.sort_by_key(|entry| entry.0);
    }
}

impl Fitter {
    pub(super) fn fit_picks(&self, stories: &[&Labelled]) -> Result<()> {
        let (bank, models, brief) =
            (Bank::built_in(self.lang), Pack::new(&self.models()?), self.brief());
        // Stories by entries by features, a signed byte each.
        let mut features = BufWriter::new(File::create(self.folder.join("picks-features.i8"))?);
        let mut examples = Vec::new();
        for chunk in stories.chunks(256) {
            let described = chunk.par_iter().filter_map(|story| {
                let picks: Vec<usize> =
                    story.picks.iter().filter_map(|pick| bank.find(pick)).collect();
                let assignment =
                    Assignment::new(&story.story, &brief).ok().filter(|_| !picks.is_empty())?;
                let (direction, fits) = fitting::fits(bank, &models, &assignment)?;
                let bytes: Vec<u8> =
                    fits.as_flattened().iter().map(|x| (x * 127.0).round() as i8 as u8).collect();
                Some((json!({"direction": direction, "picks": picks}), bytes))
            });
            for (example, bytes) in described.collect::<Vec<_>>() {
                features.write_all(&bytes)?;
                examples.push(example);
            }
        }
        features.flush()?;
        self.fit("picks", &json!({"stories": examples, "entries": fitting::descriptions(bank)}))?;

        let mut puns: BTreeMap<&str, BTreeMap<&str, Vec<u64>>> = BTreeMap::new();
        for [source, old, new] in stories.iter().filter_map(|story| story.pun.as_ref()) {
            puns.entry(new).or_default().entry(old).or_default().push(key(source));
        }
        Ok(fs::write(self.weights("puns"), serde_json::to_vec(&puns)?)?)
    }
}
