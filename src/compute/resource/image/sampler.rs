//! Filters, wrap modes and comparisons, and which of them an image allows.

use super::Texture;
use crate::compute::format::{Dimension, Encoding};
use crate::error::{Result, ensure};
use crate::info::DeviceInfo;
use crate::sys::gl::*;
use crate::types::Scalar;
use std::ops::Range;

/// How a sample between pixels, and between levels, is made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Filter {
    /// From the nearest pixel. Every format allows it.
    #[default]
    Nearest,
    /// By blending. Integer formats never allow it, and 32-bit floats only on some devices.
    Linear,
}

/// What a sample outside the image gives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Wrap {
    /// The nearest edge.
    #[default]
    ClampToEdge,
    /// The [border colour](Sampler::border), where the device has `border_clamp`.
    ClampToBorder,
    /// The image again.
    Repeat,
    /// The image again, mirrored each time.
    MirroredRepeat,
}

/// The test that a shadow sampler makes, with the kernel's reference value on the left and the
/// image's depth on the right. The kernel reads 1.0 where the test holds, and 0.0 elsewhere.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Compare {
    /// `reference <= depth`.
    #[default]
    LessOrEqual,
    /// `reference < depth`.
    Less,
    /// `reference >= depth`.
    GreaterOrEqual,
    /// `reference > depth`.
    Greater,
    /// `reference == depth`.
    Equal,
    /// `reference != depth`.
    NotEqual,
}

impl Compare {
    pub(super) fn function(self) -> GLenum {
        match self {
            Self::LessOrEqual => GL_LEQUAL,
            Self::Less => GL_LESS,
            Self::GreaterOrEqual => GL_GEQUAL,
            Self::Greater => GL_GREATER,
            Self::Equal => GL_EQUAL,
            Self::NotEqual => GL_NOTEQUAL,
        }
    }
}

/// A way to sample an image, for [`Image::sampled`](crate::Image::sampled). The default takes the
/// nearest pixel and clamps to the edge.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[must_use]
pub struct Sampler {
    pub(crate) filter: Filter,
    pub(crate) wrap: Wrap,
    pub(crate) border: [f64; 4],
    pub(crate) compare: Option<Compare>,
}

impl Sampler {
    /// The default.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the filter.
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// Sets the wrap mode, for all axes.
    pub fn wrap(self, wrap: Wrap) -> Self {
        Self { wrap, ..self }
    }

    /// Clamps to a border of this colour, given as the kernel will read it. Without this call, the
    /// border is all zeros.
    pub fn border(self, colour: [impl Into<f64>; 4]) -> Self {
        Self { wrap: Wrap::ClampToBorder, border: colour.map(Into::into), ..self }
    }

    /// Sets the test of a shadow sampler. Without this call, it is [`Compare::LessOrEqual`].
    pub fn compare(self, compare: Compare) -> Self {
        Self { compare: Some(compare), ..self }
    }

    /// Refuses a filter that would leave `texture` incomplete, since a kernel would read zeros.
    fn check_filter(self, texture: &Texture, is_shadow: bool) -> Result<()> {
        let (format, name) = (texture.format, texture.format.name);
        if self.filter == Filter::Nearest || is_shadow {
            return Ok(());
        }
        ensure!(
            !format.is_depth(),
            Mismatch,
            "only a shadow sampler can filter a depth image; use Filter::Nearest"
        );
        ensure!(
            format.scalar() == Scalar::Float,
            Mismatch,
            "an {name} image cannot be filtered; use Filter::Nearest"
        );
        ensure!(
            format.encoding != Encoding::Float
                || format.channel_size < 4
                || texture.object.owner.info().features.float_linear_filtering,
            Unsupported,
            "filtering an {name} image needs GL_OES_texture_float_linear; use rgba16f or Filter::Nearest"
        );
        Ok(())
    }

    /// Refuses the settings that GL would ignore for this dimension.
    fn check_dimension(self, dimension: Dimension) -> Result<()> {
        let wraps = self.wrap != Wrap::ClampToEdge;
        ensure!(
            dimension.has_filters() || !wraps && self.filter == Filter::Nearest,
            Mismatch,
            "a buffer or multisample image is read with texelFetch, which cannot filter or wrap"
        );
        ensure!(
            !wraps || dimension != Dimension::External,
            Mismatch,
            "an external image can only be clamped to its edge"
        );
        ensure!(
            !wraps || !dimension.is_cube(),
            Mismatch,
            "a cube has no outside, so it takes no wrap mode and no border"
        );
        Ok(())
    }

