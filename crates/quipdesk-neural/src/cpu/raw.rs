//! All of the crate's `unsafe`: mapping a file, filling a matrix without zeroing it first,
//! prefetching, and entering the two AVX-512 matmul kernels.
#![allow(unsafe_code)]
#![cfg_attr(not(target_arch = "x86_64"), allow(unused))]

use std::{fs::File, io, mem::MaybeUninit, ops::Range};

use memmap2::{Mmap, MmapOptions};
use rayon::prelude::*;

use super::tiled::{Ahead, ColumnScales, InputBlock, Tile, WeightBlock};
use super::words::Affine;

/// Maps a range of bytes of `file`.
pub fn map(file: &File, bytes: Range<usize>) -> io::Result<Mmap> {
    // SAFETY: sound unless the file is changed in place. This crate, the Hugging Face clients and
    // safetensors all write a new file and rename it.
    unsafe { MmapOptions::new().offset(bytes.start as u64).len(bytes.len()).map(file) }
}

/// Starts to fetch the first `count` floats of `values` into the cache, or does nothing.
#[inline(always)]
pub fn prefetch(values: &[f32], count: usize) {
    #[cfg(target_arch = "x86_64")]
    for at in (0..count).step_by(super::lanes::LANES) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: every x86-64 CPU has SSE, and a prefetch never faults.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(values.as_ptr().wrapping_add(at).cast()) };
    }
}

/// What is still empty of one row of a strip, which is filled from left to right.
pub struct RowWriter<'a>(&'a mut [MaybeUninit<f32>]);

impl RowWriter<'_> {
    /// Appends as many of `values` as there is room for.
    #[inline(always)]
    pub fn push(&mut self, values: &[f32]) {
        match self.0.split_off_mut(..values.len()) {
            Some(room) => _ = room.write_copy_of_slice(values),
            None => self.finish(values),
        }
    }

    /// Apart, so that the usual copy has a length known when compiling.
    #[cold]
    fn finish(&mut self, values: &[f32]) {
        let rest = std::mem::take(&mut self.0);
        rest.write_copy_of_slice(&values[..rest.len()]);
    }
}

/// Builds a row-major matrix in parallel vertical strips. `fill` gets a strip's number and rows.
///
/// # Panics
///
/// If `fill` leaves room in a row.
pub fn map_strips(
    (rows, width): (usize, usize),
    strip_width: usize,
    fill: impl Fn(usize, &mut [RowWriter]) + Sync,
) -> Vec<f32> {
    let mut out = Vec::with_capacity(rows * width);
    let mut strips: Vec<_> =
        (0..width.div_ceil(strip_width)).map(|_| Vec::with_capacity(rows)).collect();
    for row in out.spare_capacity_mut()[..rows * width].chunks_mut(width) {
        for (strip, part) in strips.iter_mut().zip(row.chunks_mut(strip_width)) {
            strip.push(RowWriter(part));
        }
    }
    strips.into_par_iter().enumerate().for_each(|(index, mut strip)| {
        fill(index, &mut strip);
        assert!(strip.iter().all(|row| row.0.is_empty()), "strip {index} was not filled");
    });
    // SAFETY: the writers covered every value, give up only what they have written, and are empty.
    unsafe { out.set_len(rows * width) };
    out
}

/// Proof that the CPU has AVX-512 with its bf16 and VNNI dot products.
#[derive(Clone, Copy, Debug)]
pub struct Avx512(());

impl Avx512 {
    pub fn detect() -> Option<Self> {
        #[cfg(target_arch = "x86_64")]
        if super::level().as_avx512().is_some()
            && is_x86_feature_detected!("avx512bf16")
            && is_x86_feature_detected!("avx512vnni")
        {
            return Some(Self(()));
        }
        None
    }

    /// Adds the product of bf16 `input` and `weights` to `tile`.
    pub fn bf16(self, tile: &mut Tile, input: &[InputBlock], weights: &[WeightBlock], next: Ahead) {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: `self` proves that the kernel's target features are present.
        unsafe {
            x86::bf16(tile, input, weights, next);
        }
    }

    /// Adds the product of 8-bit `input` and `weights`, scaled back to floats, to `tile`.
    pub fn int8(
        self,
        tile: &mut Tile,
        input: (&[InputBlock], &[Affine]),
        weights: (&[WeightBlock], &ColumnScales),
        next: Ahead,
    ) {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: `self` proves that the kernel's target features are present.
        unsafe {
            x86::int8(tile, input, weights, next);
        }
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use bytemuck::cast;

    use super::super::tiled::TILE_ROWS;
    use super::*;

    /// Folds every step of every block into the sums of a tile, which stay in registers.
    #[inline]
    #[target_feature(enable = "avx512f")]
    fn accumulate<Sum: Copy>(
        mut sums: [[Sum; 2]; TILE_ROWS],
        (input, weights, mut next): (&[InputBlock], &[WeightBlock], Ahead),
        dot: impl Fn(Sum, __m512i, __m512i) -> Sum,
    ) -> [[Sum; 2]; TILE_ROWS] {
        for (input, weights) in input.iter().zip(weights) {
            for line in next.next().unwrap_or_default() {
                _mm_prefetch::<_MM_HINT_T1>(std::ptr::from_ref(line).cast());
            }
            for (step, [left, right]) in weights.iter().enumerate() {
                for (sums, words) in sums.iter_mut().zip(input) {
                    let word = _mm512_set1_epi32(words[step].cast_signed());
                    *sums = [dot(sums[0], word, cast(*left)), dot(sums[1], word, cast(*right))];
                }
            }
        }
        sums
    }

    #[target_feature(enable = "avx512f,avx512bf16")]
    pub fn bf16(tile: &mut Tile, input: &[InputBlock], weights: &[WeightBlock], next: Ahead) {
        *tile = cast(accumulate(cast(*tile), (input, weights, next), |sum, input, weights| {
            // SAFETY: both types are 64 bytes of plain data.
            let halves = |words| unsafe { std::mem::transmute::<__m512i, __m512bh>(words) };
            _mm512_dpbf16_ps(sum, halves(input), halves(weights))
        }));
    }

    #[target_feature(enable = "avx512f,avx512vnni")]
    pub fn int8(
        tile: &mut Tile,
        (input, rows): (&[InputBlock], &[Affine]),
        (weights, columns): (&[WeightBlock], &ColumnScales),
        next: Ahead,
    ) {
        let zeros = [[_mm512_setzero_si512(); 2]; TILE_ROWS];
        let sums = accumulate(zeros, (input, weights, next), |sum, input, weights| {
            _mm512_dpbusd_epi32(sum, input, weights)
        });
        let [steps, totals]: [[__m512; 2]; 2] = cast([columns.steps, columns.totals]);
        for ((out, sums), row) in tile.iter_mut().zip(sums).zip(&rows[..TILE_ROWS]) {
            let mut floats: [__m512; 2] = cast(*out);
            for half in 0..2 {
                let offset = _mm512_mul_ps(totals[half], _mm512_set1_ps(row.low));
                let sum = _mm512_cvtepi32_ps(sums[half]);
                let sum = _mm512_fmadd_ps(sum, _mm512_set1_ps(row.step), offset);
                floats[half] = _mm512_fmadd_ps(sum, steps[half], floats[half]);
            }
            *out = cast(floats);
        }
    }
}
