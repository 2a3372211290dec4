//! `Image`: typed pixels in GPU memory.

mod allocate;
pub(crate) mod import;
mod multisample;
mod of_buffer;
mod rows;
mod sampler;
mod shape;
mod texture;
mod units;
mod view;

pub use sampler::{Compare, Filter, Sampler, Wrap};
pub use shape::Shape;
pub use view::ImageView;

pub(crate) use rows::Rows;
pub(crate) use sampler::Sampling;
pub(crate) use texture::{Memory, Texture};
pub(crate) use units::Samplers;

use crate::compute::format::{Dimension, Format};
use crate::error::Result;
use crate::types::{Count, Extent};
use crate::util::lock;
use std::fmt;
use std::marker::PhantomData;

/// Pixels in GPU memory: a whole image, or a [level](Self::level), [layer](Self::layer) or
/// [region](Self::region) of one.
///
/// Clones and views share the memory, which is freed after the last of them drops, on any thread.
/// A view made with arguments that do not fit is empty, and using it is an error.
///
/// ```
/// use gles_compute::image::R32f;
///
/// # let gpu = gles_compute::Device::new()?.lock()?;
/// let image = gpu.image::<R32f>([2, 2], &[1.0, 2.0, 3.0, 4.0])?;
/// assert_eq!(gpu.read_image(image.region([1, 0], [1, 2]))?, [2.0, 4.0]);
/// # Ok::<(), gles_compute::Error>(())
/// ```
///
/// The format fixes the type of the data:
///
/// ```compile_fail,E0308
/// # let gpu = gles_compute::Device::new().unwrap().lock().unwrap();
/// gpu.image::<gles_compute::image::Rgba8>([1, 1], &[0.0f32; 4]);
/// ```
pub struct Image<F> {
    pub(crate) view: ImageView,
    format: PhantomData<F>,
}

impl<F: Format> Image<F> {
    pub(crate) fn new(view: ImageView) -> Self {
        Self { view, format: PhantomData }
    }

    /// Wraps a new view. If it could not be made, the error is kept for the call that uses it.
    fn or_faulty(&self, view: Result<ImageView>) -> Self {
        Self::new(view.unwrap_or_else(|error| self.view.faulty(error)))
    }

    /// Pixels in a row.
    pub fn width(&self) -> u32 {
        self.view.size[0]
    }

    /// Rows in a layer.
    pub fn height(&self) -> u32 {
        self.view.size[1]
    }

    /// Width, height and layers. Give it to [`run`](crate::Launch::run) to launch one invocation for
    /// each pixel.
    pub fn size(&self) -> [u32; 3] {
        self.view.size
    }

    /// What kind of image or sampler uniform it fits.
    pub fn dimension(&self) -> Dimension {
        self.view.dimension()
    }

    /// How many levels the texture has.
    pub fn levels(&self) -> u32 {
        self.view.texture.levels
    }

    /// How many samples each pixel has. It is 1 unless the image is [multisample](Shape::with_samples).
    pub fn samples(&self) -> u32 {
        self.view.texture.samples
    }

    /// One level. A sampler sees it as an image with no other levels.
    ///
    /// Without this call, transfers and image uniforms use level 0, and a sampler sees all levels.
    #[must_use]
    pub fn level(&self, level: impl Count) -> Self {
        self.or_faulty(self.view.level(level.whole()))
    }

    /// One layer of an array or 3D image, or one face of a cube, for transfers and `image2D` uniforms.
    #[must_use]
    pub fn layer(&self, layer: impl Count) -> Self {
        self.or_faulty(self.view.layer(layer.whole()))
    }

    /// A box of pixels, for transfers. An axis that is left out starts at 0 and has a size of 1.
    #[must_use]
    pub fn region(&self, origin: impl Extent, size: impl Extent) -> Self {
        self.or_faulty(self.view.region(origin.axes(0), size.axes(1)))
    }

    /// The same image, to be read through `sampler`. Without this call, a sampler uniform takes the
    /// nearest pixel and clamps to the edge.
    #[must_use]
    pub fn sampled(&self, sampler: Sampler) -> Self {
        Self::new(ImageView { sampler: Some(sampler), ..self.view.clone() })
    }

    /// Whether the two have a pixel in common.
    pub fn overlaps<G>(&self, other: &Image<G>) -> bool {
        self.view.overlaps(&other.view)
    }

    /// Names the image's memory, for errors and inspectors. Its clones and views share the label.
    pub fn set_label(&self, label: impl Into<String>) {
        *lock(&self.view.texture.object.label) = Some(label.into());
    }

    /// The label, if one was set.
    pub fn label(&self) -> Option<String> {
        lock(&self.view.texture.object.label).clone()
    }

    /// The GL name of the texture, for a host app that shares with the device.
    pub fn as_raw(&self) -> u32 {
        self.view.texture.object.name()
    }
}

impl<F> Clone for Image<F> {
    fn clone(&self) -> Self {
        Self { view: self.view.clone(), format: PhantomData }
    }
}

impl<F> AsRef<Self> for Image<F> {
    fn as_ref(&self) -> &Self {
        self
    }
}

impl<F: Format> fmt::Debug for Image<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Image");
        fields.field("format", &F::INFO.name).field("dimension", &self.dimension());
        fields.field("size", &self.size()).finish_non_exhaustive()
    }
}
