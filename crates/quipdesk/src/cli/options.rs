//! The options that the writing commands share.

use std::{path::PathBuf, str::FromStr};

use clap::{
    Args, ValueEnum,
    builder::{PathBufValueParser, PossibleValuesParser, TypedValueParser},
    value_parser,
};
use quipdesk::{Brief, Case, Locale};
use strum::VariantNames;

/// Where stories come from.
#[derive(Args)]
#[command(next_help_heading = "Input")]
pub struct InputOptions {
    /// A headline, a pasted article or a URL. Without it, standard input is read as one story
    #[arg(conflicts_with = "input", help_heading = None)]
    pub text: Option<String>,
    /// Many stories: text, CSV, Excel, JSON, JSON Lines, a feed or a page, gzipped or not
    #[arg(short, long, value_name = "FILE|URL|-")]
    pub input: Option<String>,
    /// The column that holds the headlines, if it has none of the usual names
    #[arg(long, value_name = "NAME", requires = "input")]
    pub column: Option<String>,
}

impl InputOptions {
    /// The language of a story that was typed as an argument, which says what models to load.
    #[cfg(feature = "context")]
    pub fn likely_lang(&self) -> Option<quipdesk::Lang> {
        let typed = quipdesk::ingest::story_from_text(self.text.as_deref()?).ok()?;
        quipdesk_lang::detect(&format!("{} {}", typed.headline, typed.lede())).ok()
    }
}

/// Where results go.
#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct OutputOptions {
    /// How to print [default: by the extension of --output, else text]
    #[arg(short, long)]
    pub format: Option<Format>,
    /// Write to a file, which appears only once it is complete
    #[arg(short, long, value_name = "FILE", value_parser = PathBufValueParser::new().try_map(not_workbook))]
    pub output: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    Text,
    #[value(alias = "json", alias = "ndjson")]
    Jsonl,
    Csv,
}

impl OutputOptions {
    pub fn format(&self) -> Format {
        let by_extension =
            || Format::from_str(self.output.as_ref()?.extension()?.to_str()?, true).ok();
        self.format.or_else(by_extension).unwrap_or(Format::Text)
    }
}

/// What to write.
#[derive(Clone, Args)]
#[command(next_help_heading = "Lines")]
pub struct BriefOptions {
    /// How many lines for each story
    #[arg(short = 'n', long, default_value_t = 5, value_parser = value_parser!(u8).range(1..=100))]
    count: u8,
    /// en or pt, or a region's expressions and spelling: en-GB, en-US, pt-PT, pt-BR [default: detected]
    #[arg(short, long)]
    lang: Option<Locale>,
    /// The longest line that fits the page
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    max_chars: Option<u16>,
    /// The house style for capitals
    #[arg(long, value_parser = one_of::<Case>())]
    case: Option<Case>,
    /// Play on this word (repeatable)
    #[arg(long, value_name = "WORD", value_delimiter = ',')]
    about: Vec<String>,
    /// Keep this word out of every line (repeatable)
    #[arg(long, value_name = "WORD", value_delimiter = ',')]
    avoid: Vec<String>,
    /// Leave out lines that score less, from 0 to 1
    #[arg(long, value_name = "SCORE", default_value_t = 0.0, value_parser = fraction)]
    min_score: f32,
    /// Fixes every choice left to chance
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Write even for stories of death, violence, abuse, disaster or grave illness
    #[arg(long)]
    allow_sensitive: bool,
    /// Allow swearing; slurs are never allowed
    #[arg(long)]
    allow_profanity: bool,
}

impl From<BriefOptions> for Brief {
    fn from(options: BriefOptions) -> Self {
        Self {
            locale: options.lang,
            count: options.count.into(),
            seed: options.seed,
            allow_sensitive: options.allow_sensitive,
            allow_profanity: options.allow_profanity,
            max_chars: options.max_chars.map(usize::from),
            case: options.case,
            about: options.about,
            avoid: options.avoid,
            min_score: options.min_score,
            ..Self::default()
        }
    }
}

/// Parses one of a library enum's names, which help and completions then list.
pub fn one_of<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantNames + FromStr<Err = strum::ParseError> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(T::VARIANTS).try_map(|name| name.parse::<T>())
}

fn fraction(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|value| (0.0..=1.0).contains(value))
        .ok_or("expected a number from 0 to 1")
}

fn not_workbook(path: PathBuf) -> Result<PathBuf, &'static str> {
    let is_workbook = path.extension().is_some_and(|extension| {
        ["xlsx", "xls", "ods"].iter().any(|kind| extension.eq_ignore_ascii_case(kind))
    });
    if is_workbook {
        Err("workbooks are not written; a .csv file opens in Excel")
    } else {
        Ok(path)
    }
}
