//! Matrix products over bf16 or 8-bit weights, one register tile at a time.
//!
//! Weights are laid out once in panels of [`PANEL`] output columns, in the order the kernels read
//! them. A panel is fetched from memory while the one before it is multiplied by every tile of
//! input rows, so a decoding step waits for the slower of memory and arithmetic, not for both.

use bytemuck::{Pod, Zeroable, cast, cast_slice, zeroed_vec};
use fearless_simd::prelude::*;
use rayon::prelude::*;

use super::lanes::{LANES, load};
use super::matmul::{Finish, Source};
use super::raw::{Avx512, map_strips, prefetch};
use super::words::{Affine, MIXED, STEPS, bf16_block, level_out, round_bf16};
use super::{MIN_TASK, row, vectorised};

pub const TILE_ROWS: usize = 8;
const PANEL: usize = 2 * LANES;

/// A cache line of words, one for each of sixteen columns.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Line([u32; LANES]);

pub type WeightBlock = [[Line; 2]; STEPS];
pub type InputBlock = [[u32; STEPS]; TILE_ROWS];
pub type Tile = [[f32; PANEL]; TILE_ROWS];
/// Lines to prefetch, a few with each block.
pub type Ahead<'a> = std::slice::Chunks<'a, Line>;

/// For each column of an 8-bit panel, the size of a step and the sum of its bytes.
#[derive(Clone, Copy, Default)]
pub struct ColumnScales {
    pub steps: [f32; PANEL],
    pub totals: [f32; PANEL],
}

/// The instructions that multiply a tile.
#[derive(Clone, Copy, Debug)]
pub enum Kernel {
    /// bf16 weights widened in registers, for any CPU.
    Widening,
    Bf16(Avx512),
    Int8(Avx512),
}

impl Kernel {
    fn blocks(self, depth: usize) -> usize {
        match self {
            Self::Int8(_) => depth.next_multiple_of(MIXED) / (4 * STEPS),
            Self::Widening | Self::Bf16(_) => depth.div_ceil(2 * STEPS),
        }
    }
}

/// The right side of a product.
pub struct Weights {
    pub kernel: Kernel,
    columns: usize,
    blocks_per_panel: usize,
    blocks: Vec<WeightBlock>,
    scales: Vec<ColumnScales>,
}

impl Weights {
    fn zeroed(kernel: Kernel, columns: usize, depth: usize) -> Self {
        let (panels, blocks_per_panel) = (columns.div_ceil(PANEL), kernel.blocks(depth));
        let blocks = zeroed_vec(panels * blocks_per_panel);
        Self { kernel, columns, blocks_per_panel, blocks, scales: vec![Default::default(); panels] }
    }

    /// Each row of `source` becomes a column of the product.
    pub fn from_rows(kernel: Kernel, source: &Source) -> Self {
        let mut weights = Self::zeroed(kernel, source.rows, source.width);
        let panels = weights.blocks.par_chunks_mut(weights.blocks_per_panel);
        panels.zip(&mut weights.scales).enumerate().for_each(|(panel, (blocks, scales))| {
            let mut values = vec![0.0; source.width];
            for column in 0..PANEL.min(source.rows - panel * PANEL) {
                (source.read)(panel * PANEL + column, 0, &mut values);
                vectorised!(simd => pack_column(simd, kernel, &values, column, blocks, scales));
            }
        });
        weights
    }

    /// Each column of `source` becomes a column of the product. Only for the bf16 kernels.
    pub fn from_columns(kernel: Kernel, source: &Source) -> Self {
        const GROUP: usize = 8 * PANEL;
        let mut weights = Self::zeroed(kernel, source.width, source.rows);
        let per_panel = weights.blocks_per_panel;
        let groups = weights.blocks.par_chunks_mut(per_panel * GROUP / PANEL);
        groups.enumerate().for_each(|(group, blocks)| {
            let width = GROUP.min(source.width - group * GROUP);
            let mut values = [0.0; GROUP];
            for depth in 0..source.rows {
                (source.read)(depth, group * GROUP, &mut values[..width]);
                let shift = if depth % (2 * STEPS) < STEPS { 16 } else { 0 };
                let panels = blocks.chunks_mut(per_panel).enumerate();
                vectorised!(simd => for (panel, blocks) in panels {
                    let lines = &mut blocks[depth / (2 * STEPS)][depth % STEPS];
                    for (half, Line(words)) in lines.iter_mut().enumerate() {
                        let halves = round_bf16(load(simd, &values, panel * PANEL + half * LANES));
                        let earlier = fearless_simd::u32x16::load_array(simd, *words);
                        *words = (earlier | (halves >> shift)).to_array();
                    }
                });
            }
        });
        weights
    }

