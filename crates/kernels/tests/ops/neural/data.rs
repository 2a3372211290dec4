//! Random tensors, weights and epilogues, each on the GPU and on the CPU.

use crate::support::Guarded;
use fastrand::Rng;
use gles_compute::types::{Element, F16};
use gles_compute::{Buffer, Gpu};
use gles_compute_kernels::neural::{Activation, Weights};
use std::f64::consts::PI;

pub const ACTIVATIONS: [Activation; 5] =
    [Activation::Relu, Activation::Relu6, Activation::Gelu, Activation::GeluTanh, Activation::Silu];

/// Makes the data of one test case.
pub struct Maker<'a> {
    pub gpu: &'a Gpu,
    pub rng: &'a mut Rng,
    /// Whether lengths and offsets are all multiples of four, which the vector loads need.
    is_aligned: bool,
}

impl<'a> Maker<'a> {
    /// Half of all cases are aligned throughout. In the others, each length and offset may be.
    pub fn new(gpu: &'a Gpu, rng: &'a mut Rng) -> Self {
        Self { is_aligned: rng.bool(), gpu, rng }
    }

    pub fn aligned(gpu: &'a Gpu, rng: &'a mut Rng) -> Self {
        Self { is_aligned: true, gpu, rng }
    }

    /// The length of an innermost axis, from 1 to about `most`.
    pub fn side(&mut self, most: usize) -> usize {
        let len = self.rng.usize(1..=most);
        if self.is_aligned || self.rng.bool() { len.next_multiple_of(4) } else { len }
    }

    pub fn floats(&mut self, len: usize) -> Vec<f32> {
        (0..len).map(|_| self.rng.f32() * 2.0 - 1.0).collect()
    }

    pub fn place<T: Element>(&mut self, values: &[T]) -> Guarded<T> {
        let offset = self.side(100);
        Guarded::at(self.gpu, offset, values)
    }

    pub fn tensor(&mut self, len: usize) -> (Vec<f32>, Buffer<f32>) {
        let values = self.floats(len);
        let buffer = self.place(&values).slice;
        (values, buffer)
    }

    pub fn maybe_tensor(&mut self, len: usize) -> Option<(Vec<f32>, Buffer<f32>)> {
        self.rng.bool().then(|| self.tensor(len))
    }

    /// An output that is NaN until it is written.
    pub fn output(&mut self, len: usize) -> Guarded<f32> {
        self.place(&vec![f32::NAN; len])
    }

    /// Weights in any format, and the numbers that they stand for. `channel` gives the output
    /// channel of each.
    pub fn weights(
        &mut self,
        len: usize,
        channels: usize,
        channel: impl Fn(usize) -> usize,
    ) -> (Vec<f32>, Weights) {
        match self.rng.u8(..3) {
            0 => {
                let (values, buffer) = self.tensor(len);
                (values, buffer.into())
            }
            1 => {
                let halves: Vec<F16> = self.floats(len).into_iter().map(F16::from_f32).collect();
                (
                    halves.iter().map(|half| half.to_f32()).collect(),
                    self.place(&halves).slice.into(),
                )
            }
            _ => {
                let bytes: Vec<i8> = (0..len).map(|_| self.rng.i8(..)).collect();
                let scales: Vec<f32> = self.floats(channels).iter().map(|x| x / 64.0).collect();
                let values = (0..len).map(|at| f32::from(bytes[at]) * scales[channel(at)]);
                (values.collect(), Weights::int8(self.place(&bytes), self.place(&scales)))
            }
        }
    }

    pub fn fused(&mut self, channels: usize, outputs: usize) -> Fused {
        Fused {
            scale: self.rng.f32() + 0.5,
            bias: self.maybe_tensor(channels),
            residual: self.maybe_tensor(outputs),
            activation: ACTIVATIONS.get(self.rng.usize(..8)).copied(),
        }
    }
}

pub struct Fused {
    pub scale: f32,
    pub bias: Option<(Vec<f32>, Buffer<f32>)>,
    pub residual: Option<(Vec<f32>, Buffer<f32>)>,
    pub activation: Option<Activation>,
}

/// Gives the options of a `Fused` to a `Matmul`, a `Matvec` or a `Conv2d`.
macro_rules! fuse {
    ($options:expr, $fused:expr) => {{
        let mut options = $options.scale($fused.scale);
        if let Some((_, bias)) = &$fused.bias {
            options = options.bias(bias);
        }
        if let Some((_, residual)) = &$fused.residual {
            options = options.residual(residual);
        }
        $fused.activation.into_iter().fold(options, |options, which| options.activation(which))
    }};
}
pub(super) use fuse;

impl Fused {
    pub fn apply(&self, sum: f64, channel: usize, index: usize) -> f64 {
        let value = sum * f64::from(self.scale)
            + self.bias.as_ref().map_or(0.0, |(bias, _)| bias[channel].into())
            + self.residual.as_ref().map_or(0.0, |(residual, _)| residual[index].into());
        self.activation.map_or(value, |activation| activate(activation, value))
    }
}

pub fn activate(activation: Activation, x: f64) -> f64 {
    if x == f64::NEG_INFINITY {
        return 0.0;
    }
    match activation {
        Activation::Relu => x.clamp(0.0, f64::INFINITY),
        Activation::Relu6 => x.clamp(0.0, 6.0),
        Activation::Gelu => x * normal_distribution(x.clamp(-20.0, 20.0)),
        Activation::GeluTanh => {
            0.5 * x * (1.0 + ((2.0 / PI).sqrt() * (x + 0.044715 * x.powi(3))).tanh())
        }
        Activation::Silu => x / (1.0 + (-x).exp()),
        _ => unreachable!("{activation:?} has no reference"),
    }
}

/// Φ by its Taylor series, which shares nothing with the kernel's formula.
fn normal_distribution(x: f64) -> f64 {
    if x.abs() > 8.0 {
        return (1.0 + x.signum()) / 2.0;
    }
    let terms = (1..120).scan(x, |term, n| {
        *term *= x * x / f64::from(2 * n + 1);
        Some(*term)
    });
    0.5 + (x + terms.sum::<f64>()) * (-x * x / 2.0).exp() / (2.0 * PI).sqrt()
}

/// Every index of a tensor, in the order of its elements.
pub fn indices<const RANK: usize>(shape: [usize; RANK]) -> impl Iterator<Item = [usize; RANK]> {
    (0..shape.iter().product()).map(move |mut rest: usize| {
        let mut index = shape;
        for side in index.iter_mut().rev() {
            (*side, rest) = (rest % *side, rest / *side);
        }
        index
    })
}

/// Where an index is in a tensor's elements.
pub fn flat<const RANK: usize>(shape: [usize; RANK], index: [usize; RANK]) -> usize {
    shape.into_iter().zip(index).fold(0, |place, (side, at)| place * side + at)
}

/// Asserts an error of at most `tolerance` times 1 + |expected|, and NaN and infinity exactly.
#[track_caller]
pub fn assert_close(found: &[f32], expected: &[f64], tolerance: f64) {
    assert_eq!(found.len(), expected.len());
    for (index, (&found, &expected)) in found.iter().zip(expected).enumerate() {
        let found = f64::from(found);
        let is_close = if expected.is_finite() {
            (found - expected).abs() <= tolerance * (1.0 + expected.abs())
        } else {
            found == expected || found.is_nan() && expected.is_nan()
        };
        assert!(is_close, "element {index} is {found}, not {expected}");
    }
}

pub fn bits(values: &[f32]) -> Vec<u32> {
    values.iter().map(|value| value.to_bits()).collect()
}
