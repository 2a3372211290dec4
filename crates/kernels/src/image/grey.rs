//! From colour to grey.

use super::arguments::{BindDestination, size_of_image};
use super::{Readable, Writable};
use crate::Kernels;
use crate::variant::{Shader, Variant, shader};
use gles_compute::{Image, Result};

static GREY: Shader = shader!("grey.comp", "source.glsl", "destination.glsl");

impl Kernels {
    /// Writes `0.299 R + 0.587 G + 0.114 B`, as OpenCV's `cvtColor` does. An RGBA destination gets
    /// that three times, and the source's alpha.
    pub fn rgb_to_grey<S: Readable, D: Writable>(
        &self,
        source: impl AsRef<Image<S>>,
        destination: impl AsRef<Image<D>>,
    ) -> Result<()> {
        let (source, destination) = (source.as_ref(), destination.as_ref());
        let op = self.begin("rgb_to_grey")?;
        op.check_image("source", source)?;
        op.check_image("destination", destination)?;
        op.expect_apart(("source", source), ("destination", destination))?;
        let size = size_of_image(source);
        op.expect_size("destination", destination, size, "the size of `source`")?;
        let mut launch = op.launch_per_pixel(Variant::of(&GREY).reading(source).writing::<D>())?;
        launch.bind("source", source).bind_destination(destination).run(size)
    }
}
