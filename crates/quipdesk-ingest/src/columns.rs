//! Finds fields among a table's columns by their usual names.

use crate::Cause;
use crate::clean::fold;

/// How many of the input's column names a message lists, and how much of each.
const SHOWN_NAMES: usize = 12;
const SHOWN_CHARS: usize = 40;

/// The fields to read from a table. The first is required.
///
/// Names match whatever their letter case, accents, spaces, hyphens and underscores.
///
/// ```
/// let spec = quipdesk_ingest::TableSpec::new("expression", &["saying", "provérbio"])
///     .field("weight", &["popularity", "peso"]);
/// ```
#[derive(Clone, Debug)]
pub struct TableSpec {
    fields: Vec<Field>,
    /// A table must have at least one of this many leading fields.
    required: usize,
    /// Whether a list with no header is refused.
    needs_header: bool,
}

#[derive(Clone, Debug)]
struct Field {
    name: String,
    /// Folded column names, the preferred one first.
    keys: Vec<String>,
}

/// For each field, the columns that may hold it, the preferred one first.
pub(crate) struct Binding(Vec<Vec<usize>>);

impl TableSpec {
    /// Starts with the required field, found under its `name` or else one of its `aliases`.
    pub fn new(name: &str, aliases: &[&str]) -> Self {
        Self { fields: Vec::new(), required: 1, needs_header: false }.field(name, aliases)
    }

    /// Adds an optional field.
    #[must_use]
    pub fn field(mut self, name: &str, aliases: &[&str]) -> Self {
        let keys = [name].iter().chain(aliases).map(|name| key(name)).collect();
        self.fields.push(Field { name: name.into(), keys });
        self
    }

    /// Lets any of the first `count` fields stand in for the required one.
    pub(crate) fn requiring_one_of(self, count: usize) -> Self {
        Self { required: count, ..self }
    }

    /// Refuses a plain list, for tables that are of no use without their other fields.
    #[must_use]
    pub fn requiring_header(self) -> Self {
        Self { needs_header: true, ..self }
    }

    pub(crate) fn needs_header(&self) -> bool {
        self.needs_header
    }

    pub(crate) fn position(&self, field: &str) -> Option<usize> {
        self.fields.iter().position(|known| known.name == field)
    }

    pub(crate) fn required_name(&self) -> &str {
        &self.fields[0].name
    }

    /// The values of a row that is only the first field.
    pub(crate) fn lone_value(&self, value: String) -> Vec<String> {
        let mut values = vec![String::new(); self.fields.len()];
        values[0] = value;
        values
    }

    pub(crate) fn bind(&self, columns: &[impl AsRef<str>]) -> Binding {
        let columns: &[_] = &columns.iter().map(|name| key(name.as_ref())).collect::<Vec<_>>();
        let named = |key| (0..columns.len()).filter(move |&column| &columns[column] == key);
        Binding(self.fields.iter().map(|f| f.keys.iter().flat_map(named).collect()).collect())
    }

    /// How many fields these columns provide, or `None` if the required one is not among them.
    pub(crate) fn fit(&self, columns: &[impl AsRef<str>]) -> Option<usize> {
        let Binding(fields) = self.bind(columns);
        let found = |fields: &[Vec<usize>]| fields.iter().filter(|f| !f.is_empty()).count();
        (found(&fields[..self.required]) > 0).then(|| found(&fields))
    }

    /// Binds a header, unless it lacks the required field or has it twice.
    pub(crate) fn bind_header(&self, header: &[impl AsRef<str>]) -> Result<Binding, Cause> {
        self.fit(header).ok_or_else(|| self.no_column(header))?;
        let binding = self.bind(header);
        match binding.0[0][..] {
            [a, b, ..] if key(header[a].as_ref()) == key(header[b].as_ref()) => {
                Err(Cause::RepeatedColumn(header[a].as_ref().into()))
            }
            _ => Ok(binding),
        }
    }

    pub(crate) fn no_column(&self, found: &[impl AsRef<str>]) -> Cause {
        let shorten = |name: &str| name.trim().chars().take(SHOWN_CHARS).collect();
        Cause::NoColumn {
            wanted: self.fields[..self.required].iter().map(|f| f.name.clone()).collect(),
            found: found.iter().take(SHOWN_NAMES).map(|name| shorten(name.as_ref())).collect(),
        }
    }
}

impl Binding {
    /// Each field's first filled cell, or an empty string.
    pub fn values(&self, cells: &[String]) -> Vec<String> {
        let filled = |&column: &usize| cells.get(column).filter(|cell| !cell.trim().is_empty());
        self.0.iter().map(|c| c.iter().find_map(filled).cloned().unwrap_or_default()).collect()
    }
}

/// The form in which two column names are compared.
pub(crate) fn key(name: &str) -> String {
    fold(name).filter(|&c| !c.is_whitespace() && !matches!(c, '_' | '-')).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spec() -> TableSpec {
        TableSpec::new("headline", &["título"]).field("date", &["published at"])
    }

    #[test]
    fn names_match_whatever_their_spelling() {
        assert_eq!(spec().fit(&[" TI\u{301}TULO ", "Published_At"]), Some(2));
        assert_eq!(spec().fit(&["titulo", "publishedAt"]), Some(2));
        assert_eq!(spec().fit(&["subtítulo", "date"]), None);
    }

    #[test]
    fn the_preferred_column_wins_unless_it_is_empty() {
        let binding = spec().bind(&["título", "headline"]);
        assert_eq!(binding.values(&["b".into(), "a".into()]), ["a", ""]);
        assert_eq!(binding.values(&["b".into(), " ".into()]), ["b", ""]);
    }

    #[test]
    fn a_repeated_column_is_not_guessed_at() {
        let repeated = spec().bind_header(&["Headline", "headline"]);
        assert!(matches!(repeated, Err(Cause::RepeatedColumn(_))));
    }
}
