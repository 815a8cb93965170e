//! `quipdesk satire`, and the options of every command that writes satire.

use std::{env, time::Duration};

use anyhow::anyhow;
use quipdesk::{
    Brief, Desk, Lang, Report, Style,
    ingest::Source,
    neural::Download,
    satire::{
        Archive, Error, Judge, Models, SatireOptions, Satirist,
        chat::{Chat, ChatError, KEY_VARIABLE, Server},
    },
};

use super::{
    Failure,
    batch::Batch,
    models,
    options::{BriefOptions, InputOptions, OutputOptions},
    print::Printer,
    report,
    retrieval::RetrievalOptions,
    wrong_call,
};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: InputOptions,
    #[command(flatten)]
    output: OutputOptions,
    #[command(flatten)]
    brief: BriefOptions,
    /// Open every line with these words
    #[arg(long, value_name = "WORDS", help_heading = "Lines")]
    start: Option<String>,
    /// Tell no joke twice in one batch
    #[arg(long, help_heading = "Lines")]
    no_repeats: bool,
    #[command(flatten)]
    satirist: SatiristOptions,
    #[command(flatten)]
    retrieval: RetrievalOptions,
}

/// Which models write satire.
#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Satire")]
pub struct SatiristOptions {
    /// A folder that `quipdesk train` made, any model, or one of the endpoint's [default: the shipped writer]
    #[arg(long, value_name = "MODEL_OR_DIR")]
    model: Option<String>,
    /// Send each story to this OpenAI-compatible chat server, with any key in QUIPDESK_API_KEY
    #[arg(long, value_name = "URL")]
    endpoint: Option<String>,
    /// The longest wait for one answer from it
    #[arg(long, value_name = "SECONDS", default_value_t = 180, requires = "endpoint", value_parser = clap::value_parser!(u16).range(1..))]
    endpoint_timeout: u16,
    /// Condense each article before writing
    #[arg(long)]
    summarize: bool,
    /// Order lines by their words alone: rougher, but another writer then needs no download
    #[arg(long)]
    plain_judge: bool,
    /// How many lines to draft and choose from; fewer is faster [default: 80, or 24 from an endpoint; more for a long list]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1000))]
    drafts: Option<u16>,
    /// Flag lines that are close to a headline in this list or table
    #[arg(long, value_name = "FILE")]
    archive: Option<String>,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let mut options =
        SatireOptions { brief: Brief::from(args.brief), start: args.start.unwrap_or_default() };
    options.check().map_err(wrong_call)?;
    let lang = options.brief.locale.map(|locale| locale.lang);
    let likely = lang.or_else(|| args.input.likely_lang());
    let batch = Batch::open(args.input)?;
    let inputs = args.satirist.archive().into_iter().chain(args.retrieval.feeds()).collect();
    let printer = Printer::open(
        &args.output,
        &batch,
        inputs,
        report::columns(Style::Satire, options.brief.count),
    )?;
    // No download could help, but each story still gets its row.
    if let Some(lang) = likely.filter(|&lang| !args.satirist.writes(lang)) {
        return batch.run_in_turn::<Report>(printer, |_| Err(Error::NeedsEndpoint(lang).into()));
    }
    let satirist = args.satirist.load(likely)?;
    let desk = args.retrieval.equip_if_asked(Desk::default(), likely)?;
    batch.run_in_turn(printer, |story| {
        let report = desk.satire(&satirist, story, &options)?;
        if args.no_repeats {
            options.brief.used_sources.extend(report.jokes());
        }
        Ok(report)
    })
}

impl SatiristOptions {
    /// Loads the models for stories in `lang`, or in any language.
    pub fn load(&self, lang: Option<Lang>) -> Result<Satirist, Failure> {
        self.load_with(lang, models::announce())
    }

    /// Whether an option names a model, a server or a file.
    #[cfg(feature = "bot")]
    pub fn is_asked(&self) -> bool {
        self.model.is_some() || self.endpoint.is_some() || self.archive.is_some()
    }

    /// Whether the satirist will write in a language.
    pub fn writes(&self, lang: Lang) -> bool {
        lang == Lang::En || self.endpoint.is_some()
    }

    /// As [`load`](Self::load), for a caller that shows downloads in its own way.
    pub fn load_with(
        &self,
        lang: Option<Lang>,
        progress: impl FnMut(Download),
    ) -> Result<Satirist, Failure> {
        // Said before a download that could not help.
        if let Some(lang) = lang.filter(|&lang| !self.writes(lang)) {
            return Err(anyhow!(Error::NeedsEndpoint(lang)).into());
        }
        let archive = self.archive().map(|source| Archive::read(&source));
        let archive = archive.transpose().map_err(wrong_call)?.unwrap_or_default();
        let Self { summarize, plain_judge, .. } = *self;
        let drafts = self.drafts.map(usize::from);
        let wanted = Models { writer: self.model.as_deref(), plain_judge, summarize, drafts };
        let store = models::store()?;
        let satirist = match self.chat().transpose().map_err(wrong_call)? {
            None => Satirist::load(wanted, &store, progress),
            // The judge's model and the summariser read only English.
            Some(chat) if lang.is_some_and(|lang| lang != Lang::En) => {
                Ok(Satirist::new(chat, Some(Judge::default())))
            }
            Some(chat) => Satirist::around(chat, wanted, &store, progress),
        };
        Ok(satirist.map_err(wrong_call)?.with_archive(archive))
    }

    fn chat(&self) -> Option<Result<Chat, ChatError>> {
        let key = env::var_os(KEY_VARIABLE).map(|key| key.to_string_lossy().into_owned());
        let timeout = Duration::from_secs(self.endpoint_timeout.into());
        let server = Server::new(self.endpoint.as_ref()?, key.as_deref(), timeout);
        let chat = server.and_then(|server| Chat::connect(server, self.model.as_deref()));
        Some(chat.map(|chat| chat.with_drafts(self.drafts.map(usize::from))))
    }

    /// The archive's file, which no output may replace.
    pub fn archive(&self) -> Option<Source> {
        self.archive.as_deref().map(Source::parse)
    }
}
