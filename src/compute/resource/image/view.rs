//! Levels, layers and regions of a texture, with the format's type erased.

use super::{Sampler, Texture};
use crate::compute::backend::ObjectOwner;
use crate::compute::format::Dimension;
use crate::compute::resource::BufferView;
use crate::error::{Error, Result, ensure, error};
use crate::types::Whole;
use std::sync::Arc;

/// A box in one level of a texture, and how to sample it.
#[derive(Clone)]
#[allow(missing_debug_implementations, reason = "public only for the sealed trait")]
pub struct ImageView {
    pub(crate) texture: Arc<Texture>,
    pub(crate) level: u32,
    /// Whether the user chose `level`, so that a sampler must not see the other levels.
    pub(crate) is_level: bool,
    /// Whether the view is one layer, seen as a 2D image.
    pub(crate) is_layer: bool,
    pub(crate) origin: [u32; 3],
    pub(crate) size: [u32; 3],
    pub(crate) sampler: Option<Sampler>,
    /// What was wrong with the arguments that made this view.
    pub(super) fault: Option<Error>,
}

impl ImageView {
    pub(crate) fn new(texture: Texture) -> Self {
        Self::of(Arc::new(texture))
    }

    /// All of a texture's first level.
    pub(crate) fn of(texture: Arc<Texture>) -> Self {
        let size = texture.size;
        Self {
            texture,
            level: 0,
            is_level: false,
            is_layer: false,
            origin: [0; 3],
            size,
            sampler: None,
            fault: None,
        }
    }

    /// An empty view that gives `fault` wherever it is used.
    pub(super) fn faulty(&self, fault: Error) -> Self {
        Self { size: [0; 3], fault: self.fault.clone().or(Some(fault)), ..self.clone() }
    }

    pub(crate) fn blame(&self, error: Error) -> Error {
        self.texture.object.blame(error)
    }

    /// Checks that the view lies within one of `owner`'s images.
    pub(crate) fn check(&self, owner: &Arc<ObjectOwner>) -> Result<()> {
        let in_range = self.fault.clone().map_or(Ok(()), Err);
        let checked = in_range.and_then(|()| self.texture.object.check_owner(owner, "image"));
        checked.map_err(|error| self.blame(error))
    }

    /// Checks that an upload or a copy can change the pixels.
    pub(crate) fn check_writable(&self) -> Result<()> {
        match self.texture.only_sampled.filter(|_| self.texture.is_read_only) {
            Some(reason) => Err(error!(Unsupported, "the image cannot be written, since {reason}")),
            None => self.check_readable(),
        }
    }

    /// Checks that a read or a copy can reach the pixels.
    pub(crate) fn check_readable(&self) -> Result<()> {
        let dimension = self.texture.dimension;
        ensure!(
            dimension != Dimension::Buffer,
            Mismatch,
            "a buffer image has no pixels of its own to transfer; read or write its buffer"
        );
        ensure!(
            !dimension.is_multisample(),
            Unsupported,
            "GL cannot transfer a multisample image's pixels; render to it, and read it with \
             texelFetch in a kernel"
        );
        Ok(())
    }

    pub(crate) fn is_whole_level(&self) -> bool {
        self.size == self.level_size()
    }

    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        if let (Some(ours), Some(theirs)) = (self.bytes_in_buffer(), other.bytes_in_buffer()) {
            return ours.overlaps(&theirs);
        }
        let end = |view: &Self, axis: usize| view.origin[axis] + view.size[axis];
        let meet = |axis: usize| {
            self.origin[axis].max(other.origin[axis]) < end(self, axis).min(end(other, axis))
        };
        Arc::ptr_eq(&self.texture, &other.texture) && self.level == other.level && (0..3).all(meet)
    }

    /// The part of its buffer that a view of a buffer image shows.
    fn bytes_in_buffer(&self) -> Option<BufferView> {
        let buffer = self.texture.buffer()?;
        let pixel_size = self.texture.format.pixel_size();
        let pixels = self.size.iter().product::<u32>();
        let [start, len] = [self.origin[0], pixels].map(|pixels| pixels as usize * pixel_size);
        Some(buffer.part(start, len))
    }

    pub(crate) fn dimension(&self) -> Dimension {
        if self.is_layer { Dimension::D2 } else { self.texture.dimension }
    }

    fn level_size(&self) -> [u32; 3] {
        self.texture.dimension.level_size(self.texture.size, self.level)
    }

    /// Whether it shows less than a whole level or layer.
    pub(crate) fn is_region(&self) -> bool {
        let axes = if self.is_layer { 2 } else { 3 };
        self.size[..axes] != self.level_size()[..axes]
    }

    pub(crate) fn level(&self, level: Whole) -> Result<Self> {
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
        let view = Self { level: level as u32, is_level: true, ..self.clone() };
        Ok(Self { size: view.level_size(), ..view })
    }

    pub(crate) fn layer(&self, layer: Whole) -> Result<Self> {
        ensure!(self.dimension().has_layers(), Mismatch, "this image has no layers");
        ensure!(
            !self.texture.dimension.is_multisample(),
            Mismatch,
            "a multisample array is used whole; choose the layer in the kernel"
        );
        let [width, height, layers] = self.size.map(Whole::from);
        ensure!(
            (0..layers).contains(&layer),
            OutOfRange,
            "the image has no layer {layer}; it has {layers}"
        );
        Ok(Self { is_layer: true, ..self.region([0, 0, layer], [width, height, 1])? })
    }

    pub(crate) fn region(&self, origin: [Whole; 3], size: [Whole; 3]) -> Result<Self> {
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
