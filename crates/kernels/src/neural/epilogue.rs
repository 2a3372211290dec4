//! What is fused into a product or a convolution: scales, bias, residual and activation.

use super::Weights;
use super::tensor::{self, BindTensor};
use crate::operation::Operation;
use crate::variant::Variant;
use gles_compute::types::Word;
use gles_compute::{Buffer, Launch, Result};

/// The input, the output and the weights take the bindings below this.
const FIRST_FREE_BINDING: usize = 3;

/// A function that is applied to each output, after the bias and the residual.
///
/// Each keeps a NaN, and gives 0 for minus infinity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Activation {
    /// `max(x, 0)`.
    Relu,
    /// `min(max(x, 0), 6)`, as in MobileNet.
    Relu6,
    /// `x Φ(x)`, with the normal distribution's Φ. This is PyTorch's default GELU.
    Gelu,
    /// GELU's approximation by `tanh`, as in GPT-2.
    GeluTanh,
    /// `x / (1 + exp(-x))`.
    Silu,
}

#[derive(Clone, Debug)]
pub(super) struct Epilogue {
    pub scale: f32,
    pub bias: Option<Buffer<f32>>,
    pub residual: Option<Buffer<f32>>,
    pub activation: Option<Activation>,
}

/// The builder methods of a type that has a field `epilogue`.
macro_rules! epilogue_methods {
    () => {
        /// Multiplies each sum by `scale`, before the bias is added.
        pub fn scale(mut self, scale: f32) -> Self {
            self.epilogue.scale = scale;
            self
        }

        /// Adds a bias, which has one element for each output channel.
        pub fn bias(mut self, bias: impl AsRef<Buffer<f32>>) -> Self {
            self.epilogue.bias = Some(bias.as_ref().clone());
            self
        }

        /// Adds a tensor of the output's shape, before the activation. It may be the input, but
        /// not the output.
        pub fn residual(mut self, residual: impl AsRef<Buffer<f32>>) -> Self {
            self.epilogue.residual = Some(residual.as_ref().clone());
            self
        }

        /// Applies a function to each output, last of all.
        pub fn activation(mut self, activation: $crate::neural::Activation) -> Self {
            self.epilogue.activation = Some(activation);
            self
        }
    };
}
pub(super) use epilogue_methods;

/// An optional input of epilogue.glsl, with its names there.
struct Extra<'a> {
    block: &'static str,
    offset: &'static str,
    binding: &'static str,
    values: &'a Buffer<f32>,
}

impl Epilogue {
    pub const NONE: Self = Self { scale: 1.0, bias: None, residual: None, activation: None };

    /// Declares the bias and the residual as inputs.
    pub fn declare(&self, op: &mut Operation, channels: &[usize], output: &[usize]) -> Result<()> {
        if let Some(bias) = &self.bias {
            tensor::input(op, "bias", bias, channels)?;
        }
        if let Some(residual) = &self.residual {
            tensor::input(op, "residual", residual, output)?;
        }
        Ok(())
    }

    fn extras<'a>(&'a self, weights: &'a Weights) -> Vec<Extra<'a>> {
        let all = [
            ("Scales", "scales_offset", "SCALES_BINDING", weights.scales()),
            ("Bias", "bias_offset", "BIAS_BINDING", self.bias.as_ref()),
            ("Residual", "residual_offset", "RESIDUAL_BINDING", self.residual.as_ref()),
        ];
        all.into_iter()
            .filter_map(|(block, offset, binding, values)| {
                Some(Extra { block, offset, binding, values: values? })
            })
            .collect()
    }

    /// A launch of a kernel that includes epilogue.glsl, with the weights, the extras and the
    /// output bound. Quads of the output lie in rows of `columns`.
    pub fn launch(
        &self,
        op: &mut Operation,
        variant: Variant,
        weights: &Weights,
        output: &Buffer<f32>,
        columns: usize,
    ) -> Result<Launch> {
        let extras = self.extras(weights);
        let limits = &op.gpu().info().limits;
        let blocks = limits.max_storage_blocks.min(limits.max_storage_bindings);
        let blocks = blocks.min(limits.max_output_resources) as usize;
        let share_a_block = FIRST_FREE_BINDING + extras.len() > blocks;
        let is_aligned = tensor::is_aligned(output, columns)
            && extras.iter().all(|extra| tensor::is_aligned(extra.values, columns));

        let mut variant = variant
            .define("ACTIVATION", self.activation_name())
            .flag("OUTPUT_IS_ALIGNED", is_aligned)
            .flag("EXTRAS_SHARE_A_BLOCK", share_a_block);
        for (extra, binding) in extras.iter().zip(FIRST_FREE_BINDING..) {
            variant = variant.define(extra.binding, binding);
        }
        let mut launch = op.launch(variant)?;
        weights.bind(&mut launch)?;
        launch.bind_tensor("Output", "output_offset", output)?.set("scale", self.scale);
        if share_a_block {
            bind_together(op, &mut launch, &extras)?;
        } else {
            for Extra { block, offset, values, .. } in extras {
                launch.bind_tensor(block, offset, values)?;
            }
        }
        Ok(launch)
    }

    /// The function in activation.glsl.
    fn activation_name(&self) -> &'static str {
        match self.activation {
            None => "identity",
            Some(Activation::Relu) => "relu",
            Some(Activation::Relu6) => "relu6",
            Some(Activation::Gelu) => "gelu",
            Some(Activation::GeluTanh) => "gelu_tanh",
            Some(Activation::Silu) => "silu",
        }
    }
}

/// Copies the extras end to end into scratch memory, and binds that as one block.
fn bind_together(op: &mut Operation, launch: &mut Launch, extras: &[Extra]) -> Result<()> {
    let together = op.scratch::<f32>(extras.iter().map(|extra| extra.values.len()).sum())?;
    let mut start = 0;
    for Extra { offset, values, .. } in extras {
        op.gpu().copy(values, together.slice(start..start + values.len()))?;
        launch.set(*offset, start);
        start += values.len();
    }
    launch.bind("Extras", together.cast::<Word>()?);
    Ok(())
}
