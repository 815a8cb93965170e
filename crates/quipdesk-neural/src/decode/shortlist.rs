//! The best few of a whole vocabulary's logits, found without sorting it.

use fearless_simd::prelude::*;

use crate::cpu::lanes::{LANES, load_or, log_sum_exp, starts};
use crate::cpu::vectorised;

/// The `count` best tokens that are not `forbidden`, best first and ties to the lower token, with
/// their log-probabilities.
pub fn likeliest(logits: &[f32], count: usize, forbidden: &[u32]) -> Vec<(u32, f32)> {
    let count = count.clamp(1, logits.len());
    let better = |a: &(u32, f32), b: &(u32, f32)| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0));
    let mut best = Vec::with_capacity(2 * count + LANES);
    let mut bar = f32::NEG_INFINITY;
    vectorised!(simd => for at in starts(logits.len()) {
        // Nearly every vector falls below the bar, and costs this one comparison.
        let mut above = load_or(simd, logits, at, f32::NEG_INFINITY).simd_gt(bar).to_bitmask();
        while above != 0 {
            let token = at as u32 + above.trailing_zeros();
            above &= above - 1;
            if !forbidden.contains(&token) {
                best.push((token, logits[token as usize]));
            }
        }
        if best.len() >= 2 * count {
            bar = best.select_nth_unstable_by(count - 1, better).1.1;
            best.truncate(count);
        }
    });
    best.sort_unstable_by(better);
    let norm = log_sum_exp(logits);
    best.iter().take(count).map(|&(token, logit)| (token, logit - norm)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cpu::testing::noise;

    #[test]
    fn agrees_with_a_full_sort() {
        // Rounded, so that there are ties.
        let logits: Vec<f32> = noise(1003, 1).iter().map(|x| (x * 40.0).round() + 0.5).collect();
        let mut sorted: Vec<u32> = (0..1003).collect();
        sorted.sort_by(|&a, &b| logits[b as usize].total_cmp(&logits[a as usize]));
        let forbidden = [sorted.remove(0), sorted.remove(5)];
        for count in [1, 7, 50, 5000] {
            let tokens: Vec<u32> =
                likeliest(&logits, count, &forbidden).iter().map(|c| c.0).collect();
            assert_eq!(tokens, sorted[..count.min(sorted.len())]);
        }
    }
}
