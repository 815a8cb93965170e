//! Reads the Universal Dependencies treebanks.

use std::path::PathBuf;

use anyhow::Result;
use quipdesk_lang::{Lang, build::TaggedSentence};

use crate::paths;

/// The file of a split: `train`, `dev` or `test`.
pub fn path(lang: Lang, split: &str) -> PathBuf {
    let name = match lang {
        Lang::En => "en_ewt",
        Lang::Pt => "pt_bosque",
    };
    paths::data(format!("ud/{name}-ud-{split}.conllu.gz"))
}

/// Sentences in the tokens that quipdesk uses. A fused contraction such as "do" stays one token,
/// tagged as its first part.
pub fn read(lang: Lang, split: &str) -> Result<Vec<TaggedSentence>> {
    let text = paths::read(path(lang, split))?;
    text.split("\n\n").filter(|block| !block.trim().is_empty()).map(sentence).collect()
}

fn sentence(block: &str) -> Result<TaggedSentence> {
    let rows = block.lines().map(|line| line.split('\t').collect::<Vec<_>>());
    let mut rows = rows.filter(|cells| cells.len() > 3 && !cells[0].contains(['.', '#']));
    let mut sentence = Vec::new();
    while let Some(cells) = rows.next() {
        let Some((first, last)) = cells[0].split_once('-') else {
            sentence.push((cells[1].to_owned(), cells[3].parse()?));
            continue;
        };
        let parts: Vec<_> =
            rows.by_ref().take(last.parse::<usize>()? + 1 - first.parse::<usize>()?).collect();
        let is_fused = parts[0][3] == "ADP"
            || parts.iter().map(|part| part[1]).collect::<String>() != cells[1];
        if cells[1].contains('-') || !is_fused {
            for part in parts {
                sentence.push((part[1].to_owned(), part[3].parse()?));
            }
        } else {
            sentence.push((cells[1].to_owned(), parts[0][3].parse()?));
        }
    }
    Ok(sentence)
}