    fn panel(&self, index: usize) -> &[WeightBlock] {
        self.blocks.chunks(self.blocks_per_panel).nth(index).unwrap_or_default()
    }
}

#[inline(always)]
fn pack_column<S: Simd>(
    simd: S,
    kernel: Kernel,
    values: &[f32],
    column: usize,
    blocks: &mut [WeightBlock],
    scales: &mut ColumnScales,
) {
    let mut place = |index: usize, words: [u32; STEPS]| {
        for (lines, word) in blocks[index].iter_mut().zip(words) {
            lines[column / LANES].0[column % LANES] = word;
        }
    };
    if let Kernel::Int8(_) = kernel {
        let mut scratch = Vec::new();
        let values = level_out(simd, values, &mut scratch);
        let affine = Affine::signed(simd, values, 127.0);
        scales.steps[column] = affine.step;
        for (index, values) in values.as_chunks().0.iter().enumerate() {
            let words = affine.block(simd, values);
            let total: i32 = cast::<_, [i8; 4 * STEPS]>(words).map(i32::from).iter().sum();
            scales.totals[column] += total as f32;
            place(index, words);
        }
    } else {
        for index in 0..kernel.blocks(values.len()) {
            place(index, bf16_block(simd, values, index));
        }
    }
}

/// The left side of a product, cut into tiles of rows.
pub struct Input {
    rows: usize,
    blocks_per_tile: usize,
    blocks: Vec<InputBlock>,
    scales: Vec<[Affine; TILE_ROWS]>,
}

impl Input {
    pub fn new(kernel: Kernel, values: &[f32], depth: usize) -> Self {
        let rows = values.len() / depth;
        // Floats that stay floats take two blocks where bf16 takes one.
        let widening = matches!(kernel, Kernel::Widening);
        let blocks_per_tile = kernel.blocks(depth) * if widening { 2 } else { 1 };
        let mut blocks: Vec<InputBlock> = zeroed_vec(rows.div_ceil(TILE_ROWS) * blocks_per_tile);
        let mut scales = vec![[Affine::default(); TILE_ROWS]; rows.div_ceil(TILE_ROWS)];
        (blocks.par_chunks_mut(blocks_per_tile), &mut scales, values.par_chunks(TILE_ROWS * depth))
            .into_par_iter()
            .with_min_len(2 * MIN_TASK.div_ceil(TILE_ROWS * depth))
            .for_each(|(blocks, scales, values)| {
                let mut scratch = Vec::new();
                vectorised!(simd => for (index, row) in values.chunks(depth).enumerate() {
                    scales[index] = pack_row(simd, kernel, (row, &mut scratch), index, blocks);
                });
            });
        Self { rows, blocks_per_tile, blocks, scales }
    }
}

#[inline(always)]
fn pack_row<S: Simd>(
    simd: S,
    kernel: Kernel,
    (values, scratch): (&[f32], &mut Vec<f32>),
    row: usize,
    blocks: &mut [InputBlock],
) -> Affine {
    let mut affine = Affine::default();
    match kernel {
        Kernel::Widening => {
            for (index, [low, high]) in blocks.as_chunks_mut().0.iter_mut().enumerate() {
                [low[row], high[row]] = cast(load(simd, values, index * LANES).to_array());
            }
        }
        Kernel::Bf16(_) => {
            for (index, block) in blocks.iter_mut().enumerate() {
                block[row] = bf16_block(simd, values, index);
            }
        }
        Kernel::Int8(_) => {
            let values = level_out(simd, values, scratch);
            affine = Affine::unsigned(simd, values);
            for (block, values) in blocks.iter_mut().zip(values.as_chunks().0) {
                block[row] = affine.block(simd, values);
            }
        }
    }
    affine
}

