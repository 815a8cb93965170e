//! Real feeds, pages and responses, which belong to their publishers and are not kept here.
//!
//! `QUIPDESK_SHARED=FOLDER cargo test -p quipdesk-ingest -- --ignored --nocapture`

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use quipdesk_core::Story;
use quipdesk_ingest::{ReadOptions, Source, read_stories};

fn data(path: &str) -> PathBuf {
    Path::new(&env::var_os("QUIPDESK_SHARED").expect("set QUIPDESK_SHARED")).join("data").join(path)
}

fn files(folder: &str) -> Vec<PathBuf> {
    let mut files: Vec<_> =
        fs::read_dir(data(folder)).unwrap().map(|f| f.unwrap().path()).collect();
    files.sort();
    assert!(!files.is_empty(), "{folder}");
    files
}

fn stories(path: &Path) -> Vec<Story> {
    let rows = read_stories(&Source::File(path.into()), &ReadOptions::default()).unwrap();
    let stories: Vec<_> = rows.map(|row| row.story.unwrap()).collect();
    assert!(!stories.is_empty(), "{path:?}");
    stories
}

fn word_f1(found: &str, expected: &str) -> f64 {
    let mut counts: HashMap<&str, [u32; 2]> = HashMap::new();
    for (side, text) in [found, expected].into_iter().enumerate() {
        for word in text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()) {
            counts.entry(word).or_default()[side] += 1;
        }
    }
    let shared: u32 = counts.values().map(|[a, b]| a.min(b)).sum();
    f64::from(2 * shared) / f64::from(counts.values().flatten().sum::<u32>())
}

#[test]
#[ignore = "needs QUIPDESK_SHARED"]
fn every_feed_keeps_its_accents() {
    for path in files("formats/feeds") {
        // Those that are not UTF-8 are all Latin-1.
        let source = String::from_utf8(fs::read(&path).unwrap())
            .unwrap_or_else(|error| error.as_bytes().iter().copied().map(char::from).collect());
        let source = html_escape::decode_html_entities(&source).into_owned();
        let source = html_escape::decode_html_entities(&source);
        let stories = stories(&path);
        let text: String = stories.iter().flat_map(|s| [s.headline.as_str(), &s.body]).collect();
        let accents: Vec<_> = text.chars().filter(|c| !c.is_ascii()).collect();
        println!("{}: {} stories, {} beyond ASCII", path.display(), stories.len(), accents.len());
        assert!(accents.iter().all(|&c| source.contains(c)), "{path:?}");
    }
}

#[test]
#[ignore = "needs QUIPDESK_SHARED"]
fn pages_give_their_expected_text() {
    let benchmark = files("formats/html/benchmark").into_iter().filter_map(|page| {
        let expected = format!("{}.expected.json", page.to_str()?.strip_suffix(".html.gz")?);
        let expected: serde_json::Value =
            serde_json::from_slice(&fs::read(expected).unwrap()).unwrap();
        Some((page, expected["articleBody"].as_str().unwrap().to_owned()))
    });
    let readability = files("formats/html/readability").into_iter().map(|folder| {
        let expected = fs::read_to_string(folder.join("expected.html")).unwrap();
        (folder.join("source.html"), dom_query::Document::from(expected).formatted_text().into())
    });
    let score = |(page, expected): (PathBuf, String)| {
        let story = &stories(&page)[0];
        let f1 = word_f1(&story.body, &expected);
        println!("{f1:.3} {}: {:?} {}", page.display(), story.date, story.headline);
        f1
    };
    let scores: Vec<_> = benchmark.chain(readability).map(score).collect();
    let mean = scores.iter().sum::<f64>() / scores.len() as f64;
    println!("mean word F1 of {} pages: {mean:.3}", scores.len());
    assert!(mean >= 0.9);
}

#[test]
#[ignore = "needs QUIPDESK_SHARED"]
fn newsapi_responses_give_whole_stories() {
    for story in files("formats/newsapi").iter().flat_map(|path| stories(path)) {
        assert!(story.date.is_some() && story.url.is_some(), "{story:?}");
        assert!(
            !story.body.ends_with("chars]") && !story.headline.ends_with(" - CNN"),
            "{story:?}"
        );
    }
}

#[test]
#[ignore = "needs QUIPDESK_SHARED"]
fn scraped_headlines_lose_their_debris() {
    for path in ["en/headlines.txt", "pt/headlines.txt"].map(data) {
        let stories = stories(&path);
        assert_eq!(stories.len(), fs::read_to_string(&path).unwrap().lines().count());
        for debris in [" - Renascença", "Em direto/", "AO MINUTO", "min read", "&nbsp;", "\u{200b}"]
        {
            assert_eq!(stories.iter().find(|story| story.headline.contains(debris)), None);
        }
    }
}
