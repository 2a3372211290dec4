//! `Image`: a texture, or a part of one.

use super::{Dimension, Format, FormatInfo, Sampler};
use crate::compute::state::{History, Home, Object};
use crate::error::{Error, Result, ensure};
use crate::types::{Count, Extent, Whole};
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

/// One GL texture.
pub(crate) struct Texture {
    pub object: Object,
    pub history: History,
    pub format: &'static FormatInfo,
    pub dimension: Dimension,
    pub size: [u32; 3],
    pub levels: u32,
    /// Why an image unit cannot take it, if it is the host's and cannot.
    pub only_sampled: Option<&'static str>,
}

/// A box in one level of a texture, and how to sample it.
#[derive(Clone)]
#[allow(missing_debug_implementations, reason = "public only for the sealed trait")]
pub struct View {
    pub(crate) texture: Arc<Texture>,
    pub(super) level: u32,
    /// Whether the view is one layer, seen as a 2D image.
    pub(super) is_layer: bool,
    pub(super) origin: [u32; 3],
    pub(super) size: [u32; 3],
    pub(super) sampler: Option<Sampler>,
    /// What was wrong with the arguments that made this view.
    fault: Option<Error>,
}

impl View {
    pub(super) fn new(texture: Texture) -> Self {
        let (size, texture) = (texture.size, Arc::new(texture));
        Self {
            texture,
            level: 0,
            is_layer: false,
            origin: [0; 3],
            size,
            sampler: None,
            fault: None,
        }
    }

    /// Checks that this is a good view of one of `home`'s images.
    pub(crate) fn check(&self, home: &Arc<Home>) -> Result<()> {
        self.fault.clone().map_or(Ok(()), Err)?;
        self.texture.object.check_home(home, "image")
    }

    pub(super) fn dimension(&self) -> Dimension {
        if self.is_layer { Dimension::D2 } else { self.texture.dimension }
    }

    fn level_size(&self) -> [u32; 3] {
        self.texture.dimension.level_size(self.texture.size, self.level)
    }

    /// Whether it shows less than a whole level or layer.
    pub(super) fn is_region(&self) -> bool {
        let axes = if self.is_layer { 2 } else { 3 };
        self.size[..axes] != self.level_size()[..axes]
    }

    pub(super) fn level(&self, level: Whole) -> Result<Self> {
        let levels = self.texture.levels;
        ensure!(
            (0..levels.into()).contains(&level),
            OutOfRange,
            "the image has no level {level}; it has {levels}"
        );
        ensure!(
            !self.is_region() && !self.is_layer,
            Mismatch,
            "choose the level before a layer or a region"
        );
        let view = Self { level: level as u32, ..self.clone() };
        Ok(Self { size: view.level_size(), ..view })
    }

    fn layer(&self, layer: Whole) -> Result<Self> {
        ensure!(self.dimension().has_layers(), Mismatch, "a 2D image has no layers");
        let [width, height, layers] = self.size.map(Whole::from);
        ensure!(
            (0..layers).contains(&layer),
            OutOfRange,
            "the image has no layer {layer}; it has {layers}"
        );
        Ok(Self { is_layer: true, ..self.region([0, 0, layer], [width, height, 1])? })
    }

    fn region(&self, origin: [Whole; 3], size: [Whole; 3]) -> Result<Self> {
        let is_inside = |axis: usize| {
            origin[axis] >= 0
                && (0..=Whole::from(self.size[axis]) - origin[axis]).contains(&size[axis])
        };
        ensure!(
            (0..3).all(is_inside),
            OutOfRange,
            "a region of {size:?} at {origin:?} is not within an image of {:?}",
            self.size
        );
        let origin = [0, 1, 2].map(|axis| self.origin[axis] + origin[axis] as u32);
        Ok(Self { origin, size: size.map(|len| len as u32), ..self.clone() })
    }
}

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
    pub(crate) view: View,
    format: PhantomData<F>,
}

impl<F: Format> Image<F> {
    pub(super) fn new(view: View) -> Self {
        Self { view, format: PhantomData }
    }

    fn or_faulty(&self, view: Result<View>) -> Self {
        Self::new(view.unwrap_or_else(|error| View {
            size: [0; 3],
            fault: self.view.fault.clone().or(Some(error)),
            ..self.view.clone()
        }))
    }

    /// Pixels in a row.
    pub fn width(&self) -> u32 {
        self.view.size[0]
    }

    /// Rows in a layer.
    pub fn height(&self) -> u32 {
        self.view.size[1]
    }

    /// Width, height and layers, which [`run`](crate::Launch::run) takes for one invocation a pixel.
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

    /// One level, for transfers and image uniforms. Without this, those use level 0.
    #[must_use]
    pub fn level(&self, level: impl Count) -> Self {
        self.or_faulty(self.view.level(level.whole()))
    }

    /// One layer of an array or 3D image, for transfers and `image2D` uniforms.
    #[must_use]
    pub fn layer(&self, layer: impl Count) -> Self {
        self.or_faulty(self.view.layer(layer.whole()))
    }

    /// A box of pixels, for transfers. An axis that is left out starts at 0 and has a size of 1.
    #[must_use]
    pub fn region(&self, origin: impl Extent, size: impl Extent) -> Self {
        self.or_faulty(self.view.region(origin.axes(0), size.axes(1)))
    }

    /// The image with a way to sample it. Without this, a sampler uniform gets the default.
    #[must_use]
    pub fn sampled(&self, sampler: Sampler) -> Self {
        Self::new(View { sampler: Some(sampler), ..self.view.clone() })
    }

    /// Whether the two have a pixel in common.
    pub fn overlaps<G>(&self, other: &Image<G>) -> bool {
        let (one, other) = (&self.view, &other.view);
        let end = |view: &View, axis: usize| view.origin[axis] + view.size[axis];
        let meet = |axis: usize| {
            one.origin[axis].max(other.origin[axis]) < end(one, axis).min(end(other, axis))
        };
        Arc::ptr_eq(&one.texture, &other.texture) && one.level == other.level && (0..3).all(meet)
    }

    /// The GL name of the texture, for a host that shares with the device.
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
