//! Max pooling and average pooling.

use super::SOFTMAX_SIZES;
use super::teams::{Jobs, Teams};
use super::tensor::{self, BindTensor};
use super::window::{Window, window_methods};
use crate::Kernels;
use crate::operation::Operation;
use crate::variant::{Shader, Variant};
use gles_compute::{Buffer, Error, ErrorKind, Result};

static POOL: Shader = neural_shader!("pool.comp");

/// The shape and options of [`Kernels::max_pool`] and [`Kernels::average_pool`].
#[derive(Clone, Debug)]
#[must_use]
pub struct Pool {
    window: Window,
    counts_padding: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Summary {
    Maximum,
    Average,
}

impl Pool {
    /// Pools an `input` of `[batch, height, width, channels]` in windows of `[height, width]`. The
    /// stride is the window's size, and there is no padding.
    pub fn new(input: [usize; 4], window: [usize; 2]) -> Self {
        Self { window: Window::new(input, window, window), counts_padding: false }
    }

    /// Pools each whole image into one pixel.
    pub fn global(input: [usize; 4]) -> Self {
        Self::new(input, [input[1], input[2]]).stride([1, 1])
    }

    window_methods!();

    /// Makes an average count the padding as zeros, as PyTorch does by default. Otherwise it is
    /// left out, as in TensorFlow and ONNX.
    pub fn count_padding(self) -> Self {
        Self { counts_padding: true, ..self }
    }

    /// The output's `[batch, height, width, channels]`.
    ///
    /// # Errors
    /// When the window does not fit the padded input, could lie wholly in the padding, or has a
    /// stride of 0.
    pub fn output_shape(&self) -> Result<[usize; 4]> {
        let Window { input, size, padding_before, padding_after, .. } = self.window;
        let shape = self.window.output_shape(input[3])?;
        for padding in [padding_before, padding_after] {
            if padding[0] >= size[0] || padding[1] >= size[1] {
                let message = format!(
                    "the padding is {padding:?}, but must be less than the window, {size:?}"
                );
                return Err(Error::new(ErrorKind::OutOfRange, message));
            }
        }
        Ok(shape)
    }

    fn run(
        &self,
        mut op: Operation,
        summary: Summary,
        input: &Buffer<f32>,
        output: &Buffer<f32>,
    ) -> Result<()> {
        let shape = self.output_shape().map_err(|error| op.error(error.kind(), &error))?;
        tensor::input(&mut op, "input", input, &self.window.input)?;
        tensor::output(&mut op, "output", output, &shape)?;
        if output.is_empty() {
            return Ok(());
        }

        let Window { input: [_, height, width, channels], size, .. } = self.window;
        let jobs = Jobs {
            count: output.len() / channels * channels.div_ceil(4),
            steps: size[0].min(height) * size[1].min(width),
            passes: 1,
            steps_are_adjacent: false,
        };
        let teams = Teams::new(&op, &SOFTMAX_SIZES, jobs, &format!("a window of {size:?}"))?;
        let variant = teams
            .define(Variant::of(&POOL))
            .flag("TAKES_MAXIMUM", summary == Summary::Maximum)
            .flag("INPUT_IS_ALIGNED", tensor::is_aligned(input, channels))
            .flag("OUTPUT_IS_ALIGNED", tensor::is_aligned(output, channels));
        let mut launch = op.launch(variant)?;
        self.window.set(&mut launch, shape);
        launch.bind_tensor("Input", "input_offset", input)?;
        launch.bind_tensor("Output", "output_offset", output)?;
        teams.run(launch.set("counts_padding", self.counts_padding))
    }
}

options_from!(Pool);

impl Kernels {
    /// Gives the greatest value in each window, channel by channel. The padding is never the
    /// greatest, +0 is greater than -0, and a window with a NaN gives NaN.
    ///
    /// # Errors
    /// When there is no [output shape](Pool::output_shape), a length does not match its shape, or
    /// `output` overlaps `input`.
    pub fn max_pool(
        &self,
        input: impl AsRef<Buffer<f32>>,
        output: impl AsRef<Buffer<f32>>,
        pool: impl Into<Pool>,
    ) -> Result<()> {
        pool.into().run(self.begin("max_pool")?, Summary::Maximum, input.as_ref(), output.as_ref())
    }

    /// Gives the average of each window, channel by channel.
    ///
    /// # Errors
    /// As for [`max_pool`](Self::max_pool).
    pub fn average_pool(
        &self,
        input: impl AsRef<Buffer<f32>>,
        output: impl AsRef<Buffer<f32>>,
        pool: impl Into<Pool>,
    ) -> Result<()> {
        let op = self.begin("average_pool")?;
        pool.into().run(op, Summary::Average, input.as_ref(), output.as_ref())
    }
}
