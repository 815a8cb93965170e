//! The values of a CPU tensor as a slice.

use std::ops::{Deref, Range};

use candle_core::{CpuStorage, Result, Storage, Tensor, bail};

use crate::cpu::strided::View;

/// The values of a tensor, borrowed.
pub struct Floats<Guard> {
    storage: Guard,
    range: Range<usize>,
    width: usize,
}

impl<Guard: Deref<Target = Storage>> Floats<Guard> {
    pub fn view(&self) -> View<'_> {
        View::new(self, self.width)
    }
}

impl<Guard: Deref<Target = Storage>> Deref for Floats<Guard> {
    type Target = [f32];

    fn deref(&self) -> &[f32] {
        match &*self.storage {
            Storage::Cpu(CpuStorage::F32(values)) => &values[self.range.clone()],
            _ => unreachable!("`floats` checked the storage"),
        }
    }
}

/// Borrows the values of a contiguous `f32` tensor on the CPU.
pub fn floats(tensor: &Tensor) -> Result<Floats<impl Deref<Target = Storage>>> {
    let (storage, layout) = tensor.storage_and_layout();
    match (&*storage, layout.contiguous_offsets()) {
        (Storage::Cpu(CpuStorage::F32(_)), Some((start, end))) => {
            Ok(Floats { storage, range: start..end, width: *tensor.dims().last().unwrap_or(&1) })
        }
        _ => bail!("expected contiguous f32 values on the cpu, got {tensor:?}"),
    }
}
