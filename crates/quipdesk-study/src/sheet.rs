//! A survey as a spreadsheet: out to a rater, and back again.

use std::{
    collections::{BTreeMap, HashMap},
    io::{self, Write},
};

use itertools::Itertools;
use quipdesk_ingest::{CsvWriter, Record, Source, TableSpec, read_table};

use crate::{Design, Error, Form, Item, ItemId, Rating, design::wording, offer::stem};

/// Writes the items that are `wanted`, grouped by story, with an empty column for each question.
pub fn write<W: Write>(out: W, design: &Design, wanted: impl Fn(ItemId) -> bool) -> io::Result<W> {
    let mut sheet = CsvWriter::new(out, &[], &columns(design))?;
    let blanks = vec![String::new(); design.form.questions().len()];
    for (&id, item) in design.items.iter().filter(|&(&id, _)| wanted(id)) {
        sheet.write_row(&[], &[shown(design, id, item), blanks.clone()].concat())?;
    }
    sheet.into_inner()
}

/// Writes a row for each rating, with its rater and the systems that wrote the line. Not for raters.
pub fn write_ratings<W: Write>(out: W, design: &Design, ratings: &[Rating]) -> io::Result<W> {
    let mut authors: HashMap<Item, Vec<String>> = HashMap::new();
    for system in &design.systems {
        for (place, lines) in system.lines.iter().enumerate() {
            for (rank, line) in (1..).zip(lines) {
                let author = format!("{} #{rank}", system.name);
                authors.entry(design.item(place, line)).or_default().push(author);
            }
        }
    }
    let mut sheet =
        CsvWriter::new(out, &[], &[columns(design), vec!["rater", "systems"]].concat())?;
    for Rating { rater, item: id, answers, .. } in ratings {
        let item = &design.items[id];
        let systems = [&item.line].into_iter().chain(&item.rival).map(|line| {
            authors[&design.item(item.story.unwrap_or_default(), line)].iter().unique().join("; ")
        });
        let mut row = shown(design, *id, item);
        row.extend(answers.iter().map(u8::to_string));
        row.extend([rater.clone(), systems.format(" v. ").to_string()]);
        sheet.write_row(&[], &row)?;
    }
    sheet.into_inner()
}

fn columns(design: &Design) -> Vec<&'static str> {
    let story = (!design.stories.is_empty()).then_some("story");
    let rival = (design.form == Form::Pairwise).then_some("second line");
    let questions = design.form.questions().iter().map(|question| question.name.as_str());
    [Some("id"), story, Some("line"), rival].into_iter().flatten().chain(questions).collect()
}

fn shown(design: &Design, id: ItemId, item: &Item) -> Vec<String> {
    let texts = [design.story(item), Some(&item.line), item.rival.as_deref()];
    [id.to_string()].into_iter().chain(texts.into_iter().flatten().map(String::from)).collect()
}

/// Reads a filled sheet, or any table with its `id` and question columns. Unanswered rows are
/// passed over, and one bad row fails the whole.
///
/// The rater is named by the row's `rater` column, else by `rater`, else after the file.
pub fn read(source: &Source, design: &Design, rater: Option<&str>) -> Result<Vec<Rating>, Error> {
    let questions = design.form.questions();
    let spec = TableSpec::new("id", &["item", "item id"]).field("line", &[]).field("rater", &[]);
    let spec = questions.iter().fold(spec, |spec, question| spec.field(&question.name, &[]));
    let table = read_table(source, &spec.requiring_header())?;
    let found = table.columns().to_vec();
    let default_rater = rater.map_or_else(|| stem(source), String::from);

    let mut ratings = BTreeMap::new();
    let mut take = |record: Record| {
        if questions.iter().all(|question| record.get(&question.name).is_none()) {
            return Ok(());
        }
        let item = item(&record, design)?;
        let answers = questions.iter().map(|q| q.parse(record.get(&q.name).unwrap_or_default()));
        let answers: Vec<_> = answers.try_collect().map_err(|error| record.reject(error))?;
        let rater = record.get("rater").unwrap_or(&default_rater).to_owned();
        match ratings.insert((rater, item), answers.clone()) {
            Some(earlier) if earlier != answers => {
                Err(record.reject(format!("this rater has other answers for item {item} above")))
            }
            _ => Ok(()),
        }
    };
    let bad_rows = table.filter_map(|record| record.and_then(&mut take).err()).collect_vec();
    if !bad_rows.is_empty() {
        return Err(Error::BadRows(bad_rows));
    }
    if ratings.is_empty() {
        let wanted = questions.iter().map(|question| &question.name).join(", ");
        return Err(Error::EmptyColumn { origin: source.to_string(), wanted, found });
    }
    let rating = |((rater, item), answers)| Rating { rater, is_by_model: false, item, answers };
    Ok(ratings.into_iter().map(rating).collect())
}

