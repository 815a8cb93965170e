//! Prints the stories in a file, URL or standard input as JSON Lines.
//!
//! `cargo run -p quipdesk-ingest --example stories -- FILE|URL|- [COLUMN]`

use std::error::Error;
use std::io::Write;
use std::process::ExitCode;

use quipdesk_ingest::{Output, ReadOptions, Source, is_closed_pipe, read_stories};
use serde_json::json;

fn main() -> ExitCode {
    run().unwrap_or_else(|error| {
        if is_closed_pipe(&*error) {
            return ExitCode::SUCCESS;
        }
        eprintln!("{error}");
        ExitCode::FAILURE
    })
}

fn run() -> Result<ExitCode, Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let source = arguments.next().map_or(Source::Stdin, |argument| Source::parse(&argument));
    let options = ReadOptions { column: arguments.next(), ..ReadOptions::default() };
    let mut output = Output::stdout();
    let mut status = ExitCode::SUCCESS;
    for row in read_stories(&source, &options)? {
        if let Some(warning) = row.warning {
            eprintln!("{warning}");
        }
        match row.story {
            Ok(story) => {
                let story = json!({
                    "id": story.id,
                    "url": story.url,
                    "date": story.date,
                    "headline": story.headline,
                    "text": story.body,
                });
                writeln!(output, "{story}")?;
            }
            Err(error) => {
                eprintln!("{error}");
                status = ExitCode::FAILURE;
            }
        }
    }
    output.finish()?;
    Ok(status)
}
