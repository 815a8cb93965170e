//! Floats rounded to bf16 or 8 bits and packed into the 32-bit words that dot instructions take.
//!
//! A word holds values that lie [`STEPS`] apart. Any order serves a dot product as long as both
//! sides agree, and this one takes no shuffles.

use fearless_simd::{f32x16, prelude::*, u32x16};

use super::lanes::{LANES, ROUND, load};

/// Words in one block of a row.
pub const STEPS: usize = 8;

/// Rounds to the nearest bf16, ties to even, leaving it in the high half of each lane.
#[inline(always)]
pub fn round_bf16<S: Simd>(values: f32x16<S>) -> u32x16<S> {
    let bits = values.to_bits();
    (bits + ((bits >> 16) & 1) + 0x7fff) & 0xffff_0000
}

/// Values `16 * block..` of `row` as pairs of bf16.
#[inline(always)]
pub fn bf16_block<S: Simd>(simd: S, row: &[f32], block: usize) -> [u32; STEPS] {
    let (low, high) = round_bf16(load(simd, row, block * LANES)).split();
    ((low >> 16) | high).to_array()
}

/// Values that [`level_out`] mixes among themselves.
pub const MIXED: usize = 8 * LANES;

/// Rotates `row` so that each value is shared out among 32 others, padding it to whole groups.
///
/// One outsized value would otherwise set a row's scale and leave few steps for the rest. Inputs
/// and weights get the same Walsh-Hadamard rotation, so their dot products do not change.
#[inline(always)]
pub fn level_out<'a, S: Simd>(simd: S, row: &[f32], out: &'a mut Vec<f32>) -> &'a [f32] {
    const HALVES: [f32; LANES] =
        [1., 1., 1., 1., 1., 1., 1., 1., -1., -1., -1., -1., -1., -1., -1., -1.];
    const ODD: [f32; LANES] =
        [1., -1., 1., -1., 1., -1., 1., -1., 1., -1., 1., -1., 1., -1., 1., -1.];
    out.resize(row.len().next_multiple_of(MIXED), 0.0);
    for (group, out) in row.chunks(MIXED).zip(out.as_chunks_mut::<MIXED>().0) {
        let group: &[f32; MIXED] = match group.try_into() {
            Ok(whole) => whole,
            Err(_) => &std::array::from_fn(|at| group.get(at).copied().unwrap_or(0.0)),
        };
        let mut vectors = [f32x16::splat(simd, 0.0); MIXED / LANES];
        for (index, vector) in vectors.iter_mut().enumerate() {
            let x = load(simd, group, index * LANES) * 32f32.sqrt().recip();
            let x = x.mul_add(HALVES, x.rotate_elements_left::<8>());
            *vector = x.mul_add(ODD, x.reverse());
        }
        for gap in [1, 2, 4] {
            for pair in 0..vectors.len() / 2 {
                let low = pair / gap * 2 * gap + pair % gap;
                let (a, b) = (vectors[low], vectors[low + gap]);
                (vectors[low], vectors[low + gap]) = (a + b, a - b);
            }
        }
        for (vector, out) in vectors.iter().zip(out.as_chunks_mut().0) {
            vector.store_array(out);
        }
    }
    out
}

/// How bytes stand for floats: `value = low + step * byte`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Affine {
    pub low: f32,
    pub step: f32,
}

impl Affine {
    /// Spreads the range of `row` over the unsigned bytes.
    #[inline(always)]
    pub fn unsigned<S: Simd>(simd: S, row: &[f32]) -> Self {
        let (low, high) = range(simd, row);
        Self { low, step: ((high - low) / 255.0).max(f32::MIN_POSITIVE) }
    }

    /// Keeps zero at zero and maps the largest magnitude in `row` to `limit`.
    #[inline(always)]
    pub fn signed<S: Simd>(simd: S, row: &[f32], limit: f32) -> Self {
        let (low, high) = range(simd, row);
        Self { low: 0.0, step: (high.max(-low) / limit).max(f32::MIN_POSITIVE) }
    }

    /// Thirty-two `values` as fours of bytes.
    #[inline(always)]
    pub fn block<S: Simd>(self, simd: S, values: &[f32; 4 * STEPS]) -> [u32; STEPS] {
        let first = (load(simd, values, 0) - self.low).mul_add(self.step.recip(), ROUND);
        let second = (load(simd, values, LANES) - self.low).mul_add(self.step.recip(), ROUND);
        let (low, high) = ((first.to_bits() & 0xff) | ((second.to_bits() & 0xff) << 16)).split();
        (low | (high << 8)).to_array()
    }
}

/// The least and greatest of a levelled `row` and zero.
#[inline(always)]
fn range<S: Simd>(simd: S, row: &[f32]) -> (f32, f32) {
    let (mut low, mut high) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 0.0));
    for pair in row.as_chunks::<{ 2 * LANES }>().0 {
        let (a, b) = (load(simd, pair, 0), load(simd, pair, LANES));
        (low, high) = (low.min(a.min(b)), high.max(a.max(b)));
    }
    (low.reduce_min(), high.reduce_max())
}
