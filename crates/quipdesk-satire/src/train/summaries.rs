//! The summaries that A-Context trains on, kept so that a resumed run need not write them again.

use std::{fs, io::Write, path::Path};

use quipdesk_neural::{Checkpoint, Summarizer};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use twox_hash::XxHash3_64;

use super::{Card, Event, pairs::Pair};
use crate::{Error, Result, prompt::one_line};

/// A line for each summary: the hash of its model and context, and itself, as JSON.
const FILE: &str = "summaries-v1.jsonl";
const SUMMARIES_AT_ONCE: usize = 16;

/// Replaces each context with its summary.
pub(super) fn condense(
    pairs: &mut [Pair],
    model: &Checkpoint,
    card: Card,
    folder: &Path,
    report: &mut impl FnMut(Event),
) -> Result<()> {
    let (summarizer, path) = (Summarizer::load(model)?, folder.join(FILE));
    let open = || fs::File::options().create(true).append(true).open(&path);
    let mut file = fs::create_dir_all(folder).and_then(|()| open()).map_err(Error::file(&path))?;
    // A line that a crash cut short does not parse, and its summary is written again.
    let kept = fs::read(&path).map_err(Error::file(&path))?;
    let kept = kept.split(|&byte| byte == b'\n').filter_map(|row| serde_json::from_slice(row).ok());
    let kept: FxHashMap<u64, String> = kept.collect::<Vec<(u64, String)>>().into_iter().collect();

    let (total, mut done) = (pairs.len(), 0);
    for pairs in pairs.chunks_mut(SUMMARIES_AT_ONCE) {
        let fresh = pairs.par_iter_mut().map(|pair| {
            let context = card.cut(&one_line(&pair.context)).to_owned();
            let key = XxHash3_64::oneshot(format!("{}\n{context}", model.name()).as_bytes());
            if let Some(summary) = kept.get(&key) {
                pair.context.clone_from(summary);
                return Ok(String::new());
            }
            pair.context = summarizer.summarize(&context)?;
            Ok(format!("\n{}", serde_json::json!([key, pair.context])))
        });
        file.write_all(fresh.collect::<Result<String>>()?.as_bytes())
            .map_err(Error::file(&path))?;
        done += pairs.len();
        report(Event::Summarized { done, total });
    }
    Ok(())
}
