//! Fits the ranking weights to the paper's relevance votes, and cross-validates them.

use quipdesk_context::{Document, Kind, Query, Ranker, Signals};
use quipdesk_core::Story;
use quipdesk_ingest::TableSpec;
use quipdesk_lang::Lang;
use quipdesk_neural::SentenceEncoder;
use serde::Deserialize;

use crate::measured::{model, rows, tagger};

#[derive(Deserialize)]
struct Rated {
    title: String,
    text: String,
    votes: Vec<f32>,
}

#[test]
#[ignore = "needs models and data"]
fn dump() {
    let (tagger, encoder) =
        (tagger(), SentenceEncoder::load(&model(SentenceEncoder::DEFAULT_MODEL)));
    let ranker = Ranker::with_encoder(encoder.unwrap());
    let mut all: Vec<Vec<Signals>> = Vec::new();
    for row in rows("paper_retrieval.jsonl.gz", &TableSpec::new("headline", &[]).field("lede", &[]))
    {
        let story = Story { body: row.get("lede").unwrap().into(), ..Story::new(row.required()) };
        let rated: Vec<Rated> = serde_json::from_str(row.cells.last().unwrap()).unwrap();
        let passage = |Rated { title, text, votes }: &Rated| {
            assert!(!votes.is_empty());
            let is_news = !["", "Wikipedia"].contains(&title.as_str());
            let story =
                Story { body: text.clone(), ..Story::new(if is_news { title } else { "" }) };
            Document::new(story, Some(if is_news { Kind::News } else { Kind::Reference }))
        };
        let query = Query::new(&story, Lang::En, Some(&tagger)).unwrap();
        all.push(ranker.signals(&query, &rated.iter().map(passage).collect::<Vec<_>>()).unwrap());
    }
    println!("SIGNALS {}", serde_json::to_string(&all).unwrap());
}
