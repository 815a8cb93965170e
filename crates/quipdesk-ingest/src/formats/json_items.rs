//! Splits a JSON document into its rows without building it in memory.

use std::collections::BTreeMap;
use std::iter;

use serde_json::value::RawValue;
use serde_json::{Deserializer, from_str};

use crate::limits::LINE_BYTES;
use crate::{Cause, Limit, TableSpec};

/// Where responses keep their rows, should they hold more than one list.
const LIST_NAMES: [&str; 6] = ["articles", "items", "stories", "results", "data", "rows"];

/// A line number and the JSON text of the row that starts on it.
pub(super) type Item = (u64, Result<String, Cause>);

/// The members of a list, of the list inside a response, or the values that follow one another.
pub(super) fn split(
    document: String,
    spec: &TableSpec,
) -> Result<impl Iterator<Item = Item> + Send + 'static, Cause> {
    let rows = rows_within(document.trim(), spec)?;
    let mut is_unclosed = rows.starts_with('[') && !rows.ends_with(']');
    let rows = rows.strip_prefix('[').map_or(rows, |list| list.strip_suffix(']').unwrap_or(list));
    let mut position = rows.as_ptr().addr() - document.as_ptr().addr();
    let end = position + rows.len();
    let (mut line, mut counted) = (1, 0);
    Ok(iter::from_fn(move || {
        let rest = document[position..end].trim_start_matches([',', ' ', '\t', '\r', '\n']);
        let start = end - rest.len();
        line += document[counted..start].matches('\n').count() as u64;
        counted = start;
        let item = match Deserializer::from_str(rest).into_iter::<&RawValue>().next() {
            Some(Ok(item)) if item.get().len() > LINE_BYTES => Err(Limit::Line.into()),
            Some(Ok(item)) => Ok(item.get().to_owned()),
            Some(Err(error)) => Err(malformed(&error)),
            None if is_unclosed => Err(Cause::malformed("JSON list", "it is cut short")),
            None => return None,
        };
        is_unclosed &= item.is_ok();
        // There is no finding the next item after a broken one.
        position = item.as_ref().map_or(end, |item| start + item.len());
        Some((line, item))
    }))
}

/// The parser counts lines from the start of the row, which would mislead beside the file's.
pub(super) fn malformed(error: &serde_json::Error) -> Cause {
    let message = error.to_string();
    Cause::malformed("JSON row", message.split(" at line ").next().unwrap_or_default())
}

/// The list that `json` is an envelope for, or else `json` itself.
fn rows_within<'a>(json: &'a str, spec: &TableSpec) -> Result<&'a str, Cause> {
    if json.is_empty() || json.starts_with('[') {
        return Ok(json);
    }
    let mut values = Deserializer::from_str(json).into_iter::<BTreeMap<String, &RawValue>>();
    let members = values.next().transpose().map_err(|e| Cause::malformed("JSON document", e))?;
    let Some(members) = members.filter(|_| values.byte_offset() == json.len()) else {
        return Ok(json);
    };
    let string = |name| members.get(name).and_then(|value| from_str::<String>(value.get()).ok());
    if string("status").as_deref() == Some("error") {
        return Err(Cause::Service(
            string("message").or_else(|| string("code")).unwrap_or_default(),
        ));
    }
    let lists = || members.values().map(|value| value.get()).filter(|value| value.starts_with('['));
    let mut named =
        LIST_NAMES.iter().filter_map(|&name| members.get(name)).map(|value| value.get());
    if let Some(list) = named.find(|value| value.starts_with('[')) {
        return Ok(list);
    }
    let scalars = members.iter().filter(|(_, value)| !value.get().starts_with('['));
    let is_row = spec.fit(&scalars.map(|(name, _)| name).collect::<Vec<_>>()).is_some();
    Ok(lists().next().filter(|_| !is_row && lists().count() == 1).unwrap_or(json))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn items(document: &str) -> Vec<String> {
        let items = split(document.into(), &TableSpec::new("title", &[])).unwrap();
        items.map(|(n, item)| format!("{n} {}", item.unwrap_or_else(|e| e.to_string()))).collect()
    }

    #[test]
    fn finds_the_rows_and_their_lines() {
        assert_eq!(items("\n[\"é\",\n\n 2]"), ["2 \"é\"", "4 2"]);
        assert_eq!(items("{\"title\": \"Feed\",\n\"items\": [{}]}"), ["2 {}"]);
        assert_eq!(items(r#"{"count": 1, "manchetes": ["a"]}"#), [r#"1 "a""#]);
        assert_eq!(items("{\n}\n{\n}"), ["1 {\n}", "3 {\n}"]);
    }

    #[test]
    fn a_story_with_tags_is_not_an_envelope() {
        let story = r#"{"title": "a", "tags": ["b"]}"#;
        assert_eq!(items(story), [format!("1 {story}")]);
    }

    #[test]
    fn a_cut_list_yields_what_it_has_and_says_so() {
        let expected = ["1 {}", "2 not a valid JSON row: EOF while parsing a string"];
        assert_eq!(items("[{},\n{\"ti"), expected);
        assert_eq!(items("[{},\n"), ["1 {}", "1 not a valid JSON list: it is cut short"]);
    }
}
