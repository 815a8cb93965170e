//! `quipdesk wordplay`.

use std::{cell::Cell, path::PathBuf};

use anyhow::anyhow;
use quipdesk::{
    Desk, Method, Select, Setup, Style, WordplayOptions, ingest::Source, read_expressions_with,
};

use super::{
    Failure,
    batch::Batch,
    options::{BriefOptions, InputOptions, OutputOptions, one_of},
    print::Printer,
    report, tell, wrong_call,
};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: InputOptions,
    #[command(flatten)]
    output: OutputOptions,
    #[command(flatten)]
    brief: BriefOptions,
    /// Use no expression twice in one batch
    #[arg(long)]
    no_repeats: bool,

    /// How lines are found: `best` draws on the rest; from `jaccard` on they are the TECo paper's
    #[arg(short, long, default_value_t, value_parser = one_of::<Method>(), help_heading = "Wordplay")]
    method: Method,
    /// The final choice among substitutions, analogies or vector differences [default: tfidf]
    #[arg(long, value_parser = one_of::<Select>(), help_heading = "Wordplay")]
    select: Option<Select>,
    /// Bend this one expression
    #[arg(long, value_name = "TEXT", conflicts_with_all = ["expressions", "add_expressions", "no_repeats"], help_heading = "Wordplay")]
    expression: Option<String>,
    /// Your own expressions in place of the bank: one a line, or a table
    #[arg(long, value_name = "FILE", help_heading = "Wordplay")]
    expressions: Option<String>,
    /// Your own expressions as well as the bank (repeatable)
    #[arg(long, value_name = "FILE", help_heading = "Wordplay")]
    add_expressions: Vec<String>,
    /// A GloVe, word2vec or fastText file for the paper's methods; converted once and reused
    #[arg(long, value_name = "FILE", help_heading = "Wordplay")]
    vectors: Option<PathBuf>,
    /// The BERT model for `encoder`, by Hugging Face name or folder [default: multilingual MiniLM]
    #[cfg(feature = "neural")]
    #[arg(long, value_name = "MODEL", help_heading = "Wordplay")]
    encoder: Option<String>,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let mut options = args.options().map_err(wrong_call)?;
    let lists =
        args.expressions.iter().chain(&args.add_expressions).map(|list| Source::parse(list));
    let other_inputs = lists.chain(args.vectors.clone().map(Source::File)).collect();
    let has_bad_rows = Cell::new(false);
    let desk = args.desk(&has_bad_rows).map_err(wrong_call)?;
    #[cfg(feature = "neural")]
    let desk = args.with_encoder(desk)?;
    let batch = Batch::open(args.input)?;
    let printer = Printer::open(
        &args.output,
        &batch,
        other_inputs,
        report::columns(Style::Wordplay, options.brief.count),
    )?;
    // An encoder keeps every core busy with one story.
    let uses_encoder = options.method == Method::Encoder || options.select == Select::Encoder;
    if args.no_repeats || uses_encoder {
        batch.run_in_turn(printer, |story| {
            let report = desk.wordplay(story, &options)?;
            if args.no_repeats {
                options.brief.used_sources.extend(report.jokes());
            }
            Ok(report)
        })?;
    } else {
        batch.run(printer, |story| desk.wordplay(story, &options))?;
    }
    if has_bad_rows.get() { Err(Failure::Stories) } else { Ok(()) }
}

impl Args {
    /// Refuses options that would silently do nothing.
    fn options(&self) -> anyhow::Result<WordplayOptions> {
        let Self { method, select, .. } = *self;
        if self.vectors.is_some() && !method.uses_vectors() {
            return Err(anyhow!("--method {method} makes no use of --vectors"));
        }
        let brief = self.brief.clone().into();
        Ok(WordplayOptions::checked(brief, method, select, self.expression.clone())?)
    }

    #[cfg(feature = "neural")]
    fn with_encoder(&self, desk: Desk) -> Result<Desk, Failure> {
        if self.method == Method::Encoder || self.select == Some(Select::Encoder) {
            let model =
                self.encoder.as_deref().unwrap_or(quipdesk::neural::SentenceEncoder::DEFAULT_MODEL);
            desk.with_encoder(&super::models::open(model)?).map_err(wrong_call)
        } else if self.encoder.is_some() {
            Err(wrong_call(anyhow!("--encoder needs --method encoder or --select encoder")))
        } else {
            Ok(desk)
        }
    }

    fn desk(&self, has_bad_rows: &Cell<bool>) -> Result<Desk, quipdesk::Error> {
        let skip = |error| {
            tell("error", error);
            has_bad_rows.set(true);
            Ok(())
        };
        let read = |list: &String| read_expressions_with(&Source::parse(list), skip);
        Desk::new(Setup {
            expressions: self.expressions.as_ref().map(read).transpose()?,
            added_expressions: self
                .add_expressions
                .iter()
                .map(read)
                .collect::<Result<Vec<_>, _>>()?
                .concat(),
            vectors: self.vectors.clone(),
            ..Setup::default()
        })
    }
}
