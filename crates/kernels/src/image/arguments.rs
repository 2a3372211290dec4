//! Checks the images of an operation, and gives them to `source.glsl` and `destination.glsl`.

use super::{Readable, Writable};
use crate::operation::Operation;
use crate::variant::Variant;
use gles_compute::image::{Dimension, Format};
use gles_compute::{ErrorKind, Image, Launch, Result};

/// The longest side for which the kernels' whole-number positions cannot overflow.
pub(super) const MAX_SIDE: u32 = 32_768;

pub(super) fn size_of_image<F: Format>(image: &Image<F>) -> [u32; 2] {
    [image.width(), image.height()]
}

impl Operation<'_> {
    /// Checks that an image is this device's, flat and not empty. Binding it checks the rest.
    pub(super) fn check_image<F: Format>(&self, name: &str, image: &Image<F>) -> Result<()> {
        self.gpu().device().check_image(image).map_err(|error| self.blame(name, error))?;
        if !matches!(image.dimension(), Dimension::D2 | Dimension::External) {
            let message = format!("`{name}` has layers; give a 2D image");
            return Err(self.error(ErrorKind::Mismatch, message));
        }
        if image.size().contains(&0) {
            let message = format!("`{name}` is an empty region; give a whole image");
            return Err(self.error(ErrorKind::Mismatch, message));
        }
        self.check_sides(name, size_of_image(image))
    }

    pub(super) fn check_sides(&self, name: &str, [width, height]: [u32; 2]) -> Result<()> {
        if width.max(height) > MAX_SIDE {
            let message =
                format!("`{name}` is {width} x {height}, and a side can be at most {MAX_SIDE}");
            return Err(self.error(ErrorKind::Limit, message));
        }
        Ok(())
    }

    /// Checks an image's size. `reason` ends the sentence "`a` is 2 x 2, but must be 3 x 3: ".
    pub(super) fn expect_size<F: Format>(
        &self,
        name: &str,
        image: &Image<F>,
        size: [u32; 2],
        reason: &str,
    ) -> Result<()> {
        let ([width, height], [due_width, due_height]) = (size_of_image(image), size);
        if [width, height] != size {
            let message = format!(
                "`{name}` is {width} x {height}, but must be {due_width} x {due_height}: {reason}"
            );
            return Err(self.error(ErrorKind::Mismatch, message));
        }
        Ok(())
    }

    pub(super) fn expect_apart<S: Format, D: Format>(
        &self,
        (other_name, other): (&str, &Image<S>),
        (name, output): (&str, &Image<D>),
    ) -> Result<()> {
        if output.overlaps(other) {
            let message =
                format!("the output `{name}` overlaps `{other_name}`; give it an image of its own");
            return Err(self.error(ErrorKind::Mismatch, message));
        }
        Ok(())
    }

    pub(super) fn expect_room_for_channels<S: Format, D: Format>(&self) -> Result<()> {
        if S::CHANNELS > D::CHANNELS {
            let message = format!(
                "the source has {} channels, and the destination only {}; write to an RGBA image, \
                 or call `rgb_to_grey` first",
                S::CHANNELS,
                D::CHANNELS
            );
            return Err(self.error(ErrorKind::Mismatch, message));
        }
        Ok(())
    }

    /// The checks of an operation that makes each channel of one image from that of another.
    pub(super) fn check_pair<S: Readable, D: Writable>(
        &self,
        source: &Image<S>,
        destination: &Image<D>,
    ) -> Result<()> {
        self.check_image("source", source)?;
        self.check_image("destination", destination)?;
        self.expect_room_for_channels::<S, D>()?;
        self.expect_apart(("source", source), ("destination", destination))
    }
}

impl Variant {
    /// The defines of `source.glsl`.
    pub(super) fn reading<S: Readable>(self, source: &Image<S>) -> Self {
        self.flag("SOURCE_IS_8_BIT", S::IS_8_BIT)
            .flag("SOURCE_IS_GREY", S::CHANNELS == 1)
            .flag("SOURCE_IS_EXTERNAL", source.dimension() == Dimension::External)
    }

    /// The defines of `destination.glsl`.
    pub(super) fn writing<D: Writable>(self) -> Self {
        self.define("DESTINATION_FORMAT", D::QUALIFIER).flag("DESTINATION_IS_8_BIT", D::IS_8_BIT)
    }
}

/// Sets the uniforms of `destination.glsl`.
pub(super) trait BindDestination {
    fn bind_destination<D: Writable>(&mut self, destination: &Image<D>) -> &mut Self;
}

impl BindDestination for Launch {
    fn bind_destination<D: Writable>(&mut self, destination: &Image<D>) -> &mut Self {
        self.bind("destination", destination).set("destination_size", size_of_image(destination))
    }
}
