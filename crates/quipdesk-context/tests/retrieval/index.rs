//! The local index, and the ranking of what it offers.

use std::fs;

use quipdesk_context::{Addition, Context, Document, Index, Kind, Recipe, Retriever};
use quipdesk_core::Story;
use tempfile::TempDir;

use crate::{NASA, document, story};

fn library() -> Vec<Document> {
    let delay = "NASA said that its Moon landing faces a new delay.";
    vec![
        document("fresh", "Moon landing slips", delay, Some("2024-03-09")),
        document("copy", "Moon landing slips", delay, Some("2024-03-04")),
        document("old", "NASA wants the Moon", "A landing is years away.", Some("2023-03-09")),
        document(
            "fish",
            "Harbour report",
            "The trawlers were landing cod at dawn.",
            Some("2024-03-10"),
        ),
        document("nasa", "NASA", "NASA is a space agency.\nIts canteen is large.", None),
        document("pão", "Pão de Açúcar", "O Pão de Açúcar é um morro com um teleférico.", None),
    ]
}

fn add(index: &Index, documents: Vec<Document>) -> Vec<Addition> {
    let mut writer = index.writer().unwrap();
    let additions = documents.into_iter().map(|document| writer.add(document).unwrap()).collect();
    writer.finish().unwrap();
    additions
}

fn filled() -> (TempDir, Index) {
    let folder = TempDir::new().unwrap();
    let index = Index::open_or_create(folder.path()).unwrap();
    assert_eq!(add(&index, library()), [Addition::New; 6]);
    (folder, index)
}

fn retrieve(folder: &TempDir, story: &Story) -> Context {
    let retriever = Retriever::default().with_source(Index::open(folder.path()).unwrap());
    retriever.retrieve(story, None, 20).unwrap()
}

fn ids(context: &Context) -> Vec<&str> {
    context.documents.iter().map(|ranked| ranked.document.id.as_str()).collect()
}

#[test]
fn the_weeks_news_and_the_subjects_article_make_the_context() {
    let (folder, _) = filled();
    let context = retrieve(&folder, &story("", NASA, "", Some("2024-03-10")));
    assert_eq!(context.documents[0].document, library()[0]);
    let ids = ids(&context);
    assert!(ids.contains(&"fish") && !ids.contains(&"old") && !ids.contains(&"copy"), "{ids:?}");
    let expected = "NASA said that its Moon landing faces a new delay.\nNASA is a space agency.";
    assert_eq!(context.synthetic(Recipe::default()).text, expected);
}

#[test]
fn a_missing_date_on_either_side_lets_news_through() {
    let (folder, index) = filled();
    assert!(ids(&retrieve(&folder, &Story::new(NASA))).contains(&"old"));
    add(&index, vec![Document::new(story("undated", "Moon dust", "", None), Some(Kind::News))]);
    assert!(ids(&retrieve(&folder, &story("", NASA, "", Some("1999-01-01")))).contains(&"undated"));
}

#[test]
fn portuguese_is_found_and_query_syntax_is_only_text() {
    let (folder, _) = filled();
    let headline = r#"Teleférico do "Pão de Açúcar volta a parar: (id:nasa* AND -morro"#;
    assert_eq!(ids(&retrieve(&folder, &Story::new(headline)))[0], "pão");
}

#[test]
fn a_document_is_added_once_and_replaced_whole() {
    let (folder, index) = filled();
    let before = (index.passages(), index.fingerprint());
    assert_eq!(add(&Index::open(folder.path()).unwrap(), library()), [Addition::Known; 6]);
    assert_eq!(Index::open(folder.path()).unwrap().fingerprint(), before.1);

    let edited = document("nasa", "NASA", "NASA builds rockets.", None);
    let namesake = document("nasa", "Another file's row", "It only shares the id.", None);
    assert_eq!(add(&index, vec![edited, namesake]), [Addition::Replaced, Addition::New]);
    assert_eq!(index.passages(), before.0);
    assert_ne!(index.fingerprint(), before.1);
}

#[test]
fn an_unfinished_writer_blocks_others_and_leaves_no_trace() {
    let (_folder, index) = filled();
    let extra = || document("new", "New", "It is new.", None);
    let mut writer = index.writer().unwrap();
    writer.add(extra()).unwrap();
    assert!(index.writer().err().unwrap().to_string().ends_with("is adding to this index"));
    drop(writer);
    assert_eq!(add(&index, vec![extra()]), [Addition::New]);
}

#[test]
fn foreign_folders_and_other_versions_are_refused() {
    let refusal =
        |folder: &TempDir| Index::open_or_create(folder.path()).err().unwrap().to_string();
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("notes.txt"), "mine").unwrap();
    assert!(refusal(&folder).contains("holds other files"));

    let (folder, _) = filled();
    let manifest = folder.path().join("meta.json");
    let newer = fs::read_to_string(&manifest).unwrap().replace("quipdesk-1", "quipdesk-2");
    fs::write(manifest, newer).unwrap();
    assert!(refusal(&folder).contains("another program or version"));
}

/// A copy of an index that the first release wrote.
fn format_1() -> TempDir {
    let folder = TempDir::new().unwrap();
    for file in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/index-1")).unwrap() {
        let file = file.unwrap();
        fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
    }
    folder
}

#[test]
fn format_1_opens_whole() {
    let (folder, library) = (format_1(), library());
    let context = retrieve(&folder, &story("", NASA, "", Some("2024-03-10")));
    let url = Some("https://example.org/moon".into());
    assert_eq!(context.documents[0].document, Document { url, ..library[0].clone() });
    assert_eq!(ids(&context), ["fresh", "nasa", "nasa"]);
    assert_eq!(ids(&retrieve(&folder, &Story::new("Teleférico do Pão de Açúcar para"))), ["pão"]);
    let same = [0, 4, 5].map(|place| library[place].clone()).into();
    assert_eq!(add(&Index::open(folder.path()).unwrap(), same), [Addition::Known; 3]);
}

#[test]
fn damage_to_any_file_is_reported() {
    let folder = format_1();
    let files = fs::read_dir(&folder).unwrap().map(|file| file.unwrap().path());
    for file in files.filter(|file| file.extension().unwrap() != "json").collect::<Vec<_>>() {
        let whole = fs::read(&file).unwrap();
        let mut changed = whole.clone();
        changed[whole.len() / 4..][..6].fill(0xff);
        for damaged in [&changed, &whole[..whole.len() / 2]] {
            fs::write(&file, damaged).unwrap();
            let message = Index::open(folder.path()).err().expect("it is refused").to_string();
            assert!(message.contains("the index is damaged"), "{file:?}: {message}");
        }
        fs::write(&file, whole).unwrap();
    }
}
