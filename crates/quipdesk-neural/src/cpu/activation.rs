//! Activation functions and their slopes.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI};

use fearless_simd::{f32x16, prelude::*};
use serde::Deserialize;

use super::lanes::{exp, polynomial};

/// An activation function, under the names that model configurations give it.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Activation {
    Relu,
    #[serde(alias = "swish")]
    Silu,
    Gelu,
    #[serde(rename = "gelu_new", alias = "gelu_pytorch_tanh")]
    GeluTanh,
}

impl Activation {
    /// All four are `x` times a share that rises from 0 to 1.
    #[inline(always)]
    pub fn value_and_slope<S: Simd>(self, x: f32x16<S>) -> (f32x16<S>, f32x16<S>) {
        const NORMAL_PEAK: f32 = FRAC_2_SQRT_PI * FRAC_1_SQRT_2 / 2.0;
        const CUBIC: f32 = 0.044_715;
        let (zero, one) = (f32x16::splat(x.simd, 0.0), f32x16::splat(x.simd, 1.0));
        let (share, rise) = match self {
            Self::Relu => (x.simd_gt(0.0).select(one, zero), zero),
            Self::Silu => {
                let share = one / (exp(-x) + 1.0);
                (share, share * (one - share))
            }
            Self::GeluTanh => {
                let share =
                    one / (exp(x * (x * x).mul_add(CUBIC, 1.0) * (-4.0 * NORMAL_PEAK)) + 1.0);
                let inner_rise = (x * x).mul_add(3.0 * CUBIC, 1.0) * (4.0 * NORMAL_PEAK);
                (share, share * (one - share) * inner_rise)
            }
            Self::Gelu => (normal_share(x), exp(x * x * -0.5) * NORMAL_PEAK),
        };
        (x * share, x.mul_add(rise, share))
    }
}

/// The normal distribution function, from a rational approximation of `erf` good to about 4e-7.
#[inline(always)]
fn normal_share<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    const ABOVE: [f32; 7] = [
        -2.726_142_3e-10,
        2.770_681_5e-8,
        -2.101_024e-6,
        -5.692_506_4e-5,
        -7.349_906_3e-4,
        -2.954_6e-3,
        -1.609_603_3e-2,
    ];
    const BELOW: [f32; 5] =
        [-1.456_607_2e-5, -2.133_740_6e-4, -1.682_827e-3, -7.373_329e-3, -1.426_473_9e-2];
    let z = (x * FRAC_1_SQRT_2).max(-4.0).min(4.0);
    let square = z * z;
    (z * polynomial(square, ABOVE) / polynomial(square, BELOW)).mul_add(0.5, 0.5)
}
