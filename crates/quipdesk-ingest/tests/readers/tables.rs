//! Plain lines, CSV and TSV.

use jiff::civil::date;
use quipdesk_ingest::{DateOrder, ReadOptions, Source, read_stories};

use crate::{open, outline, refusal, stories};

#[test]
fn untidy_exports_read_like_a_clean_one() {
    let clean = stories("a.csv", "headline,date\n\"Pão, pão\",2024-03-25\nIt's on,2024-03-01\n");
    assert_eq!((clean[0].headline.as_str(), clean[1].date), ("Pão, pão", Some(date(2024, 3, 1))));
    let exports = [
        ("a.csv", "\u{feff}TÍTULO;Data\r\nPa\u{303}o, pão;25/03/2024\r\n;\r\nIt’s on;01/03/2024"),
        ("a.csv", "sep=;\nHeadlines\n\nManchete;Data;\nPão, pão;45376;\nIt's on;45352;"),
        ("a.txt", "Date\tTitle\r3/25/24\tPão, pão\r3/1/24\tIt's on\r"),
        ("piped", "title,date\n\"Pão, pão\",20240325\ntitle,date\nIt's on,20240301\n"),
    ];
    for (name, export) in exports {
        assert_eq!(stories(name, export), clean, "{export:?}");
    }
}

#[test]
fn the_users_cells_come_back_as_written() {
    let mut rows = open("a.csv", "Desk;Title;Note\nSport;Watch: Otters win\n");
    assert_eq!(rows.columns(), ["Desk", "Title", "Note"]);
    assert_eq!(rows.delimiter(), Some(b';'));
    assert_eq!(rows.next().unwrap().cells, ["Sport", "Watch: Otters win", ""]);
}

#[test]
fn bad_rows_name_their_line_and_the_rest_still_run() {
    let csv = "id,title\r\n\r\n1,\"Two\r\nlines\"\r\n2,\r\n3,Cats, dogs\r\n4,\"Open\r\n5,Lost\r\n\
               6,\"Lost too\"\r\n7,Last";
    let expected = [
        "3 Two lines",
        "a.csv, line 5: the story is empty: give a headline or an article",
        "a.csv, line 6: 3 cells under 2 column names; quote cells that hold the separator",
        "a.csv, line 7: a quote is not closed and swallows the rows down to line 9",
        "10 Last",
    ];
    assert_eq!(outline("a.csv", csv), expected);
}

#[test]
fn commas_and_quotes_in_a_list_are_text() {
    for name in ["a.txt", "piped"] {
        let expected = ["1 Title, date and venue set", "3 \"No\" wins; again"];
        assert_eq!(outline(name, "Title, date and venue set\n\n\"No\" wins; again"), expected);
    }
    assert_eq!(
        outline("a.csv", "title\nCats, dogs\n\"Hens, too\""),
        ["2 Cats, dogs", "3 Hens, too"]
    );
    assert_eq!(outline("a.csv", "Cats win\n\"Hens, too\""), ["1 Cats win", "2 Hens, too"]);
    assert_eq!(outline("a.tsv", "id\ttitle\n1\t\"No\" wins"), ["2 \"No\" wins"]);
}

#[test]
fn an_unusual_column_must_be_named() {
    let csv = "n,Chamada\n1,Otters win\n";
    assert_eq!(
        refusal("a.csv", csv),
        "a.csv: no column is named headline or text; found: n, Chamada"
    );
    let read = |name: &str, text: &str, column: &str| {
        let options = ReadOptions { column: Some(column.into()), ..ReadOptions::default() };
        read_stories(&Source::memory(name, text), &options).map(|mut rows| rows.next().unwrap())
    };
    assert_eq!(read("a.csv", csv, "chamada").unwrap().story.unwrap().headline, "Otters win");
    // A misspelt name must not turn the table into a list.
    assert!(read("piped", csv, "chamda").is_err());
    assert!(read("a.csv", "Chamada\nOtters win\n", "chamda").is_err());
}

#[test]
fn ambiguous_dates_stay_unknown_with_one_warning() {
    let source = Source::memory("a.csv", "title,date\nCats,01/02/2024\nDogs,03/04/2024\n");
    let read = |date_order| {
        let rows = read_stories(&source, &ReadOptions { date_order, column: None }).unwrap();
        rows.map(|row| (row.story.unwrap().date, row.warning.is_some())).collect::<Vec<_>>()
    };
    assert_eq!(read(None), [(None, true), (None, false)]);
    assert_eq!(read(Some(DateOrder::MonthFirst))[0], (Some(date(2024, 1, 2)), false));
}

#[test]
fn a_long_story_is_skipped_and_an_endless_line_stops_the_reading() {
    let [long, endless] = [2 << 20, 5 << 20].map(|length| "a".repeat(length));
    for name in ["a.txt", "a.csv"] {
        let expected = [
            format!("{name}, line 2: the story is longer than 1 MiB"),
            "3 Next".into(),
            format!("{name}, line 4: reading stopped at a line or row longer than 4 MiB"),
        ];
        assert_eq!(outline(name, format!("title\n{long}\nNext\n{endless}\nUnread")), expected);
    }
}
