//! Sixteen floats at a time: loads that tolerate short tails, and the maths built on them.

use fearless_simd::{f32x16, prelude::*};

use super::vectorised;

/// Floats in one vector. Narrower CPUs use several registers, and so add up in the same order.
pub const LANES: usize = 16;
/// Adding this leaves the nearest integer, in two's complement, in the low bits of the float.
pub const ROUND: f32 = 12_582_912.0;

/// Where each vector of a slice of `len` floats starts.
#[inline(always)]
pub fn starts(len: usize) -> impl Iterator<Item = usize> {
    (0..len.div_ceil(LANES)).map(|index| index * LANES)
}

/// The vector at `at`, with zeros past the end.
#[inline(always)]
pub fn load<S: Simd>(simd: S, values: &[f32], at: usize) -> f32x16<S> {
    load_or(simd, values, at, 0.0)
}

/// The vector at `at`, with `padding` past the end.
#[inline(always)]
pub fn load_or<S: Simd>(simd: S, values: &[f32], at: usize, padding: f32) -> f32x16<S> {
    #[cold]
    fn padded(tail: &[f32], padding: f32) -> [f32; LANES] {
        std::array::from_fn(|lane| tail.get(lane).copied().unwrap_or(padding))
    }
    match values.get(at..at + LANES) {
        Some(full) => f32x16::from_slice(simd, full),
        None => f32x16::load_array(simd, padded(values.get(at..).unwrap_or_default(), padding)),
    }
}

/// Writes as much of `vector` as fits at `at`.
#[inline(always)]
pub fn store<S: Simd>(vector: f32x16<S>, values: &mut [f32], at: usize) {
    #[cold]
    fn store_tail(vector: [f32; LANES], tail: &mut [f32]) {
        tail.copy_from_slice(&vector[..tail.len()]);
    }
    match values.get_mut(at..at + LANES) {
        Some(full) => vector.store_slice(full),
        None => store_tail(vector.to_array(), &mut values[at..]),
    }
}

/// The polynomial with these coefficients, highest power first.
#[inline(always)]
pub fn polynomial<S: Simd, const N: usize>(x: f32x16<S>, coefficients: [f32; N]) -> f32x16<S> {
    let mut sum = f32x16::splat(x.simd, coefficients[0]);
    for &coefficient in &coefficients[1..] {
        sum = sum.mul_add(x, coefficient);
    }
    sum
}

/// `e^x` to about two units in the last place. Tiny results are zero, never a slow subnormal.
#[inline(always)]
pub fn exp<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    const LN_2_HIGH: f32 = 0.693_359_4;
    const LN_2_LOW: f32 = -2.121_944_4e-4;
    const SERIES: [f32; 6] =
        [0.008_289_29, 0.041_899_767, 0.166_676_52, 0.499_991_5, 0.999_999_7, 1.0];

    let clamped = f32x16::splat(x.simd, 80.0).min(x);
    let shifted = clamped.mul_add(std::f32::consts::LOG2_E, ROUND);
    let power = shifted - ROUND;
    let rest = power.mul_add(-LN_2_LOW, power.mul_add(-LN_2_HIGH, clamped));
    let series = polynomial(rest, SERIES);
    let two_to_the_power = f32x16::from_bits((shifted.to_bits() + 127) << 23);
    x.simd_lt(-60.0).select(f32x16::splat(x.simd, 0.0), series * two_to_the_power)
}

/// The sum of the products of two equally long slices.
#[inline(always)]
pub fn dot<S: Simd>(simd: S, a: &[f32], b: &[f32]) -> f32 {
    let mut sum = f32x16::splat(simd, 0.0);
    for at in starts(a.len()) {
        sum = load(simd, a, at).mul_add(load(simd, b, at), sum);
    }
    sum.reduce_sum()
}

