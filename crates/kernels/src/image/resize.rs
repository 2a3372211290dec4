//! Crop and resize.

use super::arguments::{BindDestination, size_of_image};
use super::format::is_fixed_point;
use super::resample::Resampling;
use super::{Interpolation, Readable, Rect, Writable};
use crate::Kernels;
use crate::variant::{Shader, Variant, shader};
use gles_compute::{Image, Result};

static RESIZE: Shader = shader!("resize.comp", "source.glsl", "destination.glsl", "resample.glsl");

impl Kernels {
    /// Scales `source` to the size of `destination`, as OpenCV's `resize` does.
    pub fn resize<S: Readable, D: Writable>(
        &self,
        source: impl AsRef<Image<S>>,
        destination: impl AsRef<Image<D>>,
        interpolation: Interpolation,
    ) -> Result<()> {
        self.resample("resize", source.as_ref(), None, destination.as_ref(), interpolation)
    }

    /// Fills `destination` with the pixels of `source` from `origin` on. The formats may differ, so
    /// this also converts an image.
    ///
    /// # Errors
    /// When those pixels are not all within the source.
    pub fn crop<S: Readable, D: Writable>(
        &self,
        source: impl AsRef<Image<S>>,
        origin: [u32; 2],
        destination: impl AsRef<Image<D>>,
    ) -> Result<()> {
        let destination = destination.as_ref();
        let crop = Some(Rect::new(origin, size_of_image(destination)));
        self.resample("crop", source.as_ref(), crop, destination, Interpolation::Nearest)
    }

    /// Scales a part of `source` to the size of `destination`. No pixel outside that part counts.
    ///
    /// # Errors
    /// When `crop` is empty, or not within the source.
    pub fn crop_and_resize<S: Readable, D: Writable>(
        &self,
        source: impl AsRef<Image<S>>,
        crop: Rect,
        destination: impl AsRef<Image<D>>,
        interpolation: Interpolation,
    ) -> Result<()> {
        let (source, destination) = (source.as_ref(), destination.as_ref());
        self.resample("crop_and_resize", source, Some(crop), destination, interpolation)
    }

    fn resample<S: Readable, D: Writable>(
        &self,
        name: &'static str,
        source: &Image<S>,
        crop: Option<Rect>,
        destination: &Image<D>,
        interpolation: Interpolation,
    ) -> Result<()> {
        let mut op = self.begin(name)?;
        op.check_pair(source, destination)?;
        let (scaled_size, is_fixed_point) = (size_of_image(destination), is_fixed_point::<S, D>());
        let resampling = Resampling { source, crop, scaled_size, interpolation, is_fixed_point };
        resampling.check(&op)?;
        let mut launch = resampling.launch(&mut op, Variant::of(&RESIZE).writing::<D>())?;
        launch.bind_destination(destination).run(scaled_size)
    }
}
