//! Layer norm and RMS norm.

use super::SOFTMAX_SIZES;
use super::teams::{Jobs, Teams};
use super::tensor::{self, BindTensor};
use crate::Kernels;
use crate::variant::{Shader, Variant};
use gles_compute::{Buffer, ErrorKind, Result};

static LAYER_NORM: Shader = neural_shader!("layer_norm.comp");

/// The shape and options of [`Kernels::layer_norm`]. An array `[rows, columns]` goes wherever this
/// does.
#[derive(Clone, Debug)]
#[must_use]
pub struct LayerNorm {
    shape: [usize; 2],
    epsilon: f32,
    subtracts_mean: bool,
    gain: Option<Buffer<f32>>,
    bias: Option<Buffer<f32>>,
}

impl LayerNorm {
    /// Normalises each row of a matrix whose `shape` is `[rows, columns]`.
    pub fn new(shape: [usize; 2]) -> Self {
        Self { shape, epsilon: 1e-5, subtracts_mean: true, gain: None, bias: None }
    }

    /// Sets what is added to the variance. The default is 1e-5.
    pub fn epsilon(self, epsilon: f32) -> Self {
        Self { epsilon, ..self }
    }

    /// Multiplies each normalised row by `gain`, which PyTorch calls the weight.
    pub fn gain(self, gain: impl AsRef<Buffer<f32>>) -> Self {
        Self { gain: Some(gain.as_ref().clone()), ..self }
    }

    /// Adds `bias` to each row, after the gain.
    pub fn bias(self, bias: impl AsRef<Buffer<f32>>) -> Self {
        Self { bias: Some(bias.as_ref().clone()), ..self }
    }

    /// Takes the mean to be 0, which gives the RMS norm of Llama and T5.
    pub fn rms(self) -> Self {
        Self { subtracts_mean: false, ..self }
    }
}

options_from!(LayerNorm, [usize; 2]);

impl Kernels {
    /// Normalises each row: `output = (input - mean) / sqrt(variance + epsilon) * gain + bias`.
    ///
    /// `norm` is `[rows, columns]`, or a [`LayerNorm`] with more options. No finite input is too
    /// large. A NaN or an infinity makes its whole row NaN.
    ///
    /// # Errors
    /// When a length does not match the shape, `output` overlaps an input, or epsilon is negative
    /// or not finite.
    pub fn layer_norm(
        &self,
        input: impl AsRef<Buffer<f32>>,
        output: impl AsRef<Buffer<f32>>,
        norm: impl Into<LayerNorm>,
    ) -> Result<()> {
        let (input, output) = (input.as_ref(), output.as_ref());
        let LayerNorm { shape: [rows, columns], epsilon, subtracts_mean, gain, bias } = norm.into();
        let mut op = self.begin("layer_norm")?;
        tensor::input(&mut op, "input", input, &[rows, columns])?;
        tensor::output(&mut op, "output", output, &[rows, columns])?;
        for (name, extra) in [("gain", &gain), ("bias", &bias)] {
            if let Some(extra) = extra {
                tensor::input(&mut op, name, extra, &[columns])?;
            }
        }
        if !(0.0..f32::INFINITY).contains(&epsilon) {
            let message = format!("epsilon is {epsilon}, but must be finite and at least 0");
            return Err(op.error(ErrorKind::OutOfRange, message));
        }
        if output.is_empty() {
            return Ok(());
        }

        let steps = columns.div_ceil(4);
        let jobs = Jobs { count: rows, steps, passes: 4, steps_are_adjacent: true };
        let teams = Teams::new(&op, &SOFTMAX_SIZES, jobs, &format!("a row of {columns}"))?;
        let is_aligned = |buffer| tensor::is_aligned(buffer, columns);
        let variant = teams
            .define(Variant::of(&LAYER_NORM))
            .flag("SUBTRACTS_MEAN", subtracts_mean)
            .flag("HAS_GAIN", gain.is_some())
            .flag("HAS_BIAS", bias.is_some())
            .flag("INPUT_IS_ALIGNED", is_aligned(input))
            .flag("OUTPUT_IS_ALIGNED", gain.iter().chain(&bias).chain([output]).all(is_aligned));
        let mut launch = op.launch(variant)?;
        launch.bind_tensor("Input", "input_offset", input)?;
        launch.bind_tensor("Output", "output_offset", output)?;
        if let Some(gain) = &gain {
            launch.bind_tensor("Gain", "gain_offset", gain)?;
        }
        if let Some(bias) = &bias {
            launch.bind_tensor("Bias", "bias_offset", bias)?;
        }
        teams.run(launch.set("columns", columns).set("epsilon", epsilon))
    }
}