/// The sum of a slice.
#[inline(always)]
pub fn sum<S: Simd>(simd: S, values: &[f32]) -> f32 {
    let mut sum = f32x16::splat(simd, 0.0);
    for at in starts(values.len()) {
        sum += load(simd, values, at);
    }
    sum.reduce_sum()
}

/// The largest value of a slice.
#[inline(always)]
pub fn max<S: Simd>(simd: S, values: &[f32]) -> f32 {
    let mut max = f32x16::splat(simd, f32::NEG_INFINITY);
    for at in starts(values.len()) {
        max = max.max(load_or(simd, values, at, f32::NEG_INFINITY));
    }
    max.reduce_max()
}

/// `out += weight * values`.
#[inline(always)]
pub fn add_scaled<S: Simd>(simd: S, out: &mut [f32], weight: f32, values: &[f32]) {
    for at in starts(out.len()) {
        store(load(simd, values, at).mul_add(weight, load(simd, out, at)), out, at);
    }
}

/// Turns the first `visible` scores, times `scale`, into probabilities, and the others into zeros.
#[inline(always)]
pub fn softmax<S: Simd>(simd: S, scores: &mut [f32], visible: usize, scale: f32) {
    const LANE: [f32; LANES] =
        [0., 1., 2., 3., 4., 5., 6., 7., 8., 9., 10., 11., 12., 13., 14., 15.];
    let hidden = f32x16::splat(simd, f32::NEG_INFINITY);
    let mut max = hidden;
    for at in starts(scores.len()) {
        let seen = f32x16::load_array(simd, LANE).simd_lt(visible.saturating_sub(at) as f32);
        let score = seen.select(load(simd, scores, at) * scale, hidden);
        max = max.max(score);
        store(score, scores, at);
    }
    let max = max.reduce_max();
    let mut total = f32x16::splat(simd, 0.0);
    for at in starts(scores.len()) {
        let weight = exp(load_or(simd, scores, at, f32::NEG_INFINITY) - max);
        total += weight;
        store(weight, scores, at);
    }
    let share = total.reduce_sum().recip();
    for at in starts(scores.len()) {
        store(load(simd, scores, at) * share, scores, at);
    }
}

/// The largest logit, and the sum of the exponentials of all the logits less that one.
pub fn max_and_total(logits: &[f32]) -> (f32, f32) {
    vectorised!(simd => {
        let (max, mut total) = (max(simd, logits), 0.0);
        // In parts, or the many tiny terms of a vocabulary would be lost beside the few large ones.
        for part in logits.chunks(32 * LANES) {
            let mut sums = f32x16::splat(simd, 0.0);
            for at in starts(part.len()) {
                sums += exp(load_or(simd, part, at, f32::NEG_INFINITY) - max);
            }
            total += f64::from(sums.reduce_sum());
        }
        (max, total as f32)
    })
}

/// What to subtract from `logits` to make them log-probabilities.
pub fn log_sum_exp(logits: &[f32]) -> f32 {
    let (max, total) = max_and_total(logits);
    max + total.ln()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cpu::testing::assert_close;

    #[test]
    fn exp_is_accurate_over_its_whole_range() {
        for x in (-590..790).map(|tenths| tenths as f32 / 10.0) {
            let actual = vectorised!(simd => exp(f32x16::splat(simd, x))[0]);
            assert!((actual / x.exp() - 1.0).abs() < 5e-7, "exp({x}) = {actual}");
        }
    }

    #[test]
    fn softmax_gives_hidden_scores_nothing() {
        let mut scores = [1.0; 21];
        scores[20] = 1e9;
        vectorised!(simd => softmax(simd, &mut scores, 20, 0.5));
        assert_close(&scores[..20], &[0.05; 20], 1e-6, "visible scores");
        assert_eq!(scores[20], 0.0);
    }

    #[test]
    fn log_sum_exp_survives_large_logits() {
        assert_eq!(log_sum_exp(&[1000.0, 1000.0, -1000.0]), 1000.0 + 2f32.ln());
    }
}
