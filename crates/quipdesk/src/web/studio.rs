//! The slow work, satire and context, on threads that wordplay never waits for.

use std::sync::Arc;

use quipdesk_core::Assignment;

use super::{
    Error,
    lane::Lane,
    loader::{Loader, OnDemand, Progress},
    problem::Problem,
};
use crate::{
    Brief, Desk, Report, Story,
    context::{ContextOptions, ContextReport},
    desk::cleared,
    satire::{self, SatireOptions, Satirist},
};

/// A story takes seconds, so a longer queue would outlast its clients' patience.
const PLACES: usize = 8;

/// The models, and a lane for each kind of work that runs them.
pub struct Studio {
    loader: Arc<dyn Loader>,
    satirist: OnDemand<Satirist>,
    researcher: OnDemand<Desk>,
    satirising: Lane,
    researching: Lane,
}

impl Studio {
    pub fn new(loader: Arc<dyn Loader>) -> Result<Self, Error> {
        Ok(Self {
            loader,
            satirist: OnDemand::new(),
            researcher: OnDemand::new(),
            satirising: Lane::single_file(PLACES)?,
            researching: Lane::single_file(PLACES)?,
        })
    }

    /// The answer for a story that no model would write for, and that should wait for none.
    pub fn early_answer(&self, story: &Story, brief: &Brief) -> Result<Option<Report>, Problem> {
        let assignment = Assignment::new(story, brief).map_err(crate::Error::from)?;
        let lang = assignment.locale.lang;
        if !self.loader.writes(lang) {
            return Err(crate::Error::from(satire::Error::NeedsEndpoint(lang)).into());
        }
        Ok(Some(cleared(&assignment)).filter(|report| report.withheld.is_some()))
    }

    /// Loading is a step of its own, so that nothing is written for a client that left during it.
    pub async fn satire(
        self: &Arc<Self>,
        story: Story,
        options: SatireOptions,
    ) -> Result<Report, Problem> {
        let (studio, turn) = (Arc::clone(self), self.satirising.turn().await?);
        let load = move || {
            let Self { loader, satirist, .. } = &*studio;
            let desk = loader.researches_satire().then(|| studio.researcher()).transpose()?;
            Ok((desk.unwrap_or_default(), satirist.get(|progress| loader.satirist(progress))?))
        };
        let (desk, satirist) = turn.run(load).await?;
        turn.run(move || Ok(desk.satire(&satirist, &story, &options)?)).await
    }

    pub async fn context(
        self: &Arc<Self>,
        story: Story,
        options: ContextOptions,
    ) -> Result<ContextReport, Problem> {
        let (studio, turn) = (Arc::clone(self), self.researching.turn().await?);
        let desk = turn.run(move || studio.researcher()).await?;
        turn.run(move || Ok(desk.context(&story, &options)?)).await
    }

    /// The download under way, if there is one.
    pub fn download(&self) -> Option<Progress> {
        self.satirist.progress().or_else(|| self.researcher.progress())
    }

    fn researcher(&self) -> Result<Arc<Desk>, Problem> {
        self.researcher.get(|progress| self.loader.researcher(progress))
    }
}
