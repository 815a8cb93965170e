//! Finds and loads the models that a satirist needs.

use std::path::Path;

use quipdesk_lang::pack::Pack;
use quipdesk_neural::{Download, ModelStore, Summarizer};

use super::Satirist;
use crate::{
    Drafter, Error, House, Judge, Paper, Recipe, Result,
    train::{self, Card},
};

/// Which models a [`Satirist`] loads. The default is the shipped writer and its judge.
#[derive(Clone, Copy, Debug, Default)]
pub struct Models<'a> {
    /// A folder that [`train`](crate::train::train) made, or any model's name or folder.
    pub writer: Option<&'a str>,
    /// Order lines by their words alone, so that only the writer is loaded.
    pub plain_judge: bool,
    /// Condense each article before writing. It is always done for [`Recipe::AContext`].
    pub summarize: bool,
    /// How many lines the house writer drafts to choose from. Fewer is faster.
    pub drafts: Option<usize>,
}

impl Satirist {
    /// Loads local models, downloading any that `store` lacks.
    pub fn load(
        models: Models,
        store: &ModelStore,
        progress: impl FnMut(Download),
    ) -> Result<Self> {
        let mut loader = Loader { models, store, progress };
        let Some(writer) = models.writer else {
            let house = loader.shipped()?.with_drafts(models.drafts);
            let judge =
                if models.plain_judge { Judge::default() } else { Judge::reading_with(&house) };
            return loader.finish(Self::new(house, Some(judge)));
        };
        let (folder, card) = (Path::new(writer), Card::read(Path::new(writer))?);
        if card.is_some() && !ModelStore::is_model(folder) {
            return Err(Error::Unfinished(folder.into()));
        }
        let checkpoint = store.open(writer, &mut loader.progress)?;
        let recipe = card.map(|card| card.recipe);
        let mut satirist = if recipe == Some(Recipe::House) {
            Self::new(House::load(&checkpoint)?.with_drafts(models.drafts), Some(loader.judge()?))
        } else {
            Self::new(Paper::load(&checkpoint, card)?, None)
        };
        if card.is_some() {
            let path = folder.join(train::SEEN);
            satirist.seen.push(Pack::open(&path).map_err(Error::file(&path))?);
        }
        loader.models.summarize |= recipe == Some(Recipe::AContext);
        loader.finish(satirist)
    }

    /// A drafter of the caller's, such as a chat server, with the judge and summariser that `models`
    /// asks for.
    pub fn around(
        drafter: impl Drafter + 'static,
        models: Models,
        store: &ModelStore,
        progress: impl FnMut(Download),
    ) -> Result<Self> {
        let mut loader = Loader { models, store, progress };
        let judge = loader.judge()?;
        loader.finish(Self::new(drafter, Some(judge)))
    }
}

struct Loader<'a, P> {
    models: Models<'a>,
    store: &'a ModelStore,
    progress: P,
}

impl<P: FnMut(Download)> Loader<'_, P> {
    fn shipped(&mut self) -> Result<House> {
        House::load(&House::shipped(self.store, &mut self.progress)?)
    }

    /// The judge of another writer's lines.
    fn judge(&mut self) -> Result<Judge> {
        Ok(if self.models.plain_judge {
            Judge::default()
        } else {
            Judge::reading_with(&self.shipped()?)
        })
    }

    fn finish(self, satirist: Satirist) -> Result<Satirist> {
        if !self.models.summarize {
            return Ok(satirist);
        }
        satirist.with_summarizer(&self.store.open(Summarizer::DEFAULT_MODEL, self.progress)?)
    }
}
