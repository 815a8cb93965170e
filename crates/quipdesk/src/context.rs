//! A story's real-world context: its entities, related documents and their synthetic document.

use std::{path::PathBuf, time::Duration};

pub use quipdesk_context::*;
use quipdesk_core::Story;
use quipdesk_ingest::Source as Input;
use quipdesk_lang::Lang;
use quipdesk_neural::{Checkpoint, EntityTagger, SentenceEncoder};
use serde::Serialize;

use crate::{Desk, Setup};

/// What a desk keeps for retrieval.
#[derive(Default)]
pub(crate) struct State {
    retriever: Retriever,
}

/// Where to look. The default is nowhere.
#[derive(Clone, Default)]
pub struct Sources {
    /// The folder of a local index.
    pub index: Option<PathBuf>,
    /// Feeds. Those on the web are read only if `online` is set.
    pub feeds: Vec<Input>,
    /// Allows the network to be used, and a story's entities to be sent.
    pub online: Option<Services>,
}

/// The online services. It has no `Debug`, since it holds a key.
#[derive(Clone)]
pub struct Services {
    /// The address of a MediaWiki's `api.php`, in which `{lang}` stands for the story's language.
    pub wikipedia: Option<String>,
    /// The address of NewsAPI.
    pub newsapi: String,
    /// Without a key, NewsAPI is not asked.
    pub newsapi_key: Option<String>,
    /// The operator's email or web address, for the `User-Agent`.
    pub contact: Option<String>,
    /// The longest that one request may take.
    pub timeout: Duration,
}

/// What to retrieve for one story.
#[derive(Clone, Copy, Debug)]
pub struct ContextOptions {
    /// By default it is detected.
    pub lang: Option<Lang>,
    /// How many documents to list.
    pub count: usize,
    /// How the synthetic document is composed.
    pub recipe: Recipe,
}

/// A story's context as it is shown.
#[derive(Clone, Debug, Default, Serialize)]
pub struct ContextReport {
    /// The story's own identifier.
    pub id: Option<String>,
    /// Where the story was published.
    pub url: Option<String>,
    /// The story's headline.
    pub headline: String,
    /// The story's lede, which the offsets of some entities refer to.
    pub lede: String,
    /// The story's language.
    pub lang: Option<Lang>,
    /// Its names or key phrases.
    pub entities: Vec<Entity>,
    /// The best first.
    pub documents: Vec<Ranked>,
    /// The synthetic document. Empty if nothing was relevant enough.
    pub synthetic: String,
    /// Where each stretch of it came from.
    pub parts: Vec<Part>,
    /// The sources that failed while others answered.
    pub failures: Vec<SourceFailure>,
    /// Why there is no context.
    pub error: Option<String>,
}

impl Desk {
    /// Gives the desk places to look for context, besides those it has.
    pub fn with_sources(self, sources: &Sources) -> Result<Self, crate::Error> {
        let opened = sources.open(&self.setup)?;
        Ok(self.changing_retriever(|retriever| retriever.with_sources(opened)))
    }

    /// Finds the names in English stories with a BERT tagger, in place of the language pack.
    pub fn with_tagger(self, model: &Checkpoint) -> Result<Self, crate::Error> {
        let tagger = EntityTagger::load(model)?;
        Ok(self.changing_retriever(|retriever| retriever.with_tagger(Lang::En, tagger)))
    }

    /// Ranks documents by their sentence embeddings too.
    pub fn with_ranking_encoder(self, model: &Checkpoint) -> Result<Self, crate::Error> {
        let ranker = Ranker::with_encoder(SentenceEncoder::load(model)?);
        Ok(self.changing_retriever(|retriever| retriever.with_ranker(ranker)))
    }

    /// The retriever, for callers that compose synthetic documents of their own.
    pub fn retriever(&self) -> &Retriever {
        &self.context.retriever
    }

    /// Retrieves a story's context. A source that fails is an error only if all of them do.
    pub fn context(
        &self,
        story: &Story,
        options: &ContextOptions,
    ) -> Result<ContextReport, crate::Error> {
        let context = self.retriever().retrieve(story, options.lang, options.count)?;
        let Synthetic { text: synthetic, parts } = context.synthetic(options.recipe);
        let Context { lang, entities, mut documents, failures } = context;
        documents.truncate(options.count);
        let report = ContextReport::new(story);
        Ok(ContextReport {
            lang: Some(lang),
            entities,
            documents,
            synthetic,
            parts,
            failures,
            ..report
        })
    }

    fn changing_retriever(mut self, change: impl FnOnce(Retriever) -> Retriever) -> Self {
        self.context.retriever = change(std::mem::take(&mut self.context.retriever));
        self
    }
}

impl Sources {
    fn open(&self, setup: &Setup) -> Result<Vec<Box<dyn Source>>, crate::Error> {
        let mut sources: Vec<Box<dyn Source>> = Vec::new();
        if let Some(folder) = &self.index {
            sources.push(Box::new(Index::open(folder)?));
        }
        let mut online = None;
        if let Some(services) = &self.online {
            let (contact, timeout) = (services.contact.clone(), services.timeout);
            let online =
                online.insert(Online { cache: setup.home()?.join("cache"), contact, timeout });
            if let Some(address) = &services.wikipedia {
                sources.push(Box::new(Wikipedia::new(address, online)?));
            }
            if let Some(key) = &services.newsapi_key {
                sources.push(Box::new(NewsApi::new(&services.newsapi, key, online)?));
            }
        }
        for feed in &self.feeds {
            sources.push(Box::new(Feed::new(feed, online.as_ref())?));
        }
        Ok(sources)
    }
}

impl Default for Services {
    fn default() -> Self {
        Self {
            wikipedia: Some(Wikipedia::DEFAULT_URL.into()),
            newsapi: NewsApi::DEFAULT_URL.into(),
            newsapi_key: None,
            contact: None,
            timeout: Duration::from_secs(10),
        }
    }
}

impl Default for ContextOptions {
    fn default() -> Self {
        Self { lang: None, count: 5, recipe: Recipe::default() }
    }
}

impl ContextReport {
    /// A report that only names its story.
    pub fn new(story: &Story) -> Self {
        Self {
            id: story.id.clone(),
            url: story.url.clone(),
            headline: story.headline.clone(),
            lede: story.lede().into(),
            ..Self::default()
        }
    }
}
