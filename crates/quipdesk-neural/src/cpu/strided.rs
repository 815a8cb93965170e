//! Small fp32 products read in place, for attention heads and LoRA gradients, whose operands are
//! used once and so would not repay packing.

use fearless_simd::prelude::*;

use super::vectorised;

const TILE_ROWS: usize = 8;

/// A window onto a row-major matrix.
#[derive(Clone, Copy)]
pub struct View<'a> {
    values: &'a [f32],
    stride: usize,
    pub rows: usize,
    pub width: usize,
}

impl<'a> View<'a> {
    pub fn new(values: &'a [f32], width: usize) -> Self {
        Self { values, stride: width, rows: values.len() / width, width }
    }

    /// `rows` rows from `start` on.
    pub fn rows(self, start: usize, rows: usize) -> Self {
        Self { values: &self.values[start * self.stride..], rows, ..self }
    }

    /// `width` columns from `start` on.
    pub fn columns(self, start: usize, width: usize) -> Self {
        Self { values: &self.values[start..], width, ..self }
    }

    #[inline(always)]
    pub fn row(self, index: usize) -> &'a [f32] {
        &self.values[index * self.stride..][..self.width]
    }

    /// Replaces `out` with the transpose, its rows padded with zeros to `width`.
    pub fn transpose_into(self, out: &mut Vec<f32>, width: usize) -> View<'_> {
        out.clear();
        out.resize(self.width * width, 0.0);
        // Eight rows at a time, so that each write fills a run of neighbours.
        let whole = self.rows / TILE_ROWS * TILE_ROWS;
        for start in (0..whole).step_by(TILE_ROWS) {
            let rows: [_; TILE_ROWS] = std::array::from_fn(|row| self.row(start + row));
            for (column, out) in (0..self.width).zip(out.chunks_exact_mut(width)) {
                out[start..][..TILE_ROWS].copy_from_slice(&rows.map(|row| row[column]));
            }
        }
        for row in whole..self.rows {
            for (out, &value) in out.chunks_exact_mut(width).zip(self.row(row)) {
                out[row] = value;
            }
        }
        View::new(out, width)
    }
}

/// The transpose of a row-major matrix.
pub fn transpose(values: &[f32], width: usize) -> Vec<f32> {
    let (view, mut out) = (View::new(values, width), Vec::new());
    view.transpose_into(&mut out, view.rows);
    out
}

/// Replaces `out` with `a · b`.
pub fn product<'a>(out: &'a mut Vec<f32>, a: View, b: View) -> &'a mut [f32] {
    out.clear();
    out.resize(a.rows * b.width, 0.0);
    add_product(out, a, b);
    out
}

/// `out += a · b`, where the rows of `out` are as wide as those of `b`.
pub fn add_product(out: &mut [f32], a: View, b: View) {
    vectorised!(simd => add_columns(simd, out, a, b));
}

#[inline(always)]
fn add_columns<S: Simd>(simd: S, out: &mut [f32], a: View, b: View) {
    let vector = S::f32s::LEN;
    let mut column = 0;
    // Only AVX-512 has the registers for two vectors of sums in each row.
    while vector == 16 && column + 2 * vector <= b.width {
        add_strip::<S, 2>(simd, out, a, b, column);
        column += 2 * vector;
    }
    while column + vector <= b.width {
        add_strip::<S, 1>(simd, out, a, b, column);
        column += vector;
    }
    for column in column..b.width {
        for row in 0..a.rows {
            let terms = a.row(row).iter().enumerate().map(|(depth, a)| a * b.row(depth)[column]);
            out[row * b.width + column] += terms.sum::<f32>();
        }
    }
}

#[inline(always)]
fn add_strip<S: Simd, const N: usize>(simd: S, out: &mut [f32], a: View, b: View, column: usize) {
    let (vector, zero) = (S::f32s::LEN, S::f32s::splat(simd, 0.0));
    let strip = b.columns(column, N * vector);
    for start in (0..a.rows).step_by(TILE_ROWS) {
        // A short last tile repeats its last row and drops the extra sums.
        let mut rows = [a.row(start); TILE_ROWS];
        for (offset, row) in rows.iter_mut().enumerate() {
            *row = a.row((start + offset).min(a.rows - 1));
        }
        let mut sums = [[zero; N]; TILE_ROWS];
        for depth in 0..a.width {
            let mut right = [zero; N];
            for (right, values) in right.iter_mut().zip(strip.row(depth).chunks_exact(vector)) {
                *right = S::f32s::from_slice(simd, values);
            }
            for (sums, row) in sums.iter_mut().zip(&rows) {
                for (sum, right) in sums.iter_mut().zip(right) {
                    *sum = right.mul_add(row[depth], *sum);
                }
            }
        }
        for (offset, sums) in sums.iter().enumerate() {
            if start + offset < a.rows {
                let out = &mut out[(start + offset) * b.width + column..][..N * vector];
                for (out, &sum) in out.chunks_exact_mut(vector).zip(sums) {
                    (sum + S::f32s::from_slice(simd, out)).store_slice(out);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cpu::testing::{assert_close, noise};

    #[test]
    fn multiplies_windows_of_any_shape() {
        let (a, b) = (noise(20 * 30, 1), noise(30 * 70, 2));
        for (rows, depth, width) in [(1, 1, 1), (8, 16, 32), (11, 23, 59)] {
            let a = View::new(&a, 30).rows(2, rows).columns(3, depth);
            let b = View::new(&b, 70).rows(1, depth).columns(5, width);
            let expected: Vec<f32> = (0..rows * width)
                .map(|at| (0..depth).map(|k| a.row(at / width)[k] * b.row(k)[at % width]).sum())
                .collect();
            assert_close(product(&mut Vec::new(), a, b), &expected, 1e-6, "product");
        }
    }

    #[test]
    fn transposes_across_the_tile_edge() {
        let values: Vec<f32> = (0..22).map(|value| value as f32).collect();
        let (even, odd): (Vec<f32>, Vec<f32>) =
            values.iter().partition(|&value| value % 2.0 == 0.0);
        assert_eq!(transpose(&values, 2), [even, odd].concat());
    }
}
