//! The order in which examples are met.

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;

use super::{BatchSize, Example};
use crate::tasks::runs;

/// Examples are sorted by length within pools of this many batches, so that a batch holds similar
/// lengths but different company in each epoch.
const POOL_BATCHES: usize = 50;

/// Batches without end, one shuffled epoch after another. `examples` must not be empty.
pub fn batches(
    examples: &[Example],
    size: BatchSize,
    seed: u64,
) -> impl Iterator<Item = Vec<&Example>> {
    let (budget, cost): (usize, fn(&&Example) -> usize) = match size {
        BatchSize::Examples(count) => (count, |_| 1),
        BatchSize::TargetTokens(count) => (count, |example| example.targets()),
    };
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    std::iter::repeat_with(move || {
        let mut order: Vec<&Example> = examples.iter().collect();
        order.shuffle(&mut rng);
        let mut epoch = Vec::new();
        for pool in runs(&order, budget.saturating_mul(POOL_BATCHES), cost) {
            let mut pool = pool.to_vec();
            pool.sort_by_key(|example| example.tokens());
            epoch.extend(runs(&pool, budget, cost).into_iter().map(<[_]>::to_vec));
        }
        epoch.shuffle(&mut rng);
        epoch
    })
    .flatten()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lengths(size: BatchSize, seed: u64, count: usize) -> Vec<Vec<usize>> {
        let examples: Vec<_> =
            (1..=12).map(|n| Example::from_tokens(vec![0], vec![0; n])).collect();
        let batches = batches(&examples, size, seed).take(count);
        batches.map(|batch| batch.iter().map(|example| example.targets()).collect()).collect()
    }

    #[test]
    fn an_epoch_has_every_example_once_among_its_like() {
        let mut epoch = lengths(BatchSize::Examples(3), 1, 4);
        epoch.sort();
        assert_eq!(epoch, [[1, 2, 3], [4, 5, 6], [7, 8, 9], [10, 11, 12]]);
    }

    #[test]
    fn a_token_budget_is_kept() {
        let batches = lengths(BatchSize::TargetTokens(15), 1, 30);
        assert!(batches.iter().all(|batch| batch.iter().sum::<usize>() <= 15));
        assert!(batches.contains(&vec![1, 2, 3, 4, 5]));
    }

    #[test]
    fn the_seed_alone_decides_the_order() {
        let order = |seed| lengths(BatchSize::Examples(1), seed, 24);
        assert_eq!(order(1), order(1));
        assert_ne!(order(1), order(2));
        assert_ne!(order(1)[..12], order(1)[12..]);
    }
}