/// Every survey numbers its items from 1, so a line that is given must be the item's own.
fn item(record: &Record, design: &Design) -> Result<ItemId, quipdesk_ingest::Error> {
    let given = record.required();
    let id = given.strip_suffix(".0").unwrap_or(given).parse().ok();
    let Some((&id, item)) = id.and_then(|id| design.items.get_key_value(&id)) else {
        return Err(record.reject(format!("this survey has no item {given}")));
    };
    if record.get("line").is_some_and(|line| wording(line) != wording(&item.line)) {
        return Err(
            record.reject(format!("in this survey item {id} is another line: {}", item.line))
        );
    }
    Ok(id)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::design::tests::design;

    fn survey() -> Design {
        design(
            Form::Judging,
            &[("secret", "Pão, \"caro\"", &["=1+1"]), ("other", "Rain", &["Dry"])],
        )
    }

    fn read_text(text: &str) -> Result<Vec<Rating>, Error> {
        read(&Source::memory("ana.csv", text), &survey(), None)
    }

    #[test]
    fn a_sheet_names_no_system_and_comes_back_filled() {
        let sheet = String::from_utf8(write(Vec::new(), &survey(), |_| true).unwrap()).unwrap();
        let expected = "\u{feff}id,story,line,sound,related,funny,usable\r\n\
                        1,\"Pão, \"\"caro\"\"\",'=1+1,,,,\r\n2,Rain,dry,,,,\r\n";
        assert_eq!(sheet, expected);
        let ratings = read_text(&sheet.replacen(",,,,", ",Yes,3,2.0,0", 1)).unwrap();
        let [Rating { rater, item: 1, answers, .. }] = &ratings[..] else { panic!("{ratings:?}") };
        assert_eq!((rater.as_str(), &answers[..]), ("ana", &[1, 3, 2, 0][..]));

        let key = write_ratings(Vec::new(), &survey(), &ratings).unwrap();
        assert!(key.ends_with(b"1,3,2,0,ana,secret #1\r\n"));
        assert_eq!(read(&Source::memory("all.csv", key), &survey(), None).unwrap(), ratings);
    }

    #[test]
    fn every_bad_row_is_named() {
        let sheet = "id,line,sound,related,funny,usable\n9,,1,1,1,1\n1,,1,4,1,1\n1,,1,1,1,\n\
                     2,wet,1,1,1,1\n2,,1,1,1,1\n2,,0,1,1,1";
        let expected = "nothing was imported:
  ana.csv, line 2: this survey has no item 9
  ana.csv, line 3: related should be 1 to 3, not \"4\"
  ana.csv, line 4: usable should be 0 to 1, not \"\"
  ana.csv, line 5: in this survey item 2 is another line: dry
  ana.csv, line 7: this rater has other answers for item 2 above";
        assert_eq!(read_text(sheet).unwrap_err().to_string(), expected);
        assert!(matches!(read_text("id,relevant\n1,1"), Err(Error::EmptyColumn { .. })));
    }
}
