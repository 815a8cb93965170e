//! Reads what systems wrote: quipdesk's own JSON Lines, or any table.

use itertools::Itertools;
use quipdesk_ingest::{Cause, Record, Source, TableSpec, read_table};
use serde::Deserialize;

use crate::Error;

/// The lists in quipdesk's own output: that of the writing commands, and that of `context`.
const LISTS: [&str; 2] = ["suggestions", "documents"];
const LINE: &str = "line";
/// The first suggestion in quipdesk's own CSV.
const FIRST_LINE: &str = "line_1";
const STORY: [&str; 2] = ["story", "notícia"];
const HEADLINE: [&str; 4] = ["headline", "title", "manchete", "título"];

/// What one system wrote for one story.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Offer {
    /// The system's name.
    pub system: String,
    /// The story's identifier.
    pub id: Option<String>,
    /// What the lines are to be read against. Empty if that is nothing.
    pub story: String,
    /// The lines, best first. There may be none.
    pub lines: Vec<String>,
}

/// What lines are read against, which decides the column that is taken for the story.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Against {
    /// The story, or else its context.
    Story,
    /// The context, or else the story.
    Context,
    /// Each line stands alone, so a plain list will do.
    Nothing,
}

/// A suggestion, or a retrieved document.
#[derive(Deserialize)]
struct Listed {
    title: Option<String>,
    text: String,
}

/// Reads an offer from each row, or one for each of the `fields` if a table has a column a system.
///
/// A system is named by its field, else by the row's `system` column, else after the file. A `name`
/// replaces that, or goes before it if the file holds several. A `rank` column orders the rows.
pub fn read_offers(
    source: &Source,
    name: Option<&str>,
    against: Against,
    fields: &[String],
) -> Result<Vec<Offer>, Error> {
    let table = read_table(source, &spec(against, fields))?;
    let columns = table.columns().to_vec();
    let list = columns.iter().position(|column| LISTS.contains(&column.as_str()));
    // One column for the whole file, so that another cannot stand in for a missing line.
    let is_present = |name: &&str| columns.iter().any(|c| c.trim().to_lowercase() == *name);
    let line = against.line_columns().into_iter().find(is_present).unwrap_or(LINE);
    let default_name = name.map_or_else(|| stem(source), String::from);

    let mut offers = Vec::new();
    for record in table {
        let record = match record {
            Err(error) if against == Against::Nothing && is_blank(&error.cause) => continue,
            record => record?,
        };
        let rank = record.get("rank").unwrap_or("0");
        let rank = (rank.parse().ok().filter(|rank: &f64| rank.is_finite()))
            .ok_or_else(|| record.reject(format!("the rank is not a number: {rank}")))?;
        let story = match record.get("lede").filter(|_| list.is_some()) {
            _ if against == Against::Nothing => String::new(),
            Some(lede) if against == Against::Story => format!("{}\n{lede}", record.required()),
            _ => record.required().to_owned(),
        };
        let mut offer = |system: &str, lines| {
            let (id, story) = (record.get("story id").map(String::from), story.clone());
            offers.push((rank, Offer { system: system.into(), id, story, lines }));
        };
        let system = record.get("system").unwrap_or(&default_name);
        match list {
            Some(column) => offer(system, listed(&record, column)?),
            None if columns.is_empty() => offer(system, vec![record.required().into()]),
            None if fields.is_empty() => offer(system, lines(&record, line)),
            None => fields.iter().for_each(|field| offer(field, lines(&record, field))),
        }
    }
    offers.sort_by(|a, b| a.0.total_cmp(&b.0));
    let offers: Vec<_> = offers.into_iter().map(|(_, offer)| offer).collect();

    // A misspelt column must not pass for a system that wrote nothing.
    let written = || offers.iter().filter(|offer| !offer.lines.is_empty());
    let empty = match fields {
        _ if list.is_some() || columns.is_empty() => None,
        [] => written().next().is_none().then_some(LINE),
        _ => fields.iter().map(String::as_str).find(|f| written().all(|offer| offer.system != *f)),
    };
    match empty.or(offers.is_empty().then_some(LINE)) {
        Some(wanted) => Err(Error::EmptyColumn {
            origin: source.to_string(),
            wanted: wanted.into(),
            found: columns,
        }),
        None => Ok(named(offers, name)),
    }
}

/// Two files with the same columns must not pass for one system.
fn named(mut offers: Vec<Offer>, name: Option<&str>) -> Vec<Offer> {
    let Some(name) = name else { return offers };
    let is_one = offers.iter().map(|offer| &offer.system).all_equal();
    for Offer { system, .. } in offers.iter_mut().filter(|offer| offer.system != name) {
        *system = if is_one { name.into() } else { format!("{name}/{system}") };
    }
    offers
}

impl Against {
    /// The usual names of the story's column, the preferred one first.
    fn story_columns(self) -> Vec<&'static str> {
        match self {
            Self::Story => [&STORY[..], &HEADLINE, &["context"]].concat(),
            Self::Context => [&["context"], &STORY[..], &HEADLINE].concat(),
            Self::Nothing => Vec::new(),
        }
    }

    /// The same for the line's. Where there is no story, a headline is the line.
    fn line_columns(self) -> Vec<&'static str> {
        let headline = if self == Self::Nothing { &HEADLINE[..] } else { &[] };
        [&[LINE, FIRST_LINE, "linha", "output"], headline, &["text"]].concat()
    }
}

