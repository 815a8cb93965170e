//! `quipdesk summarize`.

use anstyle::Style;
use clap::value_parser;
use quipdesk::{Story, neural::Summarizer};
use serde::Serialize;

use super::{
    Failure,
    batch::Batch,
    models,
    options::{InputOptions, OutputOptions},
    print::{Outcome, Palette, Printer},
    wrong_call,
};

const FEWEST_TOKENS: u16 = 10;

#[derive(clap::Args)]
pub struct Args {
    /// A T5 or BART model, by Hugging Face name or folder; facebook/bart-large-cnn writes better
    #[arg(long, default_value = Summarizer::DEFAULT_MODEL)]
    model: String,
    /// The longest summary
    #[arg(long, value_name = "N", default_value_t = 120, value_parser = value_parser!(u16).range(i64::from(FEWEST_TOKENS)..=512))]
    max_tokens: u16,
    #[command(flatten)]
    input: InputOptions,
    #[command(flatten)]
    output: OutputOptions,
}

#[derive(Serialize)]
struct Summary {
    id: Option<String>,
    url: Option<String>,
    headline: String,
    summary: Option<String>,
    error: Option<String>,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let batch = Batch::open(args.input)?;
    let printer =
        Printer::open(&args.output, &batch, Vec::new(), vec!["summary".into(), "error".into()])?;
    let summarizer = Summarizer::load(&models::open(&args.model)?).map_err(wrong_call)?;
    let summarizer = summarizer.with_length(FEWEST_TOKENS.into(), args.max_tokens.into());
    batch.run_in_turn(printer, |story| {
        Ok(Summary::new(story, Some(quipdesk::summarize(&summarizer, story)?), None))
    })
}

impl Summary {
    fn new(story: &Story, summary: Option<String>, error: Option<String>) -> Self {
        Self {
            id: story.id.clone(),
            url: story.url.clone(),
            headline: story.headline.clone(),
            summary,
            error,
        }
    }
}

impl Outcome for Summary {
    fn failure(story: &Story, error: String) -> Self {
        Self::new(story, None, Some(error))
    }

    fn text(&self, palette: Palette) -> Vec<String> {
        self.summary.iter().map(|summary| palette.paint(Style::new(), summary)).collect()
    }

    fn cells(&self) -> Vec<String> {
        [&self.summary, &self.error].map(|cell| cell.clone().unwrap_or_default()).into()
    }
}