    /// The GL parameters for sampling one level of `texture` or all, through a shadow sampler or a
    /// plain one.
    pub(crate) fn resolve(
        self,
        texture: &Texture,
        only_level: Option<u32>,
        is_shadow: bool,
    ) -> Result<Sampling> {
        let (scalar, info) = (texture.format.scalar(), texture.object.owner.info());
        self.check_dimension(texture.dimension)?;
        self.check_filter(texture, is_shadow)?;
        ensure!(
            is_shadow || self.compare.is_none(),
            Mismatch,
            "only a shadow sampler can compare; declare one, or leave out compare()"
        );
        let compare = is_shadow.then(|| self.compare.unwrap_or_default());
        // Under a filter without mipmaps, a sampler reads the texture's base level and no other.
        let filters = match (self.filter, texture.levels > 1 && only_level.is_none()) {
            (Filter::Nearest, false) => [GL_NEAREST, GL_NEAREST],
            (Filter::Nearest, true) => [GL_NEAREST_MIPMAP_NEAREST, GL_NEAREST],
            (Filter::Linear, false) => [GL_LINEAR, GL_LINEAR],
            (Filter::Linear, true) => [GL_LINEAR_MIPMAP_LINEAR, GL_LINEAR],
        };
        let (wrap, border) = match self.wrap {
            Wrap::ClampToEdge => (GL_CLAMP_TO_EDGE, None),
            Wrap::ClampToBorder => {
                (GL_CLAMP_TO_BORDER, Some((scalar, self.border_words(scalar, info)?)))
            }
            Wrap::Repeat => (GL_REPEAT, None),
            Wrap::MirroredRepeat => (GL_MIRRORED_REPEAT, None),
        };
        let levels = only_level.map_or([0, texture.levels], |level| [level, level + 1]);
        Ok(Sampling { filters, wrap, border, compare, levels })
    }

    /// The border's channels as the bits of four values of type `scalar`.
    fn border_words(self, scalar: Scalar, info: &DeviceInfo) -> Result<[u32; 4]> {
        ensure!(
            info.features.border_clamp,
            Unsupported,
            "a border needs OpenGL ES 3.2, GL_EXT_texture_border_clamp or GL_OES_texture_border_clamp"
        );
        let mut words = [0; 4];
        for (word, value) in words.iter_mut().zip(self.border) {
            let (bits, is_exact) = match scalar {
                Scalar::Int => (value as i32 as u32, f64::from(value as i32) == value),
                Scalar::Uint => (value as u32, f64::from(value as u32) == value),
                Scalar::Float | Scalar::Bool => ((value as f32).to_bits(), true),
            };
            ensure!(
                is_exact,
                OutOfRange,
                "the border has a channel that this integer image cannot hold"
            );
            *word = bits;
        }
        Ok(words)
    }
}

/// How a texture is sampled, as GL parameters that have been checked against it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Sampling {
    /// For minifying and for magnifying.
    pub(super) filters: [GLenum; 2],
    pub(super) wrap: GLenum,
    pub(super) border: Option<(Scalar, [u32; 4])>,
    /// The test of a shadow sampler.
    pub(super) compare: Option<Compare>,
    /// The start and the end of the levels that the kernel sees.
    levels: [u32; 2],
}

impl Sampling {
    /// The sampler that these parameters stand for.
    pub(crate) fn as_given(&self) -> Sampler {
        let filter = if self.filters[1] == GL_LINEAR { Filter::Linear } else { Filter::Nearest };
        let wrap = match self.wrap {
            GL_CLAMP_TO_BORDER => Wrap::ClampToBorder,
            GL_REPEAT => Wrap::Repeat,
            GL_MIRRORED_REPEAT => Wrap::MirroredRepeat,
            _ => Wrap::ClampToEdge,
        };
        let (scalar, words) = self.border.unwrap_or((Scalar::Uint, [0; 4]));
        let border = words.map(|word| match scalar {
            Scalar::Int => f64::from(word as i32),
            Scalar::Uint => f64::from(word),
            Scalar::Float | Scalar::Bool => f64::from(f32::from_bits(word)),
        });
        Sampler { filter, wrap, border, compare: self.compare }
    }

    /// The texture's levels that the kernel sees. It knows the first of them as level 0.
    pub(crate) fn levels(&self) -> Range<u32> {
        self.levels[0]..self.levels[1]
    }
}
