//! Products of activations and prepacked weights, in the number format a model asked for.

use std::cell::OnceCell;

use fearless_simd::{Simd, f32x16};

use super::activation::Activation;
use super::lanes::{load, starts, store};
use super::raw::Avx512;
use super::tiled::{self, Kernel};
use super::{add, library, map_rows, row, vectorised};

/// How weights are held and multiplied. Sums are always kept in 32 bits.
#[derive(Clone, Copy, Debug)]
pub enum Format {
    Float,
    /// 8 bits, on CPUs that lack the instructions of [`Kernel::Int8`].
    Byte,
    Tiled(Kernel),
}

impl Format {
    /// The fastest bf16 format on this CPU.
    pub fn bf16() -> Self {
        Self::Tiled(Avx512::detect().map_or(Kernel::Widening, Kernel::Bf16))
    }

    /// The fastest 8-bit format on this CPU.
    pub fn int8() -> Self {
        Avx512::detect().map_or(Self::Byte, |cpu| Self::Tiled(Kernel::Int8(cpu)))
    }
}

/// Fills a slice from the given row, starting at the given column.
type Read<'a> = dyn Fn(usize, usize, &mut [f32]) + Sync + 'a;

/// A matrix read piece by piece, so that packing it needs no second copy.
pub struct Source<'a> {
    pub rows: usize,
    pub width: usize,
    pub read: Box<Read<'a>>,
}

impl<'a> Source<'a> {
    pub fn of(values: &'a [f32], width: usize) -> Self {
        let read = move |index, start, out: &mut [f32]| {
            out.copy_from_slice(&row(values, width, index)[start..][..out.len()]);
        };
        Self { rows: values.len() / width, width, read: Box::new(read) }
    }

    pub fn to_vec(&self) -> Vec<f32> {
        map_rows(self.rows, self.width, |index, out| (self.read)(index, 0, out))
    }
}

/// Weights laid out for the kernel that will read them.
pub enum Packed {
    Library(library::Weights),
    Tiled(tiled::Weights),
}

impl Packed {
    /// For `x · sourceᵀ`, the forward pass of a linear layer.
    pub fn from_rows(format: Format, source: &Source) -> Self {
        match format {
            Format::Float => Self::Library(library::Weights::float(source, true)),
            Format::Byte => Self::Library(library::Weights::byte(source)),
            Format::Tiled(kernel) => Self::Tiled(tiled::Weights::from_rows(kernel, source)),
        }
    }

    /// For `x · source`, the backward pass. Gradients need more than 8 bits, and get bf16 instead.
    pub fn from_columns(format: Format, source: &Source) -> Self {
        match format {
            Format::Float => Self::Library(library::Weights::float(source, false)),
            Format::Byte | Format::Tiled(Kernel::Int8(_)) => {
                Self::from_columns(Format::bf16(), source)
            }
            Format::Tiled(kernel) => Self::Tiled(tiled::Weights::from_columns(kernel, source)),
        }
    }
}

/// Activations to multiply. They are rounded once, however many weights of one format they meet.
pub struct Input<'a> {
    values: &'a [f32],
    depth: usize,
    tiles: OnceCell<tiled::Input>,
}

impl<'a> Input<'a> {
    pub fn new(values: &'a [f32], depth: usize) -> Self {
        Self { values, depth, tiles: OnceCell::new() }
    }

    pub fn times(&self, weights: &Packed) -> Vec<f32> {
        multiply(&[(self, weights)], Finish::default())
    }
}

/// What happens to a product before it is stored, which saves further passes over it.
#[derive(Clone, Copy, Default)]
pub struct Finish<'a> {
    /// Added to every row. May be empty.
    pub bias: &'a [f32],
    /// Applied after the bias.
    pub activation: Option<Activation>,
    /// A matrix of the product's shape, added last.
    pub residual: Option<&'a [f32]>,
}

impl Finish<'_> {
    /// Does all but the bias to `sums`, which start at number `at` of the product's values.
    #[inline(always)]
    pub(super) fn apply<S: Simd>(self, mut sums: f32x16<S>, at: usize) -> f32x16<S> {
        if let Some(activation) = self.activation {
            sums = activation.value_and_slope(sums).0;
        }
        if let Some(residual) = self.residual {
            sums += load(sums.simd, residual, at);
        }
        sums
    }
}

/// The sum of the products of `terms`, with its `finish`.
pub fn multiply(terms: &[(&Input, &Packed)], finish: Finish) -> Vec<f32> {
    let (mut tiled_terms, mut products) = (Vec::new(), Vec::new());
    for (Input { values, depth, tiles }, weights) in terms {
        match weights {
            Packed::Library(weights) => products.push(weights.multiply(values, *depth)),
            Packed::Tiled(weights) => {
                let tiles = tiles.get_or_init(|| tiled::Input::new(weights.kernel, values, *depth));
                tiled_terms.push((tiles, weights));
            }
        }
    }
    let Some(mut sum) = products.pop() else { return tiled::multiply(&tiled_terms, finish) };
    products.iter().for_each(|product| add(&mut sum, product));
    if !finish.bias.is_empty() {
        sum.chunks_mut(finish.bias.len()).for_each(|row| add(row, finish.bias));
    }
    vectorised!(simd => for at in starts(sum.len()) {
        store(finish.apply(load(simd, &sum, at), at), &mut sum, at);
    });
    sum
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cpu::strided::transpose;
    use crate::cpu::testing::{assert_close, noise};

    fn formats() -> [(Format, f32); 5] {
        let portable = Format::Tiled(Kernel::Widening);
        let eight_bit = [Format::Byte, Format::int8()].map(|format| (format, 2e-2));
        [
            (Format::Float, 1e-6),
            (portable, 4e-3),
            (Format::bf16(), 5e-3),
            eight_bit[0],
            eight_bit[1],
        ]
    }

    #[test]
    fn every_format_multiplies_ragged_shapes() {
        for (rows, depth, columns) in [(1, 5, 3), (8, 32, 32), (13, 70, 45), (37, 129, 300)] {
            let (x, w, bias) =
                (noise(rows * depth, 1), noise(columns * depth, 2), noise(columns, 3));
            let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
            let expected: Vec<f32> = x
                .chunks(depth)
                .flat_map(|x| w.chunks(depth).zip(&bias).map(move |(w, b)| 2.0 * dot(x, w) + b))
                .collect();
            let turned = transpose(&w, depth);
            for (format, tolerance) in formats() {
                let by_rows = Packed::from_rows(format, &Source::of(&w, depth));
                let by_columns = Packed::from_columns(format, &Source::of(&turned, columns));
                for weights in [by_rows, by_columns] {
                    let input = Input::new(&x, depth);
                    let actual = multiply(
                        &[(&input, &weights), (&input, &weights)],
                        Finish { bias: &bias, ..Finish::default() },
                    );
                    assert_close(&actual, &expected, tolerance, &format!("{format:?} x {rows}"));
                }
            }
        }
    }

    #[test]
    fn a_row_comes_out_the_same_alone_and_in_a_batch() {
        let (x, w) = (noise(21 * 600, 1), noise(70 * 600, 2));
        for (format, _) in formats() {
            let weights = Packed::from_rows(format, &Source::of(&w, 600));
            let together = Input::new(&x, 600).times(&weights);
            let alone = Input::new(row(&x, 600, 17), 600).times(&weights);
            assert_eq!(alone, row(&together, 70, 17), "{format:?}");
        }
    }
}