/// The sum of the products of `terms`, which all have the same shape, with its `finish`.
pub fn multiply(terms: &[(&Input, &Weights)], finish: Finish) -> Vec<f32> {
    let (rows, columns) = (terms[0].0.rows, terms[0].1.columns);
    let panels = columns.div_ceil(PANEL);
    let per_strip = panels.div_ceil(rayon::current_num_threads());
    map_strips((rows, columns), per_strip * PANEL, |strip, out| {
        vectorised!(simd => for panel in strip * per_strip..panels.min((strip + 1) * per_strip) {
            let at = panel * PANEL;
            // The next panel's weights arrive during this one, and so should what goes with them.
            prefetch(finish.bias.get(at + PANEL..).unwrap_or_default(), PANEL);
            if let Some(ColumnScales { steps, totals }) = terms[0].1.scales.get(panel + 1) {
                prefetch(steps, PANEL);
                prefetch(totals, PANEL);
            }
            let bias = [load(simd, finish.bias, at), load(simd, finish.bias, at + LANES)];
            for (index, out) in out.chunks_mut(TILE_ROWS).enumerate() {
                let start = |row: usize| (index * TILE_ROWS + row) * columns + at;
                let mut tile: Tile = [cast([bias[0].to_array(), bias[1].to_array()]); TILE_ROWS];
                for (input, weights) in terms {
                    add_product(simd, &mut tile, (input, index), (weights, panel));
                }
                for (row, (out, sums)) in out.iter_mut().zip(&tile).enumerate() {
                    let left = finish.apply(load(simd, sums, 0), start(row));
                    let right = finish.apply(load(simd, sums, LANES), start(row) + LANES);
                    out.push([left.to_array(), right.to_array()].as_flattened());
                }
            }
        });
    })
}

#[inline(always)]
fn add_product<S: Simd>(
    simd: S,
    tile: &mut Tile,
    (input, index): (&Input, usize),
    (weights, panel): (&Weights, usize),
) {
    let (left, right) = (row(&input.blocks, input.blocks_per_tile, index), weights.panel(panel));
    // Each tile of rows fetches its share of the next panel.
    let per_block = (2 * STEPS).div_ceil(input.scales.len());
    let lines: &[Line] = cast_slice(weights.panel(panel + 1));
    let next = lines.get(index * per_block * right.len()..).unwrap_or_default().chunks(per_block);
    match weights.kernel {
        Kernel::Widening => widening(simd, tile, left, right),
        Kernel::Bf16(cpu) => cpu.bf16(tile, left, right, next),
        Kernel::Int8(cpu) => {
            cpu.int8(tile, (left, &input.scales[index]), (right, &weights.scales[panel]), next);
        }
    }
}

/// Works through the tile one native vector of columns at a time, to fit sixteen registers.
#[inline(always)]
fn widening<S: Simd>(simd: S, tile: &mut Tile, input: &[InputBlock], weights: &[WeightBlock]) {
    let width = S::f32s::LEN;
    for column in (0..PANEL).step_by(width) {
        let mut sums = [S::f32s::splat(simd, 0.0); TILE_ROWS];
        for (sum, out) in sums.iter_mut().zip(&*tile) {
            *sum = S::f32s::from_slice(simd, &out[column..][..width]);
        }
        for ([low, high], block) in input.as_chunks().0.iter().zip(weights) {
            for (step, lines) in block.iter().enumerate() {
                let words = S::u32s::from_slice(simd, &cast_slice(lines)[column..][..width]);
                for (inputs, weights) in [(low, words << 16), (high, words & 0xffff_0000)] {
                    for (sum, inputs) in sums.iter_mut().zip(inputs) {
                        let input = S::f32s::splat(simd, f32::from_bits(inputs[step]));
                        *sum = input.mul_add(S::f32s::from_bits(weights), *sum);
                    }
                }
            }
        }
        for (sum, out) in sums.iter().zip(&mut *tile) {
            sum.store_slice(&mut out[column..][..width]);
        }
    }
}
