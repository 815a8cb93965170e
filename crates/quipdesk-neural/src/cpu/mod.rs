//! Vectorised, threaded arithmetic on plain slices.
//!
//! Threads only ever divide the *outputs* of a computation, and every row is computed the same way
//! wherever it sits, so results depend on neither the thread count nor the rest of the batch.

pub mod activation;
pub mod lanes;
mod library;
pub mod matmul;
pub mod raw;
pub mod strided;
mod tiled;
mod words;

use std::sync::LazyLock;

use fearless_simd::Level;
use rayon::prelude::*;

/// Elements below which handing work to another thread costs more than it saves.
const MIN_TASK: usize = 16 * 1024;

/// The widest instructions to use. `QUIPDESK_CPU=avx2` hides AVX-512, to test and time that path.
pub fn level() -> Level {
    static LEVEL: LazyLock<Level> = LazyLock::new(|| {
        let best = Level::new();
        #[cfg(target_arch = "x86_64")]
        if std::env::var_os("QUIPDESK_CPU").is_some_and(|cap| cap == "avx2") {
            return best.as_avx2().map_or(best, Level::Avx2);
        }
        best
    });
    *LEVEL
}

/// Compiles the body once per instruction set and runs the best version.
///
/// Only code inlined into the body gains from it, so the body calls no closures with vectors.
macro_rules! vectorised {
    ($simd:pat => $body:expr) => {
        fearless_simd::dispatch!($crate::cpu::level(), $simd => $body)
    };
}
pub(crate) use vectorised;

/// Runs `work` on a pool thread, from where each parallel step is far cheaper to start.
pub fn on_pool<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    rayon::scope(|_| work())
}

/// Builds a matrix row by row, in parallel when it is large enough.
pub fn map_rows(rows: usize, width: usize, fill: impl Fn(usize, &mut [f32]) + Sync) -> Vec<f32> {
    let mut out = vec![0.0; rows * width];
    out.par_chunks_mut(width)
        .enumerate()
        .with_min_len(MIN_TASK.div_ceil(width))
        .for_each(|(index, row)| fill(index, row));
    out
}

/// One row of a row-major matrix.
#[inline(always)]
pub fn row<T>(matrix: &[T], width: usize, index: usize) -> &[T] {
    &matrix[index * width..][..width]
}

/// `sum += values`.
pub fn add(sum: &mut [f32], values: &[f32]) {
    vectorised!(simd => lanes::add_scaled(simd, sum, 1.0, values));
}

/// The sum of the rows of a matrix.
pub fn sum_rows(matrix: &[f32], width: usize) -> Vec<f32> {
    let mut sums = vec![0.0; width];
    matrix.chunks(width).for_each(|row| add(&mut sums, row));
    sums
}

#[cfg(test)]
pub mod testing {
    use rand::{RngExt, SeedableRng};

    /// Repeatable values between -1 and 1.
    pub fn noise(count: usize, seed: u64) -> Vec<f32> {
        let mut rng = rand::rngs::ChaCha8Rng::seed_from_u64(seed);
        (0..count).map(|_| rng.random_range(-1.0..1.0)).collect()
    }

    /// Fails unless the distance between the two is within `tolerance` of the length of `expected`.
    #[track_caller]
    pub fn assert_close(actual: &[f32], expected: &[f32], tolerance: f32, what: &str) {
        assert_eq!(actual.len(), expected.len(), "{what}");
        let distance: f32 = actual.iter().zip(expected).map(|(a, e)| (a - e).powi(2)).sum();
        let length: f32 = expected.iter().map(|e| e * e).sum();
        let error = (distance / length).sqrt();
        assert!(error <= tolerance, "{what}: relative error {error}");
    }
}
