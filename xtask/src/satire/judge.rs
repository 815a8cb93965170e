//! Fits the judge to model-labelled ratings of the writer's own lines, and to people's votes.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs::{self, File},
    io::{BufWriter, Write},
    path::PathBuf,
};

use anyhow::{Context, Result};
use quipdesk::{
    Brief, Lang, Story,
    neural::ModelStore,
    satire::{House, Judge, Pitch},
};
use quipdesk_core::Assignment;
use quipdesk_lang::plain_words;
use serde::Deserialize;
use serde_json::json;

use super::news;
use crate::{
    corpus,
    labels::{self, QUESTIONS},
    paths, python,
};

const LAYERS: [usize; 3] = [13, 19, 25];
const LINES_AT_ONCE: usize = 64;

/// A line with its answers to [`QUESTIONS`], each from 0 to 1.
type Rated = (String, [f32; 4]);

pub fn keep(ratings: PathBuf) -> Result<()> {
    let words = |text: &str| plain_words(text).collect::<Vec<_>>();
    let keys: BTreeMap<_, _> =
        news::for_judge()?.into_iter().map(|(key, it)| (words(&it), key)).collect();
    labels::add_ratings(labels::path("satire-ratings", Lang::En), ratings, |record| {
        let key = record.get("story").and_then(|story| keys.get(&words(story)));
        Ok(Some(key.ok_or_else(|| record.reject("not one of the judge's stories"))?.clone()))
    })
}

pub fn fit() -> Result<()> {
    let judge =
        Judge::reading_with(&House::load(&House::shipped(&ModelStore::from_env()?, |_| ())?)?);
    let folder = paths::scratch(Lang::En)?.join("judge");
    fs::create_dir_all(&folder)?;
    let mut signals = BufWriter::new(File::create(folder.join("signals.f32"))?);
    let (brief, mut rows) =
        (Brief { locale: Some(Lang::En.into()), ..Brief::default() }, Vec::new());
    for (headline, lines) in ratings()?.into_iter().chain([(String::new(), votes()?)]) {
        let story = Story::new(headline);
        let assignment = Assignment::new(&story, &brief)?;
        for lines in lines.chunks(LINES_AT_ONCE) {
            let texts: Vec<_> = lines.iter().map(|(text, _)| text.as_str()).collect();
            let read = judge.signals(&Pitch::new(&assignment, &[], ""), &texts, &LAYERS)?;
            read.iter().flatten().try_for_each(|value| signals.write_all(&value.to_le_bytes()))?;
        }
        rows.extend(
            lines
                .iter()
                .map(|(line, it)| json!({"story": story.headline, "line": line, "answers": it})),
        );
    }
    signals.flush()?;
    fs::write(folder.join("rows.json"), json!({"layers": LAYERS, "rows": rows}).to_string())?;
    python::run("judge.py", &[&folder, &super::folder("judge").join("weights.json")])
}

/// The rated lines of each story.
fn ratings() -> Result<BTreeMap<String, Vec<Rated>>> {
    let stories: BTreeMap<_, _> = news::for_judge()?.into_iter().collect();
    let (columns, mut rated) =
        ([&["line", "key"], &QUESTIONS[..]].concat(), BTreeMap::<_, Vec<_>>::new());
    for record in labels::records(labels::path("satire-ratings", Lang::En), &columns)? {
        let story =
            record.get("key").and_then(|key| stories.get(key)).context("an unknown story")?;
        let [sound, related, funny, usable] = labels::answers(&record)?;
        let answers = [sound == 1, related == 3, funny >= 2, usable == 1].map(f32::from);
        rated.entry(story.clone()).or_default().push((record.required().into(), answers));
    }
    Ok(rated)
}

/// Headlines that the paper's Mechanical Turk workers voted on, without those that were written for
/// our test contexts. They have no story, so only `sound` and `funny` are known.
fn votes() -> Result<Vec<Rated>> {
    #[derive(Deserialize)]
    struct Voted {
        headline: String,
        votes: Vec<Vote>,
    }
    #[derive(Deserialize)]
    struct Vote {
        coherent: u8,
        funny: u8,
    }
    // GPT-2's lines share only their first two words with the real headline.
    let opening = |text: &str| plain_words(text).take(2).collect::<Vec<_>>();
    let contexts = news::test_contexts()?;
    let published = contexts
        .iter()
        .flat_map(|row| ["onion", "e_context", "d_context", "a_context"].map(|it| &row[it]));
    let tested: BTreeSet<_> = published.filter_map(|line| line.as_str()).map(opening).collect();
    let voted = corpus::rows::<Voted>("en/paper_ratings.jsonl.gz")?.into_iter();
    let rated = voted.filter(|line| !tested.contains(&opening(&line.headline))).map(
        |Voted { headline, votes }| {
            let share = |holds: fn(&&Vote) -> bool| {
                votes.iter().filter(holds).count() as f32 / votes.len() as f32
            };
            (headline, [share(|vote| vote.coherent == 1), 0.0, share(|vote| vote.funny >= 2), 0.0])
        },
    );
    Ok(rated.collect())
}
