//! Embeddings of tokens and positions.

use candle_core::Tensor;

use crate::checkpoint::Stored;
use crate::ops::{Backend, Value};
use crate::{Error, Result};

/// An embedding table.
pub enum Table {
    /// Left on disk, where only the rows in use are ever read.
    Frozen(Stored, Backend),
    Trained(Value, Backend),
}

impl Table {
    pub fn rows(&self) -> usize {
        match self {
            Self::Frozen(table, _) => table.shape[0],
            Self::Trained(table, _) => table.dims()[0],
        }
    }

    pub fn check(&self, ids: &[u32]) -> Result<()> {
        let known = ids.iter().all(|&id| (id as usize) < self.rows());
        Error::require(known, "a token is not in the model's vocabulary")
    }

    pub fn lookup(&self, ids: &[u32]) -> Result<Value> {
        self.check(ids)?;
        Ok(match self {
            Self::Frozen(table, backend) => {
                let width = table.shape[1];
                let mut values = vec![0.0; ids.len() * width];
                for (out, &id) in values.chunks_mut(width).zip(ids) {
                    table.read(id as usize * width, out);
                }
                Tensor::from_vec(values, (ids.len(), width), backend.device())?.into()
            }
            Self::Trained(table, backend) => table.select_rows(backend, ids)?,
        })
    }
}
