//! Reads a list of expressions.

use quipdesk_ingest::{Source, TableSpec, printable, read_table};
use quipdesk_wordplay::Expression;

use crate::Error;

/// Far more than any language has sayings and well-known titles.
const MOST_EXPRESSIONS: usize = 500_000;
const TEXT_COLUMNS: [&str; 10] = [
    "expression",
    "expressão",
    "texto",
    "saying",
    "proverb",
    "provérbio",
    "idiom",
    "phrase",
    "title",
    "título",
];
/// The Portuguese name of each of [`Expression::FIELDS`].
const PORTUGUESE_COLUMNS: [&str; 8] =
    ["tipo", "fama", "região", "tom", "situações", "significado", "pistas", "assuntos"];

/// Reads expressions, one a line or one a row of a table.
pub fn read_expressions(source: &Source) -> Result<Vec<Expression>, Error> {
    let columns = Expression::FIELDS.into_iter().zip(PORTUGUESE_COLUMNS);
    let spec = columns.fold(TableSpec::new("text", &TEXT_COLUMNS), |spec, (name, alias)| {
        spec.field(name, &[alias])
    });
    let expressions = read_table(source, &spec)?.enumerate().map(|(count, record)| {
        let record = record?;
        if count == MOST_EXPRESSIONS {
            return Err(
                record.reject(format!("a list holds {MOST_EXPRESSIONS} expressions at most"))
            );
        }
        Expression::from_row(&printable(record.required()), |field| record.get(field))
            .map_err(|error| record.reject(error))
    });
    Ok(expressions.collect::<Result<_, _>>()?)
}
