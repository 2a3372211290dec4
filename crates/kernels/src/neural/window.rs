//! The window that a convolution or a pooling slides over its input.

use gles_compute::{Error, ErrorKind, Launch, Result};

/// The greatest stride, dilation or padding. With it, no coordinate overflows an `int`.
const LONGEST_STEP: usize = 1 << 24;

/// Every pair is the height's, then the width's.
#[derive(Clone, Debug)]
pub(super) struct Window {
    /// Batch, height, width and channels.
    pub input: [usize; 4],
    pub size: [usize; 2],
    pub stride: [usize; 2],
    pub dilation: [usize; 2],
    pub padding_before: [usize; 2],
    pub padding_after: [usize; 2],
}

/// The builder methods of a type that has a field `window`.
macro_rules! window_methods {
    () => {
        /// Sets how far the window moves from one output to the next, as `[down, across]`.
        pub fn stride(mut self, stride: [usize; 2]) -> Self {
            self.window.stride = stride;
            self
        }

        /// Pads the input with `[rows, columns]` on both sides.
        pub fn padding(self, padding: [usize; 2]) -> Self {
            self.uneven_padding(padding, padding)
        }

        /// Pads the input with `[top, left]` and `[bottom, right]`, as TensorFlow's "same" needs.
        pub fn uneven_padding(mut self, before: [usize; 2], after: [usize; 2]) -> Self {
            (self.window.padding_before, self.window.padding_after) = (before, after);
            self
        }
    };
}
pub(super) use window_methods;

impl Window {
    pub fn new(input: [usize; 4], size: [usize; 2], stride: [usize; 2]) -> Self {
        Self {
            input,
            size,
            stride,
            dilation: [1; 2],
            padding_before: [0; 2],
            padding_after: [0; 2],
        }
    }

    /// The shape of an output with `channels`.
    pub fn output_shape(&self, channels: usize) -> Result<[usize; 4]> {
        let steps = [
            ("stride", self.stride, 1),
            ("dilation", self.dilation, 1),
            ("padding", self.padding_before, 0),
            ("padding", self.padding_after, 0),
        ];
        for (name, pair, least) in steps {
            if !pair.iter().all(|step| (least..=LONGEST_STEP).contains(step)) {
                let message =
                    format!("the {name} is {pair:?}, but must be from {least} to {LONGEST_STEP}");
                return Err(Error::new(ErrorKind::OutOfRange, message));
            }
        }
        Ok([self.input[0], self.output_side(0)?, self.output_side(1)?, channels])
    }

    fn output_side(&self, axis: usize) -> Result<usize> {
        let Self { input: [_, height, width, _], size, dilation, .. } = *self;
        let side = [height, width][axis];
        if size[axis] == 0 || side == 0 {
            let message = format!(
                "the window is {size:?} and the input's height and width are {:?}, but none may be 0",
                [height, width]
            );
            return Err(Error::new(ErrorKind::OutOfRange, message));
        }
        let padded = side.saturating_add(self.padding_before[axis] + self.padding_after[axis]);
        let span = (size[axis] - 1).saturating_mul(dilation[axis]).saturating_add(1);
        let slack = padded.checked_sub(span).ok_or_else(|| {
            let name = ["height", "width"][axis];
            let message = format!(
                "the window's {name} is {span}, but the input's is {padded} with its padding; \
                 shapes are [batch, height, width, channels]"
            );
            Error::new(ErrorKind::Mismatch, message)
        })?;
        Ok(slack / self.stride[axis] + 1)
    }

    /// Whether each output pixel sees just the input pixel at the same place.
    pub fn is_pointwise(&self) -> bool {
        [self.size, self.stride] == [[1; 2]; 2]
            && [self.padding_before, self.padding_after] == [[0; 2]; 2]
    }

    /// Sets the uniforms of window.glsl.
    pub fn set(&self, launch: &mut Launch, output: [usize; 4]) {
        let x_first = |[y, x]: [usize; 2]| [x, y];
        launch
            .set("input_size", [self.input[2], self.input[1]])
            .set("input_channels", self.input[3])
            .set("output_size", [output[2], output[1]])
            .set("window_size", x_first(self.size))
            .set("window_stride", x_first(self.stride))
            .set("dilation", x_first(self.dilation))
            .set("padding", x_first(self.padding_before));
    }
}
