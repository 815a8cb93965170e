//! The models and sources that `quipdesk serve` loads, once a request needs them.

use quipdesk::{
    Desk, Lang,
    ingest::Source,
    neural::Download,
    satire::{Archive, Satirist},
    web::{LoadError, Loader},
};

use super::{Failure, retrieval::RetrievalOptions, satire::SatiristOptions, tell, wrong_call};

#[derive(clap::Args)]
pub struct ModelOptions {
    #[command(flatten)]
    satirist: SatiristOptions,
    #[command(flatten)]
    retrieval: RetrievalOptions,
}

impl ModelOptions {
    /// Refuses a source or an archive that cannot be opened now, while the operator is looking.
    pub fn checked(self) -> Result<Self, Failure> {
        if self.retrieval.is_asked() {
            Desk::default().with_sources(&self.retrieval.sources()).map_err(wrong_call)?;
        }
        // Standard input could not be read again.
        if let Some(file @ Source::File(_)) = self.satirist.archive() {
            Archive::read(&file).map_err(wrong_call)?;
        }
        Ok(self)
    }
}

impl Loader for ModelOptions {
    fn satirist(&self, progress: &mut dyn FnMut(Download)) -> Result<Satirist, LoadError> {
        self.satirist.load_with(None, progress).map_err(logged)
    }

    fn writes(&self, lang: Lang) -> bool {
        self.satirist.writes(lang)
    }

    fn researcher(&self, progress: &mut dyn FnMut(Download)) -> Result<Desk, LoadError> {
        self.retrieval.equip_with(Desk::default(), None, progress).map_err(logged)
    }

    fn researches_satire(&self) -> bool {
        self.retrieval.is_asked()
    }
}

/// The visitor is told, but only the operator can mend it.
fn logged(failure: Failure) -> LoadError {
    let (Failure::WrongCall(error) | Failure::Broken(error)) = failure else {
        unreachable!("loading reads no story");
    };
    tell("error", &error);
    error.into()
}
