//! Models put to work on text.

mod embed;
mod generate;
mod score;
mod summarize;
mod tag;

use rayon::prelude::*;

use crate::Result;
pub use crate::model::Prompt;
pub use embed::SentenceEncoder;
pub use generate::{Completion, Generator, Reading};
pub use score::PairScorer;
pub use summarize::Summarizer;
pub use tag::{Entity, EntityTagger};

/// Tokens that an encoder takes at once: enough to repay reading its weights, and few enough that
/// their activations stay in the cache.
const GROUP_TOKENS: usize = 256;

/// Cuts `items` into runs whose sizes add up to at most `budget`, or that hold a single item.
pub fn runs<T>(items: &[T], budget: usize, size: impl Fn(&T) -> usize) -> Vec<&[T]> {
    let (mut runs, mut start, mut total) = (Vec::new(), 0, 0);
    for (index, item) in items.iter().enumerate() {
        if index > start && total + size(item) > budget {
            runs.push(&items[start..index]);
            (start, total) = (index, 0);
        }
        total += size(item);
    }
    runs.extend((start < items.len()).then(|| &items[start..]));
    runs
}

/// Applies `work` to groups of sequences in parallel, and joins the results in order.
fn in_groups<T: Sync, R: Send>(
    sequences: &[T],
    tokens: impl Fn(&T) -> usize,
    work: impl Fn(&[T]) -> Result<Vec<R>> + Sync + Send,
) -> Result<Vec<R>> {
    let groups = runs(sequences, GROUP_TOKENS, tokens);
    let results: Result<Vec<_>> =
        crate::cpu::on_pool(|| groups.into_par_iter().with_max_len(1).map(work).collect());
    Ok(results?.into_iter().flatten().collect())
}

#[cfg(test)]
mod tests {
    #[test]
    fn runs_fill_the_budget_and_isolate_what_exceeds_it() {
        let runs = super::runs(&[9, 2, 3, 1, 4], 5, |&size| size);
        assert_eq!(runs, [&[9][..], &[2, 3], &[1, 4]]);
        assert!(super::runs(&[], 5, |&size| size).is_empty());
    }
}
