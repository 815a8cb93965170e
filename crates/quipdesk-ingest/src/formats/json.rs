//! Rows of JSON: JSON Lines, lists, JSON Feed and NewsAPI responses.

use serde_json::{Map, Value};

use super::json_items::{Item, malformed};
use super::{Entries, Entry, sample};
use crate::columns::Binding;
use crate::limits::COLUMNS;
use crate::{Cause, Limit, TableSpec};

/// What NewsAPI leaves in the place of a withdrawn article.
const WITHDRAWN: &str = "[Removed]";

/// Reads objects or bare strings. The columns are the keys of the first rows.
pub(super) fn read(
    mut items: impl Iterator<Item = Item> + Send + 'static,
    spec: &TableSpec,
) -> Result<Entries, Cause> {
    let top = sample(items.by_ref(), |(_, json)| json.as_ref().map_or(0, String::len));
    let mut columns = Vec::new();
    let objects = top.iter().flat_map(|(_, json)| json).flat_map(|json| serde_json::from_str(json));
    for key in objects.flat_map(|object: Map<_, _>| object.into_iter().map(|(key, _)| key)) {
        if !columns.contains(&key) {
            columns.push(key);
            Limit::Columns.check(columns.len(), COLUMNS)?;
        }
    }
    if !columns.is_empty() && spec.fit(&columns).is_none() {
        return Err(spec.no_column(&columns));
    }
    let mut rows = Rows {
        spec: spec.clone(),
        columns: columns.clone(),
        keys: Vec::new(),
        binding: spec.bind(&columns[..0]),
    };
    let entries = top.into_iter().chain(items).filter_map(move |item| rows.entry(item));
    Ok(Entries::new(columns, entries))
}

struct Rows {
    spec: TableSpec,
    columns: Vec<String>,
    /// The last row's keys and their binding. Rows may differ, but seldom do.
    keys: Vec<String>,
    binding: Binding,
}

impl Rows {
    fn entry(&mut self, (line, json): Item) -> Option<Entry> {
        let mut cells = vec![String::new(); self.columns.len()];
        let value = json.and_then(|json| serde_json::from_str(&json).map_err(|e| malformed(&e)));
        let values = match value {
            Ok(Value::Object(object)) if object.get("title").is_some_and(|t| t == WITHDRAWN) => {
                return None;
            }
            Ok(Value::Object(object)) => {
                for (cell, column) in cells.iter_mut().zip(&self.columns) {
                    *cell = object.get(column).map(cell_text).unwrap_or_default();
                }
                Ok(self.values(&object))
            }
            Ok(Value::String(text)) => Ok(self.spec.lone_value(text)),
            Ok(_) => Err(Cause::malformed("JSON row", "expected an object or a string")),
            Err(cause) => Err(cause),
        };
        Some(Entry { line, cells, values })
    }

    fn values(&mut self, object: &Map<String, Value>) -> Vec<String> {
        if !object.keys().eq(&self.keys) {
            self.keys = object.keys().cloned().collect();
            self.binding = self.spec.bind(&self.keys);
        }
        self.binding.values(&object.values().map(field_text).collect::<Vec<_>>())
    }
}

/// A value as the user would want it back in a table.
fn cell_text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// A value as text to work with.
fn field_text(value: &Value) -> String {
    match value {
        Value::Array(paragraphs) => {
            paragraphs.iter().map(field_text).collect::<Vec<_>>().join("\n")
        }
        // NewsAPI's `source` and WordPress's `title` wrap their text.
        Value::Object(wrapper) => {
            wrapper.get("name").or(wrapper.get("rendered")).map(cell_text).unwrap_or_default()
        }
        scalar => cell_text(scalar),
    }
}
