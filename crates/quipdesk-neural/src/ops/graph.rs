//! The bridge between slices and candle's tensors and autograd.

use std::ops::{Deref, Range};
use std::sync::Mutex;

use candle_core::{CpuStorage, CustomOp3, Device, Layout, Result, Shape, Storage, Tensor, bail};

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

/// The gradient for each input of an operation, if it has one.
pub type Gradients = [Option<Vec<f32>>; 3];

/// Wraps the `output` of a fused operation in a tensor whose gradient flows back to its inputs.
///
/// Nothing is recorded, and nothing kept alive, unless an input leads to a trained parameter.
pub fn record(
    (first, second, third): (&Tensor, Option<&Tensor>, Option<&Tensor>),
    output: Vec<f32>,
    shape: impl Into<Shape>,
    backward: impl Fn(&[f32]) -> Result<Gradients> + Send + Sync + 'static,
) -> Result<Tensor> {
    let (second, third) = (second.unwrap_or(first), third.unwrap_or(first));
    if ![first, second, third].into_iter().any(Tensor::track_op) {
        return Tensor::from_vec(output, shape, &Device::Cpu);
    }
    let output = Mutex::new(Some((CpuStorage::F32(output), shape.into())));
    first.apply_op3(second, third, Recorded { output, backward })
}

/// An operation whose forward pass has already run.
struct Recorded<F> {
    output: Mutex<Option<(CpuStorage, Shape)>>,
    backward: F,
}

impl<F: Fn(&[f32]) -> Result<Gradients>> CustomOp3 for Recorded<F> {
    fn name(&self) -> &'static str {
        "fused"
    }

    fn cpu_fwd(
        &self,
        _: &CpuStorage,
        _: &Layout,
        _: &CpuStorage,
        _: &Layout,
        _: &CpuStorage,
        _: &Layout,
    ) -> Result<(CpuStorage, Shape)> {
        let output = self.output.lock().ok().and_then(|mut output| output.take());
        output.ok_or_else(|| candle_core::Error::msg("a fused operation was applied twice"))
    }

    fn bwd(
        &self,
        first: &Tensor,
        second: &Tensor,
        third: &Tensor,
        _output: &Tensor,
        gradient: &Tensor,
    ) -> Result<(Option<Tensor>, Option<Tensor>, Option<Tensor>)> {
        let [a, b, c] = (self.backward)(&floats(&gradient.contiguous()?)?)?;
        let shaped = |values: Option<Vec<f32>>, input: &Tensor| {
            values.map(|values| Tensor::from_vec(values, input.shape(), &Device::Cpu)).transpose()
        };
        Ok((shaped(a, first)?, shaped(b, second)?, shaped(c, third)?))
    }
}

/// The sum of the rows of a matrix: the gradient of a vector that was added to each.
pub fn sum_rows(matrix: &[f32], width: usize) -> Vec<f32> {
    let mut sums = vec![0.0; width];
    for row in matrix.chunks(width) {
        sums.iter_mut().zip(row).for_each(|(sum, value)| *sum += value);
    }
    sums
}
