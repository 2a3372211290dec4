//! Two-dimensional convolution, with its paths for 1 x 1 and depthwise filters.

use super::epilogue::{Epilogue, epilogue_methods};
use super::tensor::{self, BindTensor, MOST_LOOP_ROUNDS};
use super::tiles::Tiling;
use super::window::{Window, window_methods};
use super::{CONV2D_SIZES, Matmul, Weights};
use crate::Kernels;
use crate::operation::Operation;
use crate::variant::{Shader, Variant};
use gles_compute::{Buffer, Error, ErrorKind, Result};

static CONV2D: Shader = neural_shader!("conv2d.comp");
static DEPTHWISE: Shader = neural_shader!("depthwise.comp");

/// The shape and options of [`Kernels::conv2d`].
#[derive(Clone, Debug)]
#[must_use]
pub struct Conv2d {
    window: Window,
    output_channels: usize,
    groups: usize,
    epilogue: Epilogue,
}

impl Conv2d {
    /// A convolution of an `input` of `[batch, height, width, channels]` with filters of
    /// `[height, width]`. It has a stride of 1, no padding and one group.
    pub fn new(input: [usize; 4], output_channels: usize, filter: [usize; 2]) -> Self {
        let window = Window::new(input, filter, [1, 1]);
        Self { window, output_channels, groups: 1, epilogue: Epilogue::NONE }
    }

    window_methods!();

    /// Sets how far apart the filter's taps are, as `[down, across]`.
    pub fn dilation(mut self, dilation: [usize; 2]) -> Self {
        self.window.dilation = dilation;
        self
    }

    /// Cuts the channels of the input and of the output into `groups` parts, each convolved alone.
    /// A depthwise convolution has as many groups as channels.
    pub fn groups(self, groups: usize) -> Self {
        Self { groups, ..self }
    }

    epilogue_methods!();

    /// The output's `[batch, height, width, channels]`.
    ///
    /// # Errors
    /// When the filter does not fit the padded input, a step is 0, or the groups do not divide the
    /// channels.
    pub fn output_shape(&self) -> Result<[usize; 4]> {
        let (groups, inputs, outputs) = (self.groups, self.window.input[3], self.output_channels);
        if groups == 0 || !inputs.is_multiple_of(groups) || !outputs.is_multiple_of(groups) {
            let message = format!(
                "{groups} groups do not divide both {inputs} input channels and {outputs} output channels"
            );
            return Err(Error::new(ErrorKind::Mismatch, message));
        }
        self.window.output_shape(outputs)
    }

    /// Launches a convolution that is no matrix product, whose arguments have been declared.
    fn run(
        &self,
        op: &mut Operation,
        input: &Buffer<f32>,
        weights: &Weights,
        output: &Buffer<f32>,
        shape @ [batch, height, width, output_channels]: [usize; 4],
    ) -> Result<()> {
        let input_channels = self.window.input[3];
        let terms = input_channels / self.groups;
        self.check_length(op, terms)?;

        // The depthwise kernel takes all the channels as one group, a quad at a time.
        let is_depthwise = self.groups == input_channels && self.groups == output_channels;
        let (shader, layers) = if is_depthwise { (&DEPTHWISE, 1) } else { (&CONV2D, self.groups) };
        let columns = output_channels / layers;
        let mut sizes = op.sizes(&CONV2D_SIZES);
        if is_depthwise {
            sizes.tile[0] = 4;
        }
        let tiling = Tiling { columns, rows: width, stacked: batch * height, layers };
        let grid = tiling.fit(sizes).with_even_rows();

        let variant = weights
            .define(grid.define(Variant::of(shader)), columns)
            .flag("WEIGHTS_ARE_TRANSPOSED", false)
            .flag("INPUT_IS_ALIGNED", tensor::is_aligned(input, input_channels / layers));
        let mut launch = self.epilogue.launch(op, variant, weights, output, columns)?;
        self.window.set(&mut launch, shape);
        if !is_depthwise {
            launch.set("terms", terms).set("weights_stride", output_channels);
        }
        launch.bind_tensor("Input", "input_offset", input)?;
        grid.run(launch.set("columns", columns).set("runs", grid.tiles()[1]))
    }

    /// Refuses a filter that one invocation would loop over for too long.
    fn check_length(&self, op: &Operation, terms: usize) -> Result<()> {
        let [height, width] = self.window.size;
        // A loop takes one more round to find that it has ended, and that round enters its inner loop.
        let row = width.saturating_mul(terms.div_ceil(4) + 2).saturating_add(3);
        if height.saturating_mul(row) <= MOST_LOOP_ROUNDS {
            return Ok(());
        }
        let message = format!(
            "a filter of {height} x {width} x {terms} takes over the limit of {MOST_LOOP_ROUNDS} \
             steps; convolve it in parts, with each result as the next one's residual"
        );
        Err(op.error(ErrorKind::Limit, message))
    }
}

options_from!(Conv2d);

impl Kernels {
    /// Convolves a batch of images, as PyTorch's `conv2d` does, with no flip of the filter:
    /// `output = activation(scale * convolution + bias + residual)`. The padding is zeros.
    ///
    /// The input and the output are `[batch, height, width, channels]`. The weights are
    /// `[filter height, filter width, input channels / groups, output channels]`.
    ///
    /// # Errors
    /// When there is no [output shape](Conv2d::output_shape), a length does not match its shape,
    /// `output` overlaps an input, or one filter has over about 200,000 weights.
    pub fn conv2d(
        &self,
        input: impl AsRef<Buffer<f32>>,
        weights: impl Into<Weights>,
        output: impl AsRef<Buffer<f32>>,
        layer: impl Into<Conv2d>,
    ) -> Result<()> {
        let (input, output) = (input.as_ref(), output.as_ref());
        let (weights, layer) = (weights.into(), layer.into());
        let mut op = self.begin("conv2d")?;
        let shape = layer.output_shape().map_err(|error| op.error(error.kind(), &error))?;
        let Conv2d { ref window, output_channels, groups, ref epilogue } = layer;
        let filters = [window.size[0], window.size[1], window.input[3] / groups, output_channels];

        tensor::input(&mut op, "input", input, &window.input)?;
        weights.declare(&mut op, "weights", &filters, &[output_channels])?;
        tensor::output(&mut op, "output", output, &shape)?;
        epilogue.declare(&mut op, &[output_channels], &shape)?;
        if output.is_empty() {
            Ok(())
        } else if window.is_pointwise() && groups == 1 {
            let pixels = output.len() / output_channels;
            let mut product = Matmul::new([pixels, window.input[3], output_channels]);
            product.epilogue = layer.epilogue;
            product.run(&mut op, input, &weights, output)
        } else {
            layer.run(&mut op, input, &weights, output, shape)
        }
    }
}
