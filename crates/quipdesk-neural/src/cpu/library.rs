//! Matrix products in fp32 and 8 bits by `rten-gemm`, which has kernels for every common CPU.

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_tensor::Matrix;

use super::matmul::Source;
use super::words::{Affine, MIXED, level_out};
use super::{map_rows, row, vectorised};

type ByteGemm = GemmExecutor<u8, i8, i32>;

const SHAPES_AGREE: &str = "layers check their shapes when they are loaded";

/// The right side of a product.
pub enum Weights {
    Float(PackedBMatrix<f32>),
    /// With each column, the size of a step and the sum of its bytes.
    Byte(PackedBMatrix<i8>, Vec<(f32, f32)>),
}

impl Weights {
    /// Takes the product's columns from the rows of `source`, or else from its columns.
    pub fn float(source: &Source, from_rows: bool) -> Self {
        let values = source.to_vec();
        let matrix = Matrix::from_data([source.rows, source.width], &values[..]);
        let matrix = if from_rows { matrix.transposed() } else { matrix };
        Self::Float(GemmExecutor::<f32>::new().prepack_b(matrix))
    }

    /// Each row of `source` becomes a column of the product.
    pub fn byte(source: &Source) -> Self {
        let gemm = ByteGemm::new();
        // Without VNNI, x86 adds pairs of products in 16 bits, which full-range weights overflow.
        let limit = if gemm.may_saturate() { 63.0 } else { 127.0 };
        let (bytes, scales) = quantise(&source.to_vec(), source.width, Some(limit));
        let (bytes, depth) =
            (bytemuck::cast_slice::<_, i8>(&bytes), source.width.next_multiple_of(MIXED));
        let totals = bytes.chunks(depth).map(|row| row.iter().map(|&b| f32::from(b)).sum());
        let columns = scales.iter().map(|affine| affine.step).zip(totals).collect();
        let matrix = Matrix::from_data([source.rows, depth], bytes);
        Self::Byte(gemm.prepack_b(matrix.transposed()), columns)
    }

    /// The product of `input`, whose rows have `depth` values, and these weights.
    pub fn multiply(&self, input: &[f32], depth: usize) -> Vec<f32> {
        let rows = input.len() / depth;
        match self {
            Self::Float(weights) => {
                let (input, weights) =
                    (Matrix::from_data([rows, depth], input), GemmInputB::Packed(weights));
                let mut out = vec![0.0; rows * weights.cols()];
                GemmExecutor::<f32>::new()
                    .gemm(&mut out, GemmInputA::Unpacked(input), weights, GemmOptions::default())
                    .expect(SHAPES_AGREE);
                out
            }
            Self::Byte(weights, columns) => {
                let (bytes, scales) = quantise(input, depth, None);
                let input =
                    GemmInputA::Unpacked(Matrix::from_data([rows, weights.rows()], &bytes[..]));
                let mut sums = vec![0; rows * columns.len()];
                ByteGemm::new()
                    .gemm(&mut sums, input, GemmInputB::Packed(weights), GemmOptions::default())
                    .expect(SHAPES_AGREE);
                map_rows(rows, columns.len(), |index, out| {
                    let (Affine { low, step }, sums) =
                        (scales[index], row(&sums, out.len(), index));
                    let cells = out.iter_mut().zip(sums).zip(columns);
                    vectorised!(_ => for ((out, &sum), (column_step, total)) in cells {
                        *out = (sum as f32 * step + total * low) * column_step;
                    });
                })
            }
        }
    }
}

/// Levels each row and rounds it to bytes on its own scale: signed up to `limit`, or unsigned.
fn quantise(values: &[f32], width: usize, limit: Option<f32>) -> (Vec<u8>, Vec<Affine>) {
    let (mut bytes, mut scales, mut scratch) =
        (Vec::with_capacity(values.len()), Vec::new(), Vec::new());
    vectorised!(simd => for row in values.chunks(width) {
        let row = level_out(simd, row, &mut scratch);
        let affine = match limit {
            Some(limit) => Affine::signed(simd, row, limit),
            None => Affine::unsigned(simd, row),
        };
        for values in row.as_chunks().0 {
            bytes.extend_from_slice(bytemuck::cast_slice(&affine.block(simd, values)));
        }
        scales.push(affine);
    });
    (bytes, scales)
}
