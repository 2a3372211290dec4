//! From an image to a neural network's input.

use super::resample::Resampling;
use super::{Interpolation, Readable, Rect};
use crate::Kernels;
use crate::operation::{BindSlice, Operation};
use crate::variant::{Shader, Variant, shader};
use gles_compute::{Buffer, ErrorKind, Image, Result};

static TENSOR: Shader = shader!("tensor.comp", "source.glsl", "resample.glsl");

/// The channels of a [`Tensor`], in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Channels {
    /// Red, green and blue.
    Rgb,
    /// Blue, green and red.
    Bgr,
    /// Red, green, blue and a zero, for kernels that read four channels at a time.
    RgbPadded,
    /// The luma, as [`Kernels::rgb_to_grey`] has it. It takes the first mean and deviation.
    Grey,
}

impl Channels {
    fn count(self) -> u32 {
        match self {
            Self::Grey => 1,
            Self::Rgb | Self::Bgr => 3,
            Self::RgbPadded => 4,
        }
    }
}

/// The order of a [`Tensor`]'s axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Layout {
    /// One whole channel after another, as PyTorch has them.
    Nchw,
    /// The channels of each pixel together, as TensorFlow Lite has them.
    Nhwc,
}

/// The input that a network expects, for [`Kernels::image_to_tensor`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Tensor {
    size: [u32; 2],
    crop: Option<Rect>,
    interpolation: Interpolation,
    mean: [f32; 3],
    deviation: [f32; 3],
    channels: Channels,
    layout: Layout,
}

impl Tensor {
    /// A tensor of `[width, height]`. Unless changed, it shows the whole image, scaled bilinearly,
    /// as RGB from 0 to 1 in the layout NCHW.
    pub fn new(size: [u32; 2]) -> Self {
        Self {
            size,
            crop: None,
            interpolation: Interpolation::Bilinear,
            mean: [0.0; 3],
            deviation: [1.0; 3],
            channels: Channels::Rgb,
            layout: Layout::Nchw,
        }
    }

    /// Shows only this part of the image.
    pub fn crop(self, crop: Rect) -> Self {
        Self { crop: Some(crop), ..self }
    }

    /// Sets how the image is scaled.
    pub fn interpolation(self, interpolation: Interpolation) -> Self {
        Self { interpolation, ..self }
    }

    /// Makes each element `(value - mean) / deviation`, where an 8-bit value is from 0 to 1. Both
    /// are in the order of the tensor's channels.
    pub fn normalize(self, mean: [f32; 3], deviation: [f32; 3]) -> Self {
        Self { mean, deviation, ..self }
    }

    /// Sets the channels and their order.
    pub fn channels(self, channels: Channels) -> Self {
        Self { channels, ..self }
    }

    /// Sets the order of the axes.
    pub fn layout(self, layout: Layout) -> Self {
        Self { layout, ..self }
    }

    /// The factors and the terms that normalise what a kernel loads from a source of format `S`.
    fn scale_and_bias<S: Readable>(&self, op: &Operation) -> Result<[[f32; 3]; 2]> {
        let Self { mean, deviation, .. } = *self;
        let full_scale = if S::IS_8_BIT { 255.0 } else { 1.0 };
        let scale = deviation.map(|each| (1.0 / (f64::from(each) * full_scale)) as f32);
        let bias = [0, 1, 2].map(|channel| -mean[channel] / deviation[channel]);
        if ![deviation, scale, bias].as_flattened().iter().all(|number| number.is_finite()) {
            let message = format!(
                "cannot normalize with a mean of {mean:?} and a deviation of {deviation:?}; give \
                 finite numbers, and no deviation of 0"
            );
            return Err(op.error(ErrorKind::OutOfRange, message));
        }
        Ok([scale, bias])
    }
}

impl Kernels {
    /// Crops, scales and normalises `source` into `output`, in one pass and with no rounding to 8
    /// bits on the way. To make a batch, give each image its slice of one buffer.
    ///
    /// # Errors
    /// When `output` is not as long as the tensor, the crop is not within the source, or a
    /// deviation is 0.
    pub fn image_to_tensor<S: Readable>(
        &self,
        source: impl AsRef<Image<S>>,
        output: impl AsRef<Buffer<f32>>,
        tensor: Tensor,
    ) -> Result<()> {
        let (source, output) = (source.as_ref(), output.as_ref());
        let Tensor { size: scaled_size @ [width, height], crop, interpolation, .. } = tensor;
        let mut op = self.begin("image_to_tensor")?;
        op.check_image("source", source)?;
        op.check_sides("tensor", scaled_size)?;
        op.output("output", output)?;
        let (pixels, channels) = (width * height, tensor.channels.count());
        let len = (pixels as usize).saturating_mul(channels as usize);
        let shape = format!("{width} x {height} pixels of {channels} channels");
        op.expect_len("output", output, len, shape)?;
        let [scale, bias] = tensor.scale_and_bias::<S>(&op)?;
        let resampling =
            Resampling { source, crop, scaled_size, interpolation, is_fixed_point: false };
        resampling.check(&op)?;
        if pixels == 0 {
            return Ok(());
        }

        let (pixel_stride, channel_stride) = match tensor.layout {
            Layout::Nchw => (1, pixels),
            Layout::Nhwc => (channels, 1),
        };
        let variant = Variant::of(&TENSOR)
            .define("CHANNELS", channels)
            .flag("BLUE_IS_FIRST", tensor.channels == Channels::Bgr);
        resampling
            .launch(&mut op, variant)?
            .bind_slice("Tensor", "tensor_offset", output)?
            .set("pixel_stride", pixel_stride)
            .set("channel_stride", channel_stride)
            .set("scale", scale)
            .set("bias", bias)
            .run(scaled_size)
    }
}
