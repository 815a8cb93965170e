//! Cross-entropy with label smoothing.

use candle_core::{Result, Tensor};

use super::{Backend, Value, floats, record};
use crate::cpu::lanes::{self, exp, load, max_and_total, starts, store};
use crate::cpu::{map_rows, row, vectorised};

/// The loss summed over rows. As in PyTorch, `smoothing` is spread evenly over all classes.
pub fn cross_entropy(
    backend: &Backend,
    logits: &Value,
    targets: &[u32],
    smoothing: f32,
) -> Result<Value> {
    if backend.is_composed() {
        return composed(logits, targets, f64::from(smoothing)).map(Value::from);
    }
    let (rows, classes) = logits.dims2()?;
    let (on_target, on_each) = (1.0 - smoothing, smoothing / classes as f32);
    let values = &*floats(logits)?;
    let (mut loss, mut norms) = (0.0, Vec::with_capacity(rows));
    for (logits, &target) in values.chunks(classes).zip(targets) {
        let (max, total) = max_and_total(logits);
        let spread =
            if smoothing > 0.0 { vectorised!(simd => lanes::sum(simd, logits)) } else { 0.0 };
        loss += max + total.ln() - on_target * logits[target as usize] - on_each * spread;
        norms.push((max, total.recip()));
    }
    let (saved, targets) = (logits.clone(), targets.to_vec());
    record([Some(logits), None, None], vec![loss], (), move |d_loss| {
        let values = &*floats(&saved)?;
        let gradient = map_rows(rows, classes, |index, out| {
            let (logits, (max, share)) = (row(values, classes, index), norms[index]);
            vectorised!(simd => for at in starts(classes) {
                store((exp(load(simd, logits, at) - max) * share - on_each) * d_loss[0], out, at);
            });
            out[targets[index] as usize] -= on_target * d_loss[0];
        });
        Ok([Some(gradient), None, None])
    })
}

fn composed(logits: &Tensor, targets: &[u32], smoothing: f64) -> Result<Tensor> {
    let shifted = logits.broadcast_sub(&logits.max_keepdim(1)?.detach())?;
    let surprise = shifted.exp()?.sum_keepdim(1)?.log()?.broadcast_sub(&shifted)?;
    let targets = Tensor::from_slice(targets, (targets.len(), 1), logits.device())?;
    let on_target = (surprise.gather(&targets, 1)? * (1.0 - smoothing))?;
    (on_target + (surprise.mean_keepdim(1)? * smoothing)?)?.sum_all()
}
