//! What `survey` and `eval` share: reading systems' outputs, and printing tables.

use std::{collections::HashMap, io::Write, path::Path};

use quipdesk::{
    ingest::{CsvWriter, Output, Source, printable},
    study::{Against, Offer, Table, read_offers},
};
use serde_json::Value;

use super::{
    Failure,
    options::{Format, OutputOptions},
    wrong_call,
};

/// A `[NAME=]FILE` argument.
#[derive(Clone)]
pub struct Named {
    pub name: Option<String>,
    pub source: Source,
}

impl From<&str> for Named {
    fn from(argument: &str) -> Self {
        // A path or a URL may have an equals sign of its own.
        let is_name = |name: &str| !name.contains(['/', '\\']) && !Path::new(argument).exists();
        let parts = argument.split_once('=').filter(|&(name, _)| !name.is_empty() && is_name(name));
        let source = Source::parse(parts.map_or(argument, |(_, file)| file));
        Self { name: parts.map(|(name, _)| name.into()), source }
    }
}

/// Reads every file. Two that are not named may not pass for one system.
pub fn read(files: &[Named], against: Against, fields: &[String]) -> Result<Vec<Offer>, Failure> {
    let (mut offers, mut origins) = (Vec::new(), HashMap::new());
    for Named { name, source } in files {
        for offer in read_offers(source, name.as_deref(), against, fields).map_err(wrong_call)? {
            let first =
                *origins.entry((offer.system.clone(), offer.story.clone())).or_insert(source);
            if first != source && name.is_none() {
                return Err(wrong_call(anyhow::anyhow!(
                    "{first} and {source} both hold the system {}; give each as NAME=FILE",
                    offer.system
                )));
            }
            offers.push(offer);
        }
    }
    Ok(offers)
}

/// Prints `text`, or else the rows of the tables that it shows.
pub fn print(
    text: &str,
    tables: &[Table],
    options: &OutputOptions,
    inputs: &[Source],
) -> Result<(), Failure> {
    let mut output = Output::open(options.output.as_deref(), inputs).map_err(wrong_call)?;
    let rows: Vec<Value> = tables.iter().flat_map(Table::objects).collect();
    match options.format() {
        Format::Text => write!(output, "{}", printable(text))?,
        Format::Jsonl => rows.iter().try_for_each(|row| writeln!(output, "{row}"))?,
        Format::Csv => {
            let merged: serde_json::Map<_, _> =
                rows.iter().filter_map(Value::as_object).flat_map(Clone::clone).collect();
            let columns: Vec<_> = merged.keys().collect();
            let mut csv = CsvWriter::new(output, &[], &columns)?;
            for row in &rows {
                csv.write_row(&[], &Vec::from_iter(columns.iter().map(|key| cell(&row[key]))))?;
            }
            output = csv.into_inner()?;
        }
    }
    Ok(output.finish()?)
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        number => number.to_string(),
    }
}
