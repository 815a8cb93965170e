//! `quipdesk context`, and the options of every command that retrieves.

use std::{env, path::PathBuf, time::Duration};

use anstyle::{AnsiColor, Style};
use clap::value_parser;
use jiff::civil::Date;
use quipdesk::{
    Desk, Lang, Locale, Story,
    context::{ContextOptions, ContextReport, Index, Ranked, Recipe, Services, Sources},
    ingest::{Source, parse_date},
    neural::{Download, EntityTagger, SentenceEncoder},
};

use super::{
    Failure,
    batch::Batch,
    index::default_folder,
    models,
    options::{InputOptions, OutputOptions},
    print::{Outcome, Palette, Printer},
    tell, wrong_call,
};

const HEADING: Style = Style::new().bold();
const MARK: Style = AnsiColor::Cyan.on_default();
const NOTE: Style = Style::new().dimmed();
const EXCERPT_CHARS: usize = 150;
const COLUMNS: [&str; 6] = ["lang", "entities", "documents", "synthetic", "failures", "error"];

#[derive(clap::Args)]
pub struct Args {
    /// How many documents to list
    #[arg(short = 'n', long, default_value_t = 5, value_parser = value_parser!(u8).range(1..=100))]
    count: u8,
    /// en or pt [default: detected]
    #[arg(short, long)]
    lang: Option<Locale>,
    /// The story's day: only news within a week of it is used [default: the story's own, else any]
    #[arg(long, value_name = "YYYY-MM-DD", value_parser = day)]
    date: Option<Date>,
    #[command(flatten)]
    input: InputOptions,
    #[command(flatten)]
    retrieval: RetrievalOptions,
    #[command(flatten)]
    recipe: RecipeOptions,
    #[command(flatten)]
    output: OutputOptions,
}

/// Where context comes from, and which models read it.
#[derive(clap::Args)]
#[command(next_help_heading = "Retrieval")]
pub struct RetrievalOptions {
    /// A local index [default: the one in QUIPDESK_HOME, if there is one]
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

pub fn run(args: Args) -> Result<(), Failure> {
    let lang = args.lang.map(|locale| locale.lang);
    let likely = lang.or_else(|| args.input.likely_lang());
    let batch = Batch::open(args.input)?;
    let columns = COLUMNS.map(String::from).into();
    let printer = Printer::open(&args.output, &batch, args.retrieval.feeds(), columns)?;
    let desk = args.retrieval.equip(Desk::default(), likely)?;
    if !desk.retriever().has_sources() {
        tell("note", "there is nowhere to look for documents; give --index, --feed or --online");
    }
    let options = ContextOptions { lang, count: args.count.into(), recipe: args.recipe.recipe() };
    let mut told = Vec::new();
    batch.run_in_turn(printer, |story| {
        let report =
            desk.context(&Story { date: args.date.or(story.date), ..story.clone() }, &options)?;
        for failure in &report.failures {
            if !told.contains(failure) {
                tell("warning", failure);
                told.push(failure.clone());
            }
        }
        Ok(report)
    })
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

fn day(text: &str) -> Result<Date, &'static str> {
    parse_date(text).ok_or("expected a date such as 2024-04-25")
}

impl Outcome for ContextReport {
    fn failure(story: &Story, error: String) -> Self {
        Self { error: Some(error), ..Self::new(story) }
    }

    fn text(&self, palette: Palette) -> Vec<String> {
        let section = |heading, rows: Vec<String>, otherwise| {
            let rows = if rows.is_empty() { vec![palette.paint(NOTE, otherwise)] } else { rows };
            [vec![palette.paint(HEADING, heading)], rows].concat()
        };
        let entities = self.entities.iter().map(|entity| {
            let kind = palette.paint(NOTE, &format!("({})", entity.kind));
            format!("    {} {kind}", palette.paint(Style::new(), &entity.text))
        });
        let documents =
            (1..).zip(&self.documents).map(|(rank, ranked)| listing(palette, rank, ranked));
        let parts = self.parts.iter().map(|part| {
            let text = palette.paint(Style::new(), &self.synthetic[part.bytes.clone()]);
            format!("    {text} {}", palette.paint(MARK, &format!("[{}]", part.rank)))
        });
        [
            section("Entities", entities.collect(), "    None."),
            section("Documents", documents.collect(), "    None."),
            section("Synthetic document", parts.collect(), "    No document is relevant enough."),
        ]
        .concat()
    }

    fn cells(&self) -> Vec<String> {
        let list = |items: Vec<String>| items.join("; ");
        vec![
            self.lang.map(|lang| lang.to_string()).unwrap_or_default(),
            list(self.entities.iter().map(|entity| entity.text.clone()).collect()),
            list(self.documents.iter().map(|ranked| ranked.document.id.clone()).collect()),
            self.synthetic.clone(),
            list(self.failures.iter().map(ToString::to_string).collect()),
            self.error.clone().unwrap_or_default(),
        ]
    }
}

fn listing(palette: Palette, rank: usize, Ranked { document, source, score }: &Ranked) -> String {
    let title = if document.title.is_empty() { &document.id } else { &document.title };
    let place = match (document.paragraph, document.date) {
        (Some(number), _) => format!("paragraph {number}"),
        (None, Some(date)) => format!("news of {date}"),
        (None, None) => "news".into(),
    };
    let mut excerpt: String = document.text.chars().take(EXCERPT_CHARS).collect();
    excerpt.extend((excerpt.len() < document.text.len()).then_some('…'));
    format!(
        "{rank:>2}. {}  {}\n    {}",
        palette.paint(MARK, title),
        palette.paint(NOTE, &format!("({score:.2}, {source}, {place})")),
        palette.paint(Style::new(), &excerpt.replace('\n', " "))
    )
}
