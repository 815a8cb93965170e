//! Every fused operation against its composed form, on sizes that fill no vector exactly.

use candle_core::{Device, Result, Tensor, Var};

use super::*;
use crate::cpu::matmul::Source;
use crate::cpu::testing::{assert_close, noise};

const HEADS: Heads = Heads { queries: 4, keys: 2, size: 18, scale: 0.3 };

/// Compares outputs and the gradient of every input, whose shapes are given.
fn check<const N: usize>(
    name: &str,
    shapes: [&[usize]; N],
    operation: impl Fn(&Backend, [&Value; N]) -> Result<Value>,
) -> Result<()> {
    let random = |shape: &[usize], seed| {
        Tensor::from_vec(noise(shape.iter().product(), seed), shape, &Device::Cpu)
    };
    let input = |index: usize| {
        Ok(Var::from_tensor(&random(shapes[index], index as u64)?)?.into_inner().into())
    };
    let inputs = (0..N).map(input).collect::<Result<Vec<Value>>>()?;
    let run = |backend| -> Result<Vec<Vec<f32>>> {
        let y = operation(&backend, std::array::from_fn(|index| &inputs[index]))?;
        let loss = y.map(&backend, |y| (y * random(y.dims(), 99)?)?.sum_all())?;
        let gradients = loss.gradients(&inputs.iter().map(|input| &**input).collect::<Vec<_>>())?;
        Ok([Some(values(&y)?)]
            .into_iter()
            .chain(gradients)
            .map(|x| x.expect("a gradient"))
            .collect())
    };
    let (fused, composed) =
        (run(Backend::Fused(Format::Float))?, run(Backend::Composed(Device::Cpu))?);
    for (index, (fused, composed)) in fused.iter().zip(&composed).enumerate() {
        assert_close(fused, composed, 2e-5, &format!("{name}, result {index}"));
    }
    Ok(())
}

#[test]
fn linear_layers_match() -> Result<()> {
    check("trained", [&[11, 21], &[35, 21], &[35]], |backend, [x, weight, bias]| {
        Linear::trained(backend, weight.clone())?.with_bias(Some(bias.clone())).forward(x)
    })?;
    let weight = noise(35 * 21, 7);
    let frozen = |backend: &Backend| Linear::frozen(backend, &Source::of(&weight, 21), true);
    check("frozen", [&[11, 21]], |backend, [x]| frozen(backend)?.forward(x))?;
    check("lora", [&[29, 21], &[6, 21], &[35, 3]], |backend, [x, down, up]| {
        let parts = [0..20, 20..35].into();
        frozen(backend)?
            .with_lora(Lora { down: down.clone(), up: up.clone(), parts, scale: 1.5 })
            .forward(x)
    })
}

#[test]
fn gradients_of_a_value_used_twice_add_up() -> Result<()> {
    check("residual", [&[5, 37], &[5, 37]], |backend, [x, y]| {
        let sum = x.plus(backend, y)?;
        let branch = Activation::Silu.forward(backend, &sum, false)?;
        sum.plus(backend, &branch)?.plus(backend, x)?.select_rows(backend, &[4, 0, 4])
    })
}

#[test]
fn norms_match() -> Result<()> {
    [true, false].into_iter().try_for_each(|centred| {
        check("norm", [&[5, 37], &[37], &[37]], |backend, [x, gain, bias]| {
            let kind = NormKind { centred, epsilon: 1e-3 };
            Norm { kind, gain: gain.clone(), bias: Some(bias.clone()) }.forward(backend, x)
        })
    })
}

#[test]
fn activations_match() -> Result<()> {
    for activation in [Activation::Relu, Activation::Silu, Activation::Gelu, Activation::GeluTanh] {
        for gated in [true, false] {
            check(&format!("{activation:?}"), [&[5, 42]], |backend, [x]| {
                activation.forward(backend, &x.clone().scaled(backend, 5.0)?, gated)
            })?;
        }
    }
    Ok(())
}

#[test]
fn rotations_match() -> Result<()> {
    let rotation = Rotation::new(HEADS, 100.0, &[0, 1, 2, 0, 300]);
    check("rotation", [&[5, 144]], |backend, [qkv]| rotation.forward(backend, qkv))
}

#[test]
fn self_attention_matches() -> Result<()> {
    let spans = [0..1, 1..38, 38..43].map(|rows| Span { queries: rows.clone(), keys: rows });
    [true, false].into_iter().try_for_each(|causal| {
        let attention = Attention { heads: HEADS, spans: spans.clone().into(), causal };
        check("attention", [&[43, 144], &[4, 73]], |backend, [qkv, bias]| {
            attention.forward(backend, qkv, None, Some(bias))
        })
    })
}

#[test]
fn cross_attention_matches() -> Result<()> {
    let spans = [Span { queries: 0..19, keys: 0..3 }, Span { queries: 19..21, keys: 3..40 }];
    let attention = Attention { heads: HEADS, spans: spans.into(), causal: false };
    check("attention", [&[21, 72], &[40, 72]], |backend, [q, memory]| {
        attention.forward(backend, q, Some(memory), None)
    })
}

#[test]
fn cross_entropy_matches() -> Result<()> {
    check("loss", [&[3, 50]], |backend, [logits]| cross_entropy(backend, logits, &[49, 0, 7], 0.1))
}
