//! The contents of a sampler or an image, for a launch with no driver.

use crate::inputs::bytes_of;
use crate::machine::format::Format;
use crate::machine::{MipLevel, View};
use crate::types::{Geometry, TextureType};
use gles_compute::image::{Compare, Filter, Wrap};
use gles_compute::types::{Element, Scalar};

/// Texels, and the way that they are sampled, for [`Launch::texture`](crate::Launch::texture).
///
/// The kernel's declaration decides the shape. The third axis of the size counts the slices of a
/// 3D texture, the layers of an array, or the faces of a cube, and is otherwise 1.
#[derive(Clone, Debug)]
#[must_use]
pub struct Texture {
    format: String,
    size: [u32; 3],
    /// The levels, one after another.
    pub(crate) bytes: Vec<u8>,
    level_bytes: Vec<usize>,
    filter: Filter,
    wrap: Wrap,
    border: [f64; 4],
    compare: Compare,
}

impl Texture {
    /// A texture with one level. The format is named as in a GLSL `layout`, such as `rgba8`, and
    /// the texels are packed with x varying fastest.
    pub fn new<T: Element>(format: &str, size: [u32; 3], texels: &[T]) -> Self {
        let empty = Self {
            format: format.to_owned(),
            size,
            bytes: Vec::new(),
            level_bytes: Vec::new(),
            filter: Filter::default(),
            wrap: Wrap::default(),
            border: [0.0; 4],
            compare: Compare::default(),
        };
        empty.level(texels)
    }

    /// A texture with one level, from each channel of each texel as the kernel will read it. The
    /// format rounds and clamps them, and any that are missing are zero.
    pub fn from_channels(
        format: &str,
        size: [u32; 3],
        channels: impl IntoIterator<Item = f64>,
    ) -> Self {
        let (mut channels, mut bytes) = (channels.into_iter(), Vec::new());
        // The launch reports an unknown format, and a size that no texture can have.
        if let Some(format) = Format::named(format) {
            for _ in 0..size.into_iter().try_fold(1, u32::checked_mul).unwrap_or(0) {
                let mut texel = [0.0; 4];
                texel[..format.channels as usize].fill_with(|| channels.next().unwrap_or(0.0));
                let words = format.encode(format.border(texel));
                bytes.extend(&bytes_of(&words)[..format.texel_bytes()]);
            }
        }
        Self::new::<u8>(format, size, &bytes)
    }

    /// Adds the next smaller level, or the next sample of a multisample texture.
    pub fn level<T: Element>(mut self, texels: &[T]) -> Self {
        self.bytes.extend(bytes_of(texels));
        self.level_bytes.push(size_of_val(texels));
        self
    }

    /// Sets the filter. The default takes the nearest texel.
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// Sets the wrap mode. The default clamps to the edge.
    pub fn wrap(self, wrap: Wrap) -> Self {
        Self { wrap, ..self }
    }

    /// Clamps to a border of this colour, given as the kernel will read it.
    pub fn border(self, colour: [impl Into<f64>; 4]) -> Self {
        Self { wrap: Wrap::ClampToBorder, border: colour.map(Into::into), ..self }
    }

    /// Sets the test of a shadow sampler. The default is `reference <= depth`.
    pub fn compare(self, compare: Compare) -> Self {
        Self { compare, ..self }
    }

    /// The texture as a uniform of type `ty` sees it, or why it cannot.
    pub(crate) fn view(&self, ty: TextureType) -> Result<View, String> {
        let name = &self.format;
        let format = Format::named(name).ok_or_else(|| format!("there is no format `{name}`"))?;
        if format.scalar() != ty.scalar || ty.format.is_some_and(|declared| declared != name) {
            return Err(format!("its declaration does not allow the format `{name}`"));
        }
        if self.filter == Filter::Linear && ty.scalar != Scalar::Float {
            return Err(format!("the format `{name}` cannot be filtered"));
        }
        let levels = MipLevel::chain(ty, format, self.size, self.level_bytes.len())
            .ok_or_else(|| format!("its declaration does not allow the size {:?}", self.size))?;
        for (index, (level, given)) in levels.iter().zip(&self.level_bytes).enumerate() {
            let (size, needed) = (level.size, level.bytes(format));
            if *given != needed {
                return Err(format!(
                    "level {index} has {given} bytes, and {size:?} of `{name}` is {needed}"
                ));
            }
        }
        let (filter, wrap, border) = (self.filter, self.wrap, format.border(self.border));
        Ok(View { format, ty, levels, filter, wrap, border, compare: self.compare })
    }
}

/// The most texels along one axis. No device allows more, and positions then fit an `i32`.
const MAX_SIDE: u32 = 1 << 29;

impl MipLevel {
    /// Lays `count` levels one after another, unless `ty` cannot have this size.
    pub(crate) fn chain(
        ty: TextureType,
        format: Format,
        mut size: [u32; 3],
        count: usize,
    ) -> Option<Vec<Self>> {
        let is_cube =
            size[0] == size[1] && size[2].is_multiple_of(6) && (ty.is_array || size[2] == 6);
        let fits = size.iter().all(|side| (1..=MAX_SIDE).contains(side))
            && size.into_iter().try_fold(1, u32::checked_mul).is_some()
            && size[ty.coordinates()..].iter().all(|side| *side == 1)
            && (ty.geometry != Geometry::Cube || is_cube);
        let halved_axes = match ty.geometry {
            Geometry::Volume => 3,
            Geometry::Multisample => 0,
            _ => 2,
        };
        let mut offset = 0;
        let next = |_| {
            let level = Self { size, offset };
            offset += level.bytes(format);
            size[..halved_axes].iter_mut().for_each(|side| *side = (*side / 2).max(1));
            level
        };
        fits.then(|| (0..count).map(next).collect())
    }

    pub(crate) fn bytes(&self, format: Format) -> usize {
        self.size.iter().map(|side| *side as usize).product::<usize>() * format.texel_bytes()
    }
}
