//! What holds for any input. `PROPTEST_CASES` sets how many are tried.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use quipdesk_core::Story;
use quipdesk_ingest::{
    CsvWriter, ReadOptions, Source, parse_date, printable, read_stories, story_from_text,
};
use serde_json::json;
use unicode_normalization::is_nfc;

use crate::open;

const NAMES: [&str; 7] = ["a.txt", "a.csv", "a.tsv", "a.json", "a.jsonl", "a.html", "piped"];

/// Pieces that steer random text into the parsers' branches, split at `~`.
const SYNTAX: &str = "\n~\r\n~\r~,~;~\t~\"~ ~ - ~: ~. ~{~}~[~]~(~)~title~date~{\"title\":\"~\"}~\
    \"items\":[~<p>~</p>~<html>~<rss>~<channel><item><title>~</title></item></channel></rss>~\
    <?xml version='1.0' encoding='latin1'?>~&amp;~&#27;~\x1b[~\x1b]~\u{200b}~\u{301}~Watch~\
    BBC News~4 min read~02:57 ~8H ago~Mar~25~2024~/~[+9 chars]~https://~Pão~ AO MINUTO:";

fn text() -> impl Strategy<Value = String> {
    let syntax = prop::sample::select(SYNTAX.split('~').collect::<Vec<_>>()).prop_map(String::from);
    let piece = prop_oneof![3 => syntax, 1 => any::<char>().prop_map(String::from)];
    prop::collection::vec(piece, 0..40).prop_map(|pieces| pieces.concat())
}

fn assert_clean(story: &Story) {
    assert!(story.headline.contains(char::is_alphanumeric), "{story:?}");
    for line in story.body.lines().chain([story.headline.as_str()]) {
        assert!(
            is_nfc(line) && line == line.trim() && !line.contains(char::is_control),
            "{story:?}"
        );
    }
}

/// Reads what can be read: rows come in order, as wide as the header, with clean stories.
fn assert_well_formed(name: &str, bytes: &[u8]) {
    let Ok(rows) = read_stories(&Source::memory(name, bytes), &ReadOptions::default()) else {
        return;
    };
    let (width, mut last) = (rows.columns().len(), 1);
    for row in rows {
        assert!(row.line >= last && row.cells.len() == width, "{row:?}");
        last = row.line;
        match row.story {
            Ok(story) => assert_clean(&story),
            Err(error) => assert_eq!(error.line, Some(row.line)),
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_gives_well_formed_rows(text in text()) {
        for name in NAMES {
            assert_well_formed(name, text.as_bytes());
        }
        assert_well_formed("a.csv", format!("title,date\n{text}").as_bytes());
        let row = json!({"title": text, "text": text.to_lowercase(), "summary": text, "date": text});
        assert_well_formed("a.json", row.to_string().as_bytes());
    }

    #[test]
    fn a_damaged_file_gives_well_formed_rows(damage in prop::collection::vec(any::<(u16, u8)>(), 1..8)) {
        let files: [&[u8]; 3] = [
            include_bytes!("fixtures/news.xlsx"),
            include_bytes!("fixtures/news.xls"),
            include_bytes!("fixtures/article.html"),
        ];
        for file in files {
            let mut bytes = file.to_vec();
            for &(at, byte) in &damage {
                bytes[usize::from(at) % file.len()] = byte;
            }
            assert_well_formed("upload", &bytes);
        }
    }

    #[test]
    fn a_pasted_story_is_clean(text in text()) {
        if let Ok(story) = story_from_text(&text) {
            assert_clean(&story);
        }
    }

    #[test]
    fn printable_text_stays_as_it_is(text in text()) {
        let once = printable(&text);
        prop_assert!(!once.contains('\x1b'));
        prop_assert_eq!(printable(&once), once.as_ref());
    }

    #[test]
    fn what_is_written_reads_back(cells in prop::collection::vec("[a-zé][a-zé,;\"\t\n ]{0,12}", 1..9)) {
        let mut csv = CsvWriter::new(Vec::new(), &[], &["id", "note", "title"]).unwrap();
        for cell in &cells {
            csv.write_row(&[], &["1", cell, cell]).unwrap();
        }
        let read: Vec<_> = open("a.csv", csv.into_inner().unwrap()).map(|row| row.cells[2].clone()).collect();
        prop_assert_eq!(read, cells);
    }

    #[test]
    fn unambiguous_dates_read_back(year in 1970i16..2060, month in 1i8..=12, day in 1i8..=28) {
        let date = jiff::civil::date(year, month, day);
        for format in ["%F", "%a, %d %b %Y", "%B %-d, %Y", "%d.%m.%y", "%Y%m%d"] {
            prop_assert_eq!(parse_date(&date.strftime(format).to_string()), Some(date));
        }
    }
}
