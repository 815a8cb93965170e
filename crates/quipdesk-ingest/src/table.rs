//! Reads tables of anything but stories: expression lists, ratings, training pairs.

use std::fmt;
use std::sync::Arc;

use crate::clean::normalize;
use crate::formats::{Content, Entries, Entry};
use crate::{Cause, Error, Progress, Source, TableSpec};

/// The records of a source, in order. The records after a bad one are still read.
pub struct Table {
    schema: Arc<Schema>,
    entries: Entries,
    progress: Progress,
}

#[derive(Debug)]
struct Schema {
    origin: String,
    spec: TableSpec,
}

/// A row that has the required field.
#[derive(Clone, Debug)]
pub struct Record {
    /// The line or sheet row on which it starts, counted from 1.
    pub line: u64,
    /// The row as the user wrote it, a cell for each of [`Table::columns`].
    pub cells: Vec<String>,
    values: Vec<String>,
    schema: Arc<Schema>,
}

/// Opens a table in any of the known formats. Plain text gives the first field, one a line.
pub fn read_table(source: &Source, spec: &TableSpec) -> Result<Table, Error> {
    let locate = |cause: Cause| cause.within(source);
    let (content, progress) = Content::open(source).map_err(locate)?;
    let entries = content.entries(spec).map_err(locate)?;
    let schema = Arc::new(Schema { origin: source.to_string(), spec: spec.clone() });
    Ok(Table { schema, entries, progress })
}

impl Table {
    /// The user's own columns. Plain text has none.
    pub fn columns(&self) -> &[String] {
        &self.entries.columns
    }

    /// A handle for a progress bar.
    pub fn progress(&self) -> Progress {
        self.progress.clone()
    }
}

impl Iterator for Table {
    type Item = Result<Record, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let Entry { line, cells, values } = self.entries.rows.next()?;
        let record = values.and_then(|values| {
            let values: Vec<_> = values.iter().map(|value| normalize(value)).collect();
            if values[0].is_empty() {
                return Err(Cause::Missing(self.schema.spec.required_name().into()));
            }
            Ok(Record { line, cells, values, schema: Arc::clone(&self.schema) })
        });
        Some(record.map_err(|cause| cause.at(&self.schema.origin, line)))
    }
}

impl Record {
    /// The value of the required field: trimmed, composed (NFC) and never empty.
    pub fn required(&self) -> &str {
        &self.values[0]
    }

    /// The value of the field that the spec calls `field`, unless the row leaves it empty.
    pub fn get(&self, field: &str) -> Option<&str> {
        Some(self.values[self.schema.spec.position(field)?].as_str()).filter(|v| !v.is_empty())
    }

    /// An error that names this record's file and line, for a value the caller cannot use.
    pub fn reject(&self, reason: impl fmt::Display) -> Error {
        Cause::Rejected(reason.to_string()).at(&self.schema.origin, self.line)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(name: &str, text: &str) -> Vec<Result<Record, Error>> {
        let spec = TableSpec::new("expression", &["provérbio"]).field("weight", &["peso"]);
        read_table(&Source::memory(name, text), &spec).unwrap().collect()
    }

    #[test]
    fn a_plain_list_keeps_its_punctuation_and_labels() {
        let lines = ["Easy come, easy go", "\"Watch: this\", he said; twice - BBC News"];
        for name in ["list.txt", "list"] {
            let records = read(name, &lines.join("\n"));
            assert_eq!(records.iter().flatten().map(Record::required).collect::<Vec<_>>(), lines);
        }
    }

    #[test]
    fn a_markdown_fence_is_no_row() {
        for (name, rows) in [
            ("a.csv", "expression,weight\nPão,2"),
            ("a.jsonl", r#"{"expression": "Pão"}"#),
            ("a.txt", "Pão"),
        ] {
            let records = read(name, &format!("```csv\n{rows}\n```\n"));
            assert!(matches!(&records[..], [Ok(only)] if only.required() == "Pão"), "{records:?}");
        }
    }

    #[test]
    fn fields_are_found_composed_and_located() {
        let records = read("a.csv", "Peso;Proverbio\n2; Pa\u{303}o, pão \n3;\n;Queijo");
        let [Ok(bread), Err(missing), Ok(cheese)] = &records[..] else { panic!("{records:?}") };
        assert_eq!([bread.get("expression"), bread.get("weight")], [Some("Pão, pão"), Some("2")]);
        assert_eq!(missing.to_string(), "a.csv, line 3: no value for expression");
        assert_eq!(cheese.get("weight"), None);
        assert_eq!(cheese.reject("too short").to_string(), "a.csv, line 4: too short");
    }
}
