//! The satire writer of `quipdesk bot`.

use quipdesk::{
    Desk,
    bot::Config,
    neural,
    satire::{
        Error, Satirist,
        chat::ChatError::{Busy, Timeout, Unreachable},
    },
};

use super::{Failure, retrieval::RetrievalOptions, satire::SatiristOptions, wrong_call};

#[derive(clap::Args)]
pub struct WriterOptions {
    #[command(flatten)]
    satirist: SatiristOptions,
    #[command(flatten)]
    retrieval: RetrievalOptions,
}

impl WriterOptions {
    /// Whether an option names a model, a file or a source.
    pub fn is_asked(&self) -> bool {
        self.satirist.is_asked() || self.retrieval.is_asked()
    }

    /// Loads what the configuration's feeds need.
    pub fn load(&self, config: &Config) -> Result<(Desk, Satirist), Failure> {
        let langs: Vec<_> = config.feed_briefs().map(|brief| Some(brief.locale?.lang)).collect();
        if let Some(&lang) = langs.iter().flatten().find(|&&lang| !self.satirist.writes(lang)) {
            return Err(wrong_call(Error::NeedsEndpoint(lang)));
        }
        let only = langs.into_iter().reduce(|a, b| a.filter(|_| a == b)).flatten();
        let satirist = self.satirist.load(only).map_err(worth_a_restart)?;
        let desk = self.retrieval.equip_if_asked(Desk::default(), only).map_err(worth_a_restart)?;
        Ok((desk, satirist))
    }
}

/// A service manager gives up after a wrong call, but a server that is down may come back.
fn worth_a_restart(failure: Failure) -> Failure {
    let is_passing = |error: &anyhow::Error| {
        let neural = match error.downcast_ref() {
            Some(Error::Neural(error)) => Some(error),
            _ => error.downcast_ref(),
        };
        matches!(neural, Some(neural::Error::Network { .. }))
            || matches!(error.downcast_ref(), Some(Busy(_) | Timeout(_) | Unreachable { .. }))
    };
    match failure {
        Failure::WrongCall(error) if is_passing(&error) => Failure::Broken(error),
        other => other,
    }
}
