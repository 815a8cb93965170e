//! From a story to its context.

use std::fmt;

use quipdesk_core::Story;
use quipdesk_lang::Lang;
use quipdesk_neural::EntityTagger;
use serde::Serialize;

use crate::{Entity, Error, Query, Ranked, Ranker, Recipe, Source, Synthetic};

/// Asks its sources about a story and ranks what they offer. The default has no sources or models.
#[derive(Default)]
pub struct Retriever {
    sources: Vec<Box<dyn Source>>,
    taggers: [Option<EntityTagger>; Lang::ALL.len()],
    ranker: Ranker,
}

/// The real-world context of a story.
#[derive(Clone, Debug, PartialEq)]
pub struct Context {
    /// The story's language.
    pub lang: Lang,
    /// Its names or key phrases.
    pub entities: Vec<Entity>,
    /// The best first.
    pub documents: Vec<Ranked>,
    /// The sources that could not answer in full.
    pub failures: Vec<SourceFailure>,
}

/// A source that failed for one story.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct SourceFailure {
    /// Its name.
    pub source: String,
    /// What went wrong.
    pub error: String,
}

impl Retriever {
    /// Adds a source.
    #[must_use]
    pub fn with_source(self, source: impl Source + 'static) -> Self {
        self.with_sources(vec![Box::new(source)])
    }

    /// Adds several sources.
    #[must_use]
    pub fn with_sources(mut self, sources: Vec<Box<dyn Source>>) -> Self {
        self.sources.extend(sources);
        self
    }

    /// Finds one language's names with a model, in place of its language pack.
    #[must_use]
    pub fn with_tagger(mut self, lang: Lang, tagger: EntityTagger) -> Self {
        self.taggers[lang as usize] = Some(tagger);
        self
    }

    /// Ranks with another ranker, such as one that has a sentence encoder.
    #[must_use]
    pub fn with_ranker(self, ranker: Ranker) -> Self {
        Self { ranker, ..self }
    }

    /// Whether there is anywhere to look.
    pub fn has_sources(&self) -> bool {
        !self.sources.is_empty()
    }

    /// Finds and ranks documents, `count` or more of each kind if there are that many. The language
    /// is detected unless given. It fails if every source does.
    pub fn retrieve(
        &self,
        story: &Story,
        lang: Option<Lang>,
        count: usize,
    ) -> Result<Context, Error> {
        let lang = match lang {
            Some(lang) => lang,
            None => quipdesk_lang::detect(&format!("{} {}", story.headline, story.lede()))?,
        };
        let query = Query::new(story, lang, self.taggers[lang as usize].as_ref())?;
        let (mut offers, mut failures) = (Vec::new(), Vec::new());
        for source in &self.sources {
            let mut hits = Vec::new();
            if let Err(error) = source.search(&query, &mut hits) {
                failures
                    .push(SourceFailure { source: source.name().into(), error: error.to_string() });
            }
            hits.retain(|hit| query.admits(&hit.document));
            offers.extend(hits.into_iter().map(|hit| (source.name(), hit)));
        }
        if offers.is_empty() && self.has_sources() && failures.len() == self.sources.len() {
            return Err(Error::NoAnswer(failures));
        }
        let documents = self.ranker.rank(&query, offers, count)?;
        Ok(Context { lang, entities: query.entities, documents, failures })
    }
}

impl Context {
    /// The synthetic document that a recipe makes of the ranked documents.
    pub fn synthetic(&self, recipe: Recipe) -> Synthetic {
        Synthetic::compose(self.lang, &self.documents, recipe)
    }
}

impl fmt::Display for SourceFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.source, self.error)
    }
}
