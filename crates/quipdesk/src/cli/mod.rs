//! Parses the command line, runs a command and turns its outcome into an exit status.

mod batch;
#[cfg(feature = "bot")]
mod bot;
#[cfg(all(feature = "bot", feature = "satire"))]
mod bot_satire;
#[cfg(feature = "context")]
mod context;
#[cfg(feature = "context")]
mod dataset;
#[cfg(feature = "study")]
mod eval;
#[cfg(feature = "context")]
mod index;
#[cfg(all(feature = "satire", feature = "web"))]
mod loader;
#[cfg(feature = "neural")]
mod models;
mod options;
mod print;
#[cfg(feature = "satire")]
mod probe;
mod report;
#[cfg(feature = "context")]
mod retrieval;
#[cfg(feature = "satire")]
mod satire;
#[cfg(feature = "web")]
mod serve;
#[cfg(feature = "neural")]
mod summarize;
#[cfg(feature = "study")]
mod survey;
#[cfg(feature = "study")]
mod systems;
#[cfg(feature = "satire")]
mod train;
mod wordplay;

use std::{fmt::Display, io::Write, process::ExitCode};

use clap::{
    CommandFactory, Parser, Subcommand,
    error::{ContextKind, ErrorKind},
};
use clap_complete::Shell;
use quipdesk::ingest::{is_closed_pipe, printable};

const EXAMPLES: &str = "\
Examples:
  quipdesk \"Airlines raise baggage fees again as legroom shrinks\"
  quipdesk --lang pt-PT --max-chars 30 \"Bancos sobem as comissões\"
  quipdesk --input headlines.xlsx --format csv --output lines.csv

Exit status: 0 on success, 1 if any story failed, 2 for a wrong call.";

/// Turns news into witty headlines, in English and Portuguese.
///
/// Without a command it writes wordplay, which works offline.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true, after_help = EXAMPLES, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    wordplay: wordplay::Args,
}

#[derive(Subcommand)]
enum Command {
    /// Find a well-known saying or title for a story, as it is or bent to fit
    #[command(after_help = EXAMPLES)]
    Wordplay(Box<wordplay::Args>),
    /// Write satirical headlines, after one model download
    #[cfg(feature = "satire")]
    Satire(Box<satire::Args>),
    /// Show what a reader needs to know: entities, ranked documents and the synthetic document
    #[cfg(feature = "context")]
    Context(Box<context::Args>),
    /// Keep news, encyclopedia or archive documents in a local index
    #[cfg(feature = "context")]
    Index(Box<index::Args>),
    /// Turn satirical articles into pairs of context and headline
    #[cfg(feature = "context")]
    Dataset(Box<dataset::Args>),
    /// Train a satire writer on your own archive, or one of the paper's models
    #[cfg(feature = "satire")]
    Train(Box<train::Args>),
    /// Change a context a little, and see how its satirical headline moves
    #[cfg(feature = "satire")]
    Probe(Box<probe::Args>),
    /// Measure lines without raters: relevance, novelty, variety and stock phrases
    #[cfg(feature = "study")]
    Eval(Box<eval::Args>),
    /// Have lines rated blind, in a browser or on a sheet, and report the results
    #[cfg(feature = "study")]
    Survey(Box<survey::Args>),
    /// Summarise an English article
    #[cfg(feature = "neural")]
    Summarize(Box<summarize::Args>),
    /// Open the web desk and the HTTP API
    #[cfg(feature = "web")]
    Serve(Box<serve::Args>),
    /// Follow feeds and post lines to Mastodon and Bluesky
    #[cfg(feature = "bot")]
    Bot(Box<bot::Args>),
    /// List, fetch and remove models
    #[cfg(feature = "neural")]
    Models(Box<models::Args>),
    /// Print a completion script for a shell
    Completions {
        /// The shell to complete for
        shell: Shell,
    },
}

/// Why a command did not succeed.
enum Failure {
    /// An argument, or a file that one names, cannot be used. Nothing was done.
    WrongCall(anyhow::Error),
    /// The work broke off.
    Broken(anyhow::Error),
    /// The work is done, and the stories that failed have been reported.
    Stories,
}

impl<E: Into<anyhow::Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Broken(error.into())
    }
}

fn wrong_call(error: impl Into<anyhow::Error>) -> Failure {
    Failure::WrongCall(error.into())
}

pub fn main() -> ExitCode {
    let cli = Cli::try_parse().unwrap_or_else(|error| clarified(error).exit());
    let outcome = match cli.command {
        None => wordplay::run(cli.wordplay),
        Some(Command::Wordplay(args)) => wordplay::run(*args),
        #[cfg(feature = "satire")]
        Some(Command::Satire(args)) => satire::run(*args),
        #[cfg(feature = "satire")]
        Some(Command::Train(args)) => train::run(*args),
        #[cfg(feature = "satire")]
        Some(Command::Probe(args)) => probe::run(*args),
        #[cfg(feature = "context")]
        Some(Command::Context(args)) => context::run(*args),
        #[cfg(feature = "context")]
        Some(Command::Index(args)) => index::run(*args),
        #[cfg(feature = "context")]
        Some(Command::Dataset(args)) => dataset::run(*args),
        #[cfg(feature = "study")]
        Some(Command::Eval(args)) => eval::run(*args),
        #[cfg(feature = "study")]
        Some(Command::Survey(args)) => survey::run(*args),
        #[cfg(feature = "neural")]
        Some(Command::Summarize(args)) => summarize::run(*args),
        #[cfg(feature = "bot")]
        Some(Command::Bot(args)) => bot::run(*args),
        #[cfg(feature = "neural")]
        Some(Command::Models(args)) => models::run(*args),
        #[cfg(feature = "web")]
        Some(Command::Serve(args)) => serve::run(*args),
        Some(Command::Completions { shell }) => completions(shell),
    };
    let (error, status) = match outcome {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Failure::Broken(error)) if is_closed_pipe(error.as_ref()) => return ExitCode::SUCCESS,
        Err(Failure::Stories) => return ExitCode::FAILURE,
        Err(Failure::Broken(error)) => (error, 1),
        Err(Failure::WrongCall(error)) => (error, 2),
    };
    tell("error", error);
    ExitCode::from(status)
}

/// Clap calls any stray word a subcommand, which misleads someone who only left out the quotes.
fn clarified(error: clap::Error) -> clap::Error {
    match (error.kind(), error.get(ContextKind::InvalidSubcommand)) {
        (ErrorKind::ArgumentConflict, Some(word)) => Cli::command().error(
            ErrorKind::UnknownArgument,
            format!("unexpected '{word}'; a story goes in quotes, and a command comes first"),
        ),
        _ => error,
    }
}

fn completions(shell: Shell) -> Result<(), Failure> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "quipdesk", &mut script);
    Ok(std::io::stdout().write_all(&script)?)
}

/// Writes a line of results to standard output.
#[cfg(any(feature = "bot", feature = "neural", feature = "study"))]
fn say(text: impl Display) -> std::io::Result<()> {
    writeln!(std::io::stdout(), "{}", printable(&text.to_string()))
}

/// Writes a message to standard error. If that is closed there is nobody left to tell.
fn tell(label: &str, message: impl Display) {
    let bold = anstyle::Style::new().bold();
    _ = writeln!(anstream::stderr(), "{bold}{label}:{bold:#} {}", printable(&message.to_string()));
}
