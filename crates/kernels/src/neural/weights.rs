//! `Weights`: a layer's parameters, in any of the formats that the kernels read.

use super::tensor::{self, BindTensor};
use crate::operation::Operation;
use crate::variant::Variant;
use gles_compute::types::F16;
use gles_compute::{Buffer, Launch, Result};

/// The weights of a layer, as `f32`, [`F16`] or scaled int8. Sums are 32-bit floats with all three.
///
/// A `Buffer<f32>` or a `Buffer<F16>` goes wherever `Weights` do. Cloning copies no GPU memory.
#[derive(Clone, Debug)]
pub struct Weights(Storage);

#[derive(Clone, Debug)]
enum Storage {
    F32(Buffer<f32>),
    F16(Buffer<F16>),
    Int8 { values: Buffer<i8>, scales: Buffer<f32> },
}

/// Evaluates `$body` with `$values` as the buffer of whichever type the weights have.
macro_rules! with_values {
    ($weights:expr, $values:ident => $body:expr) => {
        match &$weights.0 {
            Storage::F32($values) => $body,
            Storage::F16($values) => $body,
            Storage::Int8 { values: $values, .. } => $body,
        }
    };
}

impl Weights {
    /// Weights that are each a value times the scale of its output channel: a column of a product,
    /// a channel of a convolution's output, or a row of an embedding table.
    pub fn int8(values: impl AsRef<Buffer<i8>>, scales: impl AsRef<Buffer<f32>>) -> Self {
        Self(Storage::Int8 { values: values.as_ref().clone(), scales: scales.as_ref().clone() })
    }

    pub(super) fn scales(&self) -> Option<&Buffer<f32>> {
        match &self.0 {
            Storage::Int8 { scales, .. } => Some(scales),
            _ => None,
        }
    }

    /// Declares the weights as inputs, with `channels` as the shape of their scales.
    pub(super) fn declare(
        &self,
        op: &mut Operation,
        name: &'static str,
        shape: &[usize],
        channels: &[usize],
    ) -> Result<()> {
        with_values!(self, values => tensor::input(op, name, values, shape))?;
        self.scales().map_or(Ok(()), |scales| tensor::input(op, "scales", scales, channels))
    }

    /// Adds the defines of weights.glsl, for weights that are read in rows of `row_len`.
    pub(super) fn define(&self, variant: Variant, row_len: usize) -> Variant {
        let bits = match self.0 {
            Storage::F32(_) => 32,
            Storage::F16(_) => 16,
            Storage::Int8 { .. } => 8,
        };
        let is_aligned = with_values!(self, values => tensor::is_aligned(values, row_len));
        variant.define("WEIGHT_BITS", bits).flag("WEIGHTS_ARE_ALIGNED", is_aligned)
    }

    /// Binds the values. The scales belong to the epilogue.
    pub(super) fn bind(&self, launch: &mut Launch) -> Result<()> {
        with_values!(self, values => launch.bind_tensor("Weights", "weights_offset", values))?;
        Ok(())
    }
}

impl From<Buffer<f32>> for Weights {
    fn from(values: Buffer<f32>) -> Self {
        Self(Storage::F32(values))
    }
}

impl From<&Buffer<f32>> for Weights {
    fn from(values: &Buffer<f32>) -> Self {
        values.clone().into()
    }
}

impl From<Buffer<F16>> for Weights {
    fn from(values: Buffer<F16>) -> Self {
        Self(Storage::F16(values))
    }
}

impl From<&Buffer<F16>> for Weights {
    fn from(values: &Buffer<F16>) -> Self {
        values.clone().into()
    }
}

impl From<&Weights> for Weights {
    fn from(weights: &Weights) -> Self {
        weights.clone()
    }
}
