//! The options of every command that retrieves.

use std::{env, path::PathBuf, time::Duration};

use clap::value_parser;
use quipdesk::{
    Desk, Lang,
    context::{Index, Recipe, Services, Sources},
    ingest::Source,
    neural::{Download, EntityTagger, SentenceEncoder},
};

use super::{Failure, index::default_folder, models, wrong_call};

/// Where context comes from, and which models read it.
#[derive(clap::Args)]
#[command(next_help_heading = "Retrieval")]
pub struct RetrievalOptions {
    /// A local index [default: any in QUIPDESK_HOME, which satire reads only with --online or --feed]
    #[arg(long, value_name = "DIR")]
    index: Option<PathBuf>,
    /// Send the story's entities to Wikipedia, and to NewsAPI if NEWSAPI_KEY is set
    #[arg(long)]
    online: bool,
    /// A feed to take news from; one on the web needs --online (repeatable)
    #[arg(long, value_name = "FILE|URL")]
    feed: Vec<String>,
    /// A MediaWiki's api.php, in which {lang} stands for the language [env: QUIPDESK_WIKIPEDIA_URL]
    #[arg(long, value_name = "URL")]
    wikipedia_url: Option<String>,
    /// Leave Wikipedia out of --online
    #[arg(long, conflicts_with = "wikipedia_url")]
    no_wikipedia: bool,
    /// NewsAPI's address [env: QUIPDESK_NEWSAPI_URL]
    #[arg(long, value_name = "URL")]
    newsapi_url: Option<String>,
    /// Your email or site; with it Wikipedia allows 200 requests a minute, not 10 [env: QUIPDESK_CONTACT]
    #[arg(long, value_name = "ADDRESS")]
    contact: Option<String>,
    /// The longest wait for one request
    #[arg(long, value_name = "SECONDS", default_value_t = 10, value_parser = value_parser!(u64).range(1..=600))]
    timeout: u64,
    /// The BERT model that finds names in English stories
    #[arg(long, value_name = "MODEL", default_value = EntityTagger::DEFAULT_MODEL)]
    tagger: String,
    /// The sentence encoder that helps to rank documents
    #[arg(long, value_name = "MODEL", default_value = SentenceEncoder::DEFAULT_MODEL)]
    encoder: String,
    /// Use only the built-in language packs: no download, but rougher names and ranking
    #[arg(long, conflicts_with_all = ["tagger", "encoder"])]
    no_models: bool,
}

/// How the synthetic document is composed.
#[derive(clap::Args)]
#[command(next_help_heading = "Synthetic document")]
pub struct RecipeOptions {
    /// Leave out documents that score less, from 0 to 1
    #[arg(long, value_name = "SCORE", default_value_t = Recipe::default().min_score)]
    min_score: f32,
    /// Cut at the last sentence end within about this many tokens
    #[arg(long, value_name = "N", default_value_t = Recipe::default().max_tokens)]
    max_tokens: usize,
    /// Draw the documents in proportion to their scores instead of taking the best
    #[arg(long)]
    stochastic: bool,
    /// Fixes every choice left to chance
    #[arg(long, default_value_t = 0)]
    pub seed: u64,
}

impl RetrievalOptions {
    /// Gives a desk its sources, and the models that stories in `lang`, or in any language, need.
    pub fn equip(&self, desk: Desk, lang: Option<Lang>) -> Result<Desk, Failure> {
        self.equip_with(desk, lang, models::announce())
    }

    /// The same, for a caller that shows downloads in its own way.
    pub fn equip_with(
        &self,
        desk: Desk,
        lang: Option<Lang>,
        mut progress: impl FnMut(Download),
    ) -> Result<Desk, Failure> {
        let mut open = |model| models::store()?.open(model, &mut progress).map_err(wrong_call);
        let mut desk = desk.with_sources(&self.sources()).map_err(wrong_call)?;
        if !self.no_models && lang.is_none_or(|lang| lang == Lang::En) {
            desk = desk.with_tagger(&open(&self.tagger)?).map_err(wrong_call)?;
        }
        if !self.no_models && desk.retriever().has_sources() {
            desk = desk.with_ranking_encoder(&open(&self.encoder)?).map_err(wrong_call)?;
        }
        Ok(desk)
    }

    /// The same, but a desk that is given nowhere to look needs no models.
    #[cfg(feature = "satire")]
    pub fn equip_if_asked(&self, desk: Desk, lang: Option<Lang>) -> Result<Desk, Failure> {
        if self.is_asked() { self.equip(desk, lang) } else { Ok(desk) }
    }

    /// Whether an option names somewhere to look.
    #[cfg(feature = "satire")]
    pub fn is_asked(&self) -> bool {
        self.index.is_some() || self.online || !self.feed.is_empty()
    }

    pub fn feeds(&self) -> Vec<Source> {
        self.feed.iter().map(|feed| Source::parse(feed)).collect()
    }

    /// Differs between two calls that could retrieve different documents.
    pub fn description(&self) -> Result<String, Failure> {
        let Sources { index, feeds, online } = self.sources();
        let index = index.map(|folder| Index::open(&folder)).transpose().map_err(wrong_call)?;
        let online = online.map(|to| (to.wikipedia, to.newsapi, to.newsapi_key.is_some()));
        let models = (!self.no_models).then_some([&self.tagger, &self.encoder]);
        Ok(format!("{:?}", (index.as_ref().map(Index::fingerprint), feeds, online, models)))
    }

    pub fn sources(&self) -> Sources {
        let setting = |option: &Option<String>, variable: &str| {
            option.clone().or_else(|| env::var(variable).ok()).filter(|value| !value.is_empty())
        };
        let usual = Services::default();
        let wikipedia = setting(&self.wikipedia_url, "QUIPDESK_WIKIPEDIA_URL").or(usual.wikipedia);
        let services = Services {
            wikipedia: wikipedia.filter(|_| !self.no_wikipedia),
            newsapi: setting(&self.newsapi_url, "QUIPDESK_NEWSAPI_URL").unwrap_or(usual.newsapi),
            newsapi_key: setting(&None, "NEWSAPI_KEY"),
            contact: setting(&self.contact, "QUIPDESK_CONTACT"),
            timeout: Duration::from_secs(self.timeout),
        };
        let own_index = || default_folder().ok().filter(|folder| Index::exists(folder));
        let index = self.index.clone().or_else(own_index);
        Sources { index, feeds: self.feeds(), online: self.online.then_some(services) }
    }
}

impl RecipeOptions {
    pub fn recipe(&self) -> Recipe {
        let Self { min_score, max_tokens, stochastic, seed } = *self;
        Recipe { min_score, max_tokens, seed: stochastic.then_some(seed) }
    }
}
