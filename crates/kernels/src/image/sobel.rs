//! Sobel's gradients.

use super::arguments::{BindDestination, size_of_image};
use super::{Border, Readable, Writable};
use crate::Kernels;
use crate::variant::{Shader, Variant, shader};
use gles_compute::{ErrorKind, Image, Result};

static SOBEL: Shader = shader!("sobel.comp", "source.glsl", "destination.glsl", "border.glsl");

/// What [`Kernels::sobel`] computes. Unless changed, its window is 3 x 3 and its border `Reflect101`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Sobel {
    along_x: bool,
    along_y: bool,
    size: u32,
    border: Border,
}

impl Sobel {
    /// The gradient along a row, which is positive where the image gets brighter to the right.
    pub fn x() -> Self {
        Self { along_y: false, ..Self::magnitude() }
    }

    /// The gradient down a column, which is positive where later rows are brighter.
    pub fn y() -> Self {
        Self { along_x: false, ..Self::magnitude() }
    }

    /// The length of the gradient, `sqrt(x * x + y * y)`.
    pub fn magnitude() -> Self {
        Self { along_x: true, along_y: true, size: 3, border: Border::Reflect101 }
    }

    /// Sets the side of the window to 3, 5 or 7.
    pub fn size(self, size: u32) -> Self {
        Self { size, ..self }
    }

    /// Sets what lies outside the source.
    pub fn border(self, border: Border) -> Self {
        Self { border, ..self }
    }
}

impl Kernels {
    /// Writes the gradient of each channel to a `destination` of the source's size. As in OpenCV's
    /// `Sobel`, it is not scaled: with a 3 x 3 window, a step from 0 to 1 gives 4.
    ///
    /// An 8-bit destination clamps that to the range from 0 to 1, so use a float one to keep the
    /// sign. The alpha of an opaque image has a gradient of 0.
    pub fn sobel<S: Readable, D: Writable>(
        &self,
        source: impl AsRef<Image<S>>,
        destination: impl AsRef<Image<D>>,
        sobel: Sobel,
    ) -> Result<()> {
        let (source, destination) = (source.as_ref(), destination.as_ref());
        let op = self.begin("sobel")?;
        op.check_pair(source, destination)?;
        let size = size_of_image(source);
        op.expect_size("destination", destination, size, "the size of `source`")?;
        let (derivative, smoothing): (&[f32], &[f32]) = match sobel.size {
            3 => (&[-1., 0., 1.], &[1., 2., 1.]),
            5 => (&[-1., -2., 0., 2., 1.], &[1., 4., 6., 4., 1.]),
            7 => (&[-1., -4., -5., 0., 5., 4., 1.], &[1., 6., 15., 20., 15., 6., 1.]),
            other => {
                let message = format!("the window's size is {other}, but must be 3, 5 or 7");
                return Err(op.error(ErrorKind::OutOfRange, message));
            }
        };
        let variant = Variant::of(&SOBEL)
            .define("SIZE", sobel.size)
            .flag("ALONG_X", sobel.along_x)
            .flag("ALONG_Y", sobel.along_y);
        let mut launch = op.launch_per_pixel(variant.reading(source).writing::<D>())?;
        sobel.border.set(&mut launch, source);
        launch.set("derivative", derivative).set("smoothing", smoothing);
        launch.bind("source", source).bind_destination(destination).run(size)
    }
}