fn spec(against: Against, fields: &[String]) -> TableSpec {
    let lines: Vec<_> = fields.iter().map(String::as_str).chain(against.line_columns()).collect();
    let required: Vec<_> = lines.iter().copied().unique_by(|name| name.to_lowercase()).collect();
    let mut story = against.story_columns();
    story.retain(|name| !fields.iter().any(|field| field.eq_ignore_ascii_case(name)));
    let spec = match story.split_first() {
        Some((name, aliases)) => TableSpec::new(name, aliases).requiring_header(),
        None if fields.is_empty() => TableSpec::new(required[0], &required[1..]),
        None => TableSpec::new(required[0], &required[1..]).requiring_header(),
    };
    let spec = (spec.field("story id", &["id"]).field("lede", &[]))
        .field("system", &["sistema"])
        .field("rank", &[]);
    lines.iter().fold(spec, |spec, column| spec.field(&slot(column), &[column]))
}

/// The field for a column of lines, under a name that no other can have.
fn slot(column: &str) -> String {
    format!("lines in {column}")
}

fn is_blank(cause: &Cause) -> bool {
    matches!(cause, Cause::Missing(_))
}

/// A cell of several lines, which is also how a JSON list is read, gives them all.
fn lines(record: &Record, column: &str) -> Vec<String> {
    let lines = record.get(&slot(column)).unwrap_or_default().lines().map(str::trim);
    lines.filter(|line| !line.is_empty()).map(String::from).collect()
}

fn listed(record: &Record, column: usize) -> Result<Vec<String>, Error> {
    let list: Vec<Listed> = match record.cells[column].as_str() {
        "" => Vec::new(),
        json => serde_json::from_str(json)
            .map_err(|_| record.reject("expected a list of objects that each have a text"))?,
    };
    let shown = |Listed { title, text }| match title {
        Some(title) => format!("{title}\n{text}").trim().to_owned(),
        None => text,
    };
    Ok(list.into_iter().map(shown).collect())
}

/// A file's name without its folder or extensions.
pub(crate) fn stem(source: &Source) -> String {
    let path = source.to_string();
    let name = path.rsplit(['/', '\\']).next().unwrap_or_default().trim_end_matches(".gz");
    name.rsplit_once('.').map_or(name, |(stem, _)| stem).to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(name: &str, text: &str, against: Against, fields: &[&str]) -> Vec<String> {
        let fields: Vec<_> = fields.iter().map(|&field| field.to_owned()).collect();
        match read_offers(&Source::memory(name, text), None, against, &fields) {
            Ok(offers) => (offers.iter())
                .map(|offer| format!("{}|{}|{}", offer.system, offer.story, offer.lines.join("+")))
                .collect(),
            Err(error) => vec![error.to_string()],
        }
    }

    #[test]
    fn a_report_keeps_its_ranks_and_its_withheld_stories() {
        let reports = r#"{"headline": "Pão sobe", "suggestions": [{"text": "B"}, {"text": "A"}]}
                         {"headline": "Flood", "withheld": "grim", "suggestions": []}"#;
        let offers = read("runs/v1.2.jsonl", reports, Against::Story, &["ignored"]);
        assert_eq!(offers, ["v1.2|Pão sobe|B+A", "v1.2|Flood|"]);
    }

    #[test]
    fn a_table_has_a_row_or_a_column_for_each_system() {
        let long = "Story;System;Rank;Line\nFees;a;2;Second\nFees;a;1;First\nFees;b;1;";
        assert_eq!(
            read("t.csv", long, Against::Story, &[]),
            ["a|Fees|First", "b|Fees|", "a|Fees|Second"]
        );
        let wide = r#"{"context": "Fees", "headline": "Theirs", "ours": ["One", "Two"]}"#;
        let offers = read("t.jsonl", wide, Against::Story, &["headline", "ours"]);
        assert_eq!(offers, ["headline|Fees|Theirs", "ours|Fees|One+Two"]);
    }

    #[test]
    fn a_given_name_keeps_files_with_the_same_columns_apart() {
        let table = Source::memory("t.csv", "story,system,line,joke,gag\nFees,ours,A,B,C");
        for (fields, expected) in [("", "new"), ("joke", "new"), ("joke gag", "new/joke new/gag")] {
            let fields = fields.split_whitespace().map(String::from).collect_vec();
            let offers = read_offers(&table, Some("new"), Against::Story, &fields).unwrap();
            assert_eq!(offers.iter().map(|offer| &offer.system).join(" "), expected);
        }
    }

    #[test]
    fn lines_that_stand_alone_may_be_a_plain_list() {
        assert_eq!(
            read("l.txt", "One\nTwo, too", Against::Nothing, &[]),
            ["l||One", "l||Two, too"]
        );
        assert_eq!(read("l.csv", "id,headline\n1,One\n2,", Against::Nothing, &[]), ["l||One"]);
        let both = "headline,line\nFees,One\nRain,";
        assert_eq!(read("l.csv", both, Against::Nothing, &[]), ["l||One", "l||"]);
    }

    #[test]
    fn our_own_csv_gives_its_first_line_and_keeps_the_users_context() {
        let table = "headline,context,line_1,line_2\nTheirs,Fees,One,Two\nOther,Rain,,";
        assert_eq!(read("e.csv", table, Against::Nothing, &[]), ["e||One", "e||"]);
        assert_eq!(read("e.csv", table, Against::Context, &[]), ["e|Fees|One", "e|Rain|"]);
    }

    #[test]
    fn a_misspelt_column_is_not_a_silent_system() {
        let refusal = "t.csv: no row has a value for ousr; the columns are: story, ours";
        assert_eq!(read("t.csv", "story,ours\nFees,One", Against::Story, &["ousr"]), [refusal]);
        assert!(read("t.csv", "story,ours\nFees,One", Against::Story, &[])[0].contains("for line"));
    }
}
