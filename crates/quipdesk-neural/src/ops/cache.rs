//! Attention from newly decoded tokens to cached ones.
//!
//! The cache is a tree. Its trunk (a prompt, or an encoded source) is shared by every candidate;
//! each later token is a node that is stored once and seen by its descendants. So neither sampling
//! many candidates nor reordering beams copies anything.

use candle_core::{Result, Tensor};

use super::{Backend, Floats, Heads, Value, floats};
use crate::cpu::lanes::{self, LANES};
use crate::cpu::raw::{RowWriter, map_strips};
use crate::cpu::strided::{View, product};
use crate::cpu::{row, vectorised};

/// The keys and values of one layer.
pub struct Cache {
    heads: Heads,
    trunk: usize,
    store: Store,
}

enum Store {
    Fused(Vec<Head>),
    /// A row for each token of the trunk, then one for each node.
    Composed(Tensor),
}

struct Head {
    /// Transposed and padded, so that all candidates are scored in one product.
    trunk_keys: Vec<f32>,
    trunk_values: Vec<f32>,
    /// The key and then the value of each node.
    nodes: Vec<f32>,
}

fn keys_and_values(heads: Heads, kv: &Tensor) -> Result<Tensor> {
    kv.narrow(1, kv.dim(1)? - 2 * heads.key_width(), 2 * heads.key_width())
}

impl Cache {
    /// Starts from a trunk whose keys and values are the last columns of `kv`.
    pub fn new(backend: &Backend, heads: Heads, kv: &Tensor) -> Result<Self> {
        let trunk = kv.dim(0)?;
        if backend.is_composed() {
            return Ok(Self { heads, trunk, store: Store::Composed(keys_and_values(heads, kv)?) });
        }
        let kv = floats(kv)?;
        let gather = |head| {
            let (keys, values) = heads.split(kv.view(), head);
            let mut trunk_keys = Vec::new();
            keys.transpose_into(&mut trunk_keys, trunk.next_multiple_of(LANES));
            let trunk_values =
                (0..trunk).map(|token| values.row(token)).collect::<Vec<_>>().concat();
            Head { trunk_keys, trunk_values, nodes: Vec::new() }
        };
        Ok(Self { heads, trunk, store: Store::Fused((0..heads.keys).map(gather).collect()) })
    }

    /// Stores each row of `kv` as the next node.
    pub fn push(&mut self, kv: &Tensor) -> Result<()> {
        match &mut self.store {
            Store::Composed(all) => {
                *all = Tensor::cat(&[&*all, &keys_and_values(self.heads, kv)?], 0)?
            }
            Store::Fused(heads) => {
                let kv = floats(kv)?;
                for (index, head) in heads.iter_mut().enumerate() {
                    let (keys, values) = self.heads.split(kv.view(), index);
                    for token in 0..keys.rows {
                        head.nodes.extend_from_slice(keys.row(token));
                        head.nodes.extend_from_slice(values.row(token));
                    }
                }
            }
        }
        Ok(())
    }

    /// Each row of `q` attends to the trunk and to the nodes on its path, the last of which is its
    /// own. With no paths, the rows attend to the trunk alone.
    pub fn attend(&self, q: &Tensor, paths: &[Vec<usize>], bias: Option<&Value>) -> Result<Tensor> {
        let path = |query: usize| paths.get(query).map_or(&[][..], Vec::as_slice);
        let heads = match &self.store {
            Store::Fused(heads) => heads,
            Store::Composed(kv) => {
                return self.heads.composed((q, kv, bias), |query, key| {
                    let position = match key.checked_sub(self.trunk) {
                        None => key,
                        Some(node) => self.trunk + path(query).binary_search(&node).ok()?,
                    };
                    Some(position as isize - (self.trunk + path(query).len() - 1) as isize)
                });
            }
        };
        let (shape, size) = ((q.dim(0)?, self.heads.query_width()), self.heads.size);
        let (values, bias) = (floats(q)?, bias.map(|bias| floats(bias)).transpose()?);
        let (queries, bias) = (values.view(), bias.as_ref().map(Floats::view));
        let mixed = map_strips(shape, size, |head, out| {
            let bias = bias.map(|bias| bias.row(head));
            self.mix(
                &heads[head / self.heads.group()],
                queries.columns(head * size, size),
                path,
                bias,
                out,
            );
        });
        Tensor::from_vec(mixed, shape, q.device())
    }

    fn mix<'a>(
        &self,
        head: &Head,
        q: View,
        path: impl Fn(usize) -> &'a [usize],
        bias: Option<&[f32]>,
        out: &mut [RowWriter],
    ) {
        let (Heads { size, scale, .. }, trunk) = (self.heads, self.trunk);
        let padded = trunk.next_multiple_of(LANES);
        let longest = (0..q.rows).map(|query| path(query).len()).max().unwrap_or(0);
        let width = (trunk + longest).next_multiple_of(LANES);
        let (mut scratch, mut weights) = (Vec::new(), vec![0.0; q.rows * width]);

        let trunk_scores = product(&mut scratch, q, View::new(&head.trunk_keys, padded));
        vectorised!(simd => for (query, scores) in weights.chunks_mut(width).enumerate() {
            scores[..padded].copy_from_slice(row(trunk_scores, padded, query));
            for (score, &node) in scores[trunk..].iter_mut().zip(path(query)) {
                *score = lanes::dot(simd, q.row(query), row(&head.nodes, size, 2 * node));
            }
            let seen = trunk + path(query).len();
            if let Some(bias) = bias {
                self.heads.add_bias(scores, bias, seen - 1);
            }
            lanes::softmax(simd, scores, seen, scale);
        });

        let weights = View::new(&weights, width);
        let mixed =
            product(&mut scratch, weights.columns(0, trunk), View::new(&head.trunk_values, size));
        vectorised!(simd => for (query, mixed) in mixed.chunks_mut(size).enumerate() {
            for (&weight, &node) in weights.row(query)[trunk..].iter().zip(path(query)) {
                lanes::add_scaled(simd, mixed, weight, row(&head.nodes, size, 2 * node + 1));
            }
            out[query].push(mixed);
        });
    }
}
