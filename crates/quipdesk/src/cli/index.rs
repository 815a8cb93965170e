//! `quipdesk index`.

use std::{
    io::{Write, stdout},
    path::{Path, PathBuf},
};

use indicatif::{ProgressBar, ProgressStyle};
use quipdesk::{
    context::{Addition, Document, Index, IndexWriter, Kind},
    ingest::{self, ReadOptions, Source},
};

use super::{Failure, batch, options::one_of, tell, wrong_call};

/// A file that is wrong throughout need not say so on every row.
const ERRORS_SHOWN: usize = 20;
const ROWS_PER_TICK: usize = 1024;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
    /// The index's folder [default: index, in QUIPDESK_HOME]
    #[arg(long, value_name = "DIR", global = true)]
    index: Option<PathBuf>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Add documents; those that the index already has are skipped
    Add {
        /// JSON Lines, tables, feeds, pages or MediaWiki dumps, plain, gzip or bzip2
        #[arg(required = true, value_name = "FILE|URL|-")]
        files: Vec<String>,
        /// What the documents are [default: news if they have a date, else reference]
        #[arg(long, value_parser = one_of::<Kind>())]
        kind: Option<Kind>,
        /// The column that holds the titles, if it has none of the usual names
        #[arg(long, value_name = "NAME")]
        column: Option<String>,
    },
    /// Check the index for damage, and say how much it holds
    Info,
}

#[derive(Default)]
struct Tally {
    news: usize,
    reference: usize,
    replaced: usize,
    known: usize,
    failed: usize,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let folder = args.index.map_or_else(default_folder, Ok).map_err(wrong_call)?;
    match args.action {
        Action::Add { files, kind, column } => add(&folder, &files, kind, column),
        Action::Info => info(&folder),
    }
}

fn info(folder: &Path) -> Result<(), Failure> {
    let index = Index::open(folder).map_err(wrong_call)?;
    index.verify().map_err(wrong_call)?;
    let (passages, folder) = (index.passages(), folder.display());
    Ok(writeln!(stdout(), "{passages} news items and paragraphs in {folder}")?)
}

fn add(
    folder: &Path,
    files: &[String],
    kind: Option<Kind>,
    column: Option<String>,
) -> Result<(), Failure> {
    let sources: Vec<Source> = files.iter().map(|file| Source::parse(file)).collect();
    // A mistyped name is worth knowing of before an hour goes into the files before it.
    if let Some(source) = sources.iter().find(|s| matches!(s, Source::File(path) if !path.exists()))
    {
        return Err(wrong_call(anyhow::anyhow!("{source}: no such file")));
    }
    let index = Index::open_or_create(folder).map_err(wrong_call)?;
    let mut writer = index.writer().map_err(wrong_call)?;
    let reading = ReadOptions { column, ..ReadOptions::default() };
    let mut tally = Tally::default();
    for source in &sources {
        match ingest::read_documents(source, &reading) {
            Ok(rows) => tally.add(&mut writer, rows, kind)?,
            Err(error) if sources.len() == 1 => return Err(batch::unreadable(error)),
            Err(error) => {
                tell("error", error);
                tally.failed += 1;
            }
        }
    }
    writer.finish()?;

    let Tally { news, reference, replaced, known, failed } = tally;
    let added =
        format!("added {} documents ({news} news, {reference} reference)", news + reference);
    writeln!(stdout(), "{added}, replaced {replaced}, already there {known}, failed {failed}")?;
    if failed > 0 { Err(Failure::Stories) } else { Ok(()) }
}

/// The index of a user who names none.
pub fn default_folder() -> Result<PathBuf, quipdesk::Error> {
    Ok(quipdesk::default_home()?.join("index"))
}

impl Tally {
    fn add(
        &mut self,
        writer: &mut IndexWriter,
        rows: ingest::Stories,
        kind: Option<Kind>,
    ) -> Result<(), Failure> {
        let progress = rows.progress();
        let style = ProgressStyle::with_template("{bar:30} {decimal_bytes}, {eta} left")?;
        let bar = progress
            .total_bytes()
            .map_or_else(ProgressBar::no_length, ProgressBar::new)
            .with_style(style);
        for (number, row) in rows.enumerate() {
            if number % ROWS_PER_TICK == 0 {
                bar.set_position(progress.bytes_read());
            }
            row.warning.iter().for_each(|warning| bar.suspend(|| tell("warning", warning)));
            let document = match row.story {
                Ok(story) => Document::new(story, kind),
                Err(error) => {
                    self.failed += 1;
                    if self.failed <= ERRORS_SHOWN {
                        bar.suspend(|| tell("error", error));
                    }
                    continue;
                }
            };
            *match (document.kind, writer.add(document)?) {
                (Kind::News, Addition::New) => &mut self.news,
                (Kind::Reference, Addition::New) => &mut self.reference,
                (_, Addition::Replaced) => &mut self.replaced,
                (_, Addition::Known) => &mut self.known,
            } += 1;
        }
        bar.finish_and_clear();
        Ok(())
    }
}
