//! Reads a list of expressions.

use quipdesk_ingest::{Source, TableSpec, printable, read_table};
use quipdesk_lang::Lang;
use quipdesk_wordplay::Expression;

use crate::Error;

/// Far more than any language has sayings and well-known titles.
pub(crate) const MOST_EXPRESSIONS: usize = 500_000;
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

/// Reads expressions, one a line or one a row of a table. A bad row is an error.
pub fn read_expressions(source: &Source) -> Result<Vec<Expression>, Error> {
    read_expressions_with(source, Err)
}

/// The same, but `bad_row` decides whether a bad row stops the reading or is left out.
pub fn read_expressions_with(
    source: &Source,
    mut bad_row: impl FnMut(Error) -> Result<(), Error>,
) -> Result<Vec<Expression>, Error> {
    let columns = Expression::FIELDS.into_iter().zip(PORTUGUESE_COLUMNS);
    let spec = columns.fold(TableSpec::new("text", &TEXT_COLUMNS), |spec, (name, alias)| {
        spec.field(name, &[alias])
    });
    let mut expressions = Vec::new();
    for record in read_table(source, &spec)? {
        let row = record.and_then(|record| {
            Expression::from_row(&printable(record.required()), |field| record.get(field))
                .map_err(|error| record.reject(error))
        });
        match row {
            Ok(_) if expressions.len() == MOST_EXPRESSIONS => {
                return Err(Error::LongList(source.to_string()));
            }
            Ok(expression) => expressions.push(expression),
            Err(error) => bad_row(error.into())?,
        }
    }
    if expressions.is_empty() { Err(Error::EmptyList(source.to_string())) } else { Ok(expressions) }
}

/// The expressions that serve a language. A list that is nearly all in it serves whole, borrowed
/// phrases and all; a mixed one is sorted.
pub(crate) fn in_language(list: &[Expression], lang: Lang) -> Vec<&Expression> {
    let fitting: Vec<_> = list.iter().filter(|expression| expression.could_be(lang)).collect();
    if 10 * fitting.len() >= 9 * list.len() { list.iter().collect() } else { fitting }
}
