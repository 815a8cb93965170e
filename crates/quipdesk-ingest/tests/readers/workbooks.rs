//! Excel workbooks.

use std::io::{Cursor, Write};

use jiff::civil::date;
use quipdesk_core::Story;
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::{open, outline, refusal, stories};

/// The least that makes an `.xlsx`: one sheet of these rows, and one shared string.
fn workbook(rows: &str, shared: &str) -> Vec<u8> {
    let relation = |kind: &str, target: &str| {
        let kind =
            format!("http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}");
        format!(
            r#"<Relationships><Relationship Id="r" Type="{kind}" Target="{target}"/></Relationships>"#
        )
    };
    let members = [
        ("_rels/.rels", relation("officeDocument", "xl/workbook.xml")),
        ("xl/_rels/workbook.xml.rels", relation("worksheet", "worksheets/1.xml")),
        (
            "xl/workbook.xml",
            r#"<workbook><sheets><sheet name="A" r:id="r"/></sheets></workbook>"#.into(),
        ),
        ("xl/sharedStrings.xml", format!("<sst><si><t>{shared}</t></si></sst>")),
        ("xl/worksheets/1.xml", format!("<worksheet><sheetData>{rows}</sheetData></worksheet>")),
    ];
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, xml) in members {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(xml.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Both files hold a sheet of notes, then a sheet with a title above its header.
#[test]
fn finds_the_table_in_old_and_new_workbooks() {
    let expected = [
        Story { id: Some("1".into()), date: Some(date(2024, 2, 1)), ..Story::new("Pão sobe") },
        Story { id: Some("2".into()), ..Story::new("Otters take over marina") },
    ];
    let files: [&[u8]; 2] =
        [include_bytes!("fixtures/news.xlsx"), include_bytes!("fixtures/news.xls")];
    for bytes in files {
        assert_eq!(stories("upload", bytes), expected);
        assert_eq!(open("upload", bytes).columns(), ["ID", "Título", "Data"]);
        assert_eq!(outline("upload", bytes), ["4 Pão sobe", "6 Otters take over marina"]);
    }
}

#[test]
fn a_stray_cell_far_away_costs_nothing() {
    let rows =
        r#"<row><c r="A1" t="s"><v>0</v></c></row><row><c r="ZZ1048576" t="s"><v>0</v></c></row>"#;
    assert_eq!(outline("a.xlsx", workbook(rows, "Otters")), ["1 Otters", "1048576 Otters"]);
}

#[test]
fn one_long_string_repeated_is_refused() {
    let bomb =
        workbook(&r#"<row><c t="s"><v>0</v></c></row>"#.repeat(100_000), &"a".repeat(30_000));
    assert_eq!(
        refusal("a", bomb),
        "a: the workbook holds more than 256 MiB; save the sheet as CSV"
    );
}
