//! The tensors that training changes.

use candle_core::Var;

use crate::checkpoint::Stored;

/// A trained tensor, and how to cut it back into the tensors of a checkpoint.
pub struct Parameter {
    pub var: Var,
    /// The name and number of rows of each tensor stacked in it.
    pub(super) pieces: Vec<(String, usize)>,
    pub(super) transposed: bool,
}

impl Parameter {
    pub fn name(&self) -> &str {
        &self.pieces[0].0
    }

    /// Cuts `values`, which are the parameter's own or its gradient, into named tensors.
    pub fn split(&self, mut values: &[f32]) -> Vec<(String, Stored)> {
        let cut = |(name, rows): &(String, usize)| {
            let shape = [&[*rows], &self.var.dims()[1..]].concat();
            let (piece, rest) = values.split_at(shape.iter().product());
            values = rest;
            let piece = Stored::new(&shape, piece.to_vec());
            (name.clone(), if self.transposed { piece.transposed() } else { piece })
        };
        self.pieces.iter().map(cut).collect()
    }
}
