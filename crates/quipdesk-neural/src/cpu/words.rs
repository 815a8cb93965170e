//! Floats rounded to bf16 or 8 bits and packed into the 32-bit words that dot instructions take.
//!
//! A word holds values that lie [`STEPS`] apart. Any order serves a dot product as long as both
//! sides agree, and this one takes no shuffles.

use fearless_simd::{f32x16, prelude::*, u32x16};

use super::lanes::{LANES, load, load_or, starts};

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

    /// The bytes for the vector at `at`, one in each lane.
    #[inline(always)]
    pub fn bytes<S: Simd>(self, simd: S, row: &[f32], at: usize) -> u32x16<S> {
        // Adding this leaves the nearest integer, in two's complement, in the low bits.
        const ROUND: f32 = 12_582_912.0;
        let above_low = load_or(simd, row, at, self.low) - self.low;
        above_low.mul_add(self.step.recip(), ROUND).to_bits() & 0xff
    }

    /// Values `32 * block..` of `row` as fours of bytes.
    #[inline(always)]
    pub fn block<S: Simd>(self, simd: S, row: &[f32], block: usize) -> [u32; STEPS] {
        let at = block * 2 * LANES;
        let pairs = self.bytes(simd, row, at) | (self.bytes(simd, row, at + LANES) << 16);
        let (low, high) = pairs.split();
        (low | (high << 8)).to_array()
    }
}

/// The least and greatest of `row` and zero.
#[inline(always)]
fn range<S: Simd>(simd: S, row: &[f32]) -> (f32, f32) {
    let (mut low, mut high) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 0.0));
    for at in starts(row.len()) {
        let values = load(simd, row, at);
        (low, high) = (low.min(values), high.max(values));
    }
    (low.reduce_min(), high.reduce_max())
}
