//! Fits the models: each stage writes out what the product sees, and a script fits weights to it.

mod picks;
mod ranker;
mod readers;

use std::{fs, path::PathBuf};

use anyhow::{Result, ensure};
use clap::ValueEnum;
use quipdesk::Brief;
use quipdesk_lang::{Lang, pack::Pack};
use quipdesk_wordplay::fitting::Models;
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    corpus::Fold,
    labels::{self, Labelled},
    paths, python,
};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Stage {
    /// Which stories are grim or borderline
    Sensitivity,
    /// A story's subject words, situation and tone
    Gist,
    /// Which expressions an editor would pick
    Picks,
    /// Which lines are usable
    Ranker,
}

/// Each stage whose weights go into `models.bin`, and the last model that it fits.
const WORDPLAY: [(Stage, &str); 3] =
    [(Stage::Gist, "situations"), (Stage::Picks, "puns"), (Stage::Ranker, "ranker")];

/// With no stages named, runs them all. The ranker must see the other models as they behave on new
/// stories, so those are first fitted without the ranker's stories, and afterwards again with them.
pub fn run(lang: Lang, stages: &[Stage]) -> Result<()> {
    let mut stories = labels::stories(lang)?;
    stories.retain(|story| story.fold != Fold::Test);
    // A line that a rater found usable is as good as a pick.
    for rating in labels::ratings(lang)?.into_iter().filter(|rating| rating.answers[3] == 1) {
        if let Ok(story) = stories.binary_search_by(|story| story.key.cmp(&rating.key)) {
            stories[story].picks.push(rating.line);
        }
    }
    let fitter =
        Fitter { lang, folder: paths::scratch(lang)?, stories, invented: labels::invented(lang)? };
    if !stages.is_empty() {
        return fitter.run(stages, false);
    }
    fitter.run(Stage::value_variants(), false)?;
    fitter.run(&[Stage::Gist, Stage::Picks], true)
}

struct Fitter {
    lang: Lang,
    folder: PathBuf,
    stories: Vec<Labelled>,
    invented: Vec<Labelled>,
}

impl Fitter {
    fn run(&self, stages: &[Stage], with_rated: bool) -> Result<()> {
        let changes_wordplay = WORDPLAY.iter().any(|(stage, _)| stages.contains(stage));
        let is_covered =
            |(stage, model): &(Stage, &str)| stages.contains(stage) || self.weights(model).exists();
        ensure!(
            !changes_wordplay || WORDPLAY.iter().all(is_covered),
            "models.bin needs the other stages too, so run `cargo xtask fit` once first"
        );
        let teaches = |story: &&Labelled| {
            !story.tags.is_empty() && (with_rated || story.fold == Fold::Reading)
        };
        let taught: Vec<&Labelled> =
            self.stories.iter().chain(&self.invented).filter(teaches).collect();
        for stage in stages {
            match stage {
                Stage::Sensitivity => self.fit_sensitivity()?,
                Stage::Gist => self.fit_gist(&taught)?,
                Stage::Picks => self.fit_picks(&taught)?,
                Stage::Ranker => self.fit_ranker()?,
            }
        }
        if !changes_wordplay {
            return Ok(());
        }
        paths::write_pack(
            &paths::wordplay_pack(self.lang).join("models.bin"),
            Pack::new(&self.models()?).as_bytes(),
        )
    }

    /// The wordplay models as far as they have been fitted.
    fn models(&self) -> Result<Models> {
        let mut models = Models {
            salience: self.fitted("salience")?,
            situations: self.fitted("situations")?,
            ranker: self.fitted("ranker")?,
            puns: self.fitted("puns")?,
            ..Models::default()
        };
        self.fitted::<picks::Fitted>("picks")?.fill(&mut models);
        Ok(models)
    }

    fn weights(&self, model: &str) -> PathBuf {
        self.folder.join(format!("{model}.json"))
    }

    fn fitted<T: DeserializeOwned + Default>(&self, model: &str) -> Result<T> {
        let path = self.weights(model);
        if path.exists() {
            Ok(serde_json::from_str(&paths::read(path)?)?)
        } else {
            Ok(T::default())
        }
    }

    /// Has `fit.py` turn a model's examples into `MODEL.json`.
    fn fit(&self, model: &str, examples: &impl Serialize) -> Result<()> {
        fs::write(
            self.folder.join(format!("{model}-examples.json")),
            serde_json::to_vec(examples)?,
        )?;
        python::run("fit.py", &[&model, &self.folder])
    }

    fn brief(&self) -> Brief {
        Brief { locale: Some(self.lang.into()), ..Brief::default() }
    }
}
