//! Filters and wrap modes, and the sampler objects that carry them.

use super::Texture;
use crate::compute::backend::{Backend, Object, ObjectKind};
use crate::compute::format::{Dimension, Encoding};
use crate::error::{Result, ensure, error};
use crate::info::DeviceInfo;
use crate::loader::resolves;
use crate::sys::gl::*;
use crate::types::Scalar;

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

/// A way to sample an image, for [`Image::sampled`](crate::Image::sampled). The default takes the
/// nearest pixel and clamps to the edge.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[must_use]
pub struct Sampler {
    filter: Filter,
    wrap: Wrap,
    border: [f64; 4],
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

    /// The GL parameters for sampling `texture`, unless they would leave it incomplete.
    pub(crate) fn resolve(self, texture: &Texture) -> Result<Sampling> {
        let (format, info) = (texture.format, texture.object.owner.info());
        let (name, scalar) = (format.name, format.scalar());
        if self.filter == Filter::Linear {
            ensure!(
                scalar == Scalar::Float,
                Mismatch,
                "an {name} image cannot be filtered; use Filter::Nearest"
            );
            ensure!(
                format.encoding != Encoding::Float
                    || format.channel_size < 4
                    || info.features.float_linear_filtering,
                Unsupported,
                "filtering an {name} image needs GL_OES_texture_float_linear; use rgba16f or Filter::Nearest"
            );
        }
        ensure!(
            self.wrap == Wrap::ClampToEdge || texture.dimension != Dimension::External,
            Mismatch,
            "an external image can only be clamped to its edge"
        );
        let filters = match (self.filter, texture.levels > 1) {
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
        Ok(Sampling { filters, wrap, border })
    }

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

/// A sampler's GL parameters.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Sampling {
    /// For minifying and for magnifying.
    filters: [GLenum; 2],
    wrap: GLenum,
    border: Option<(Scalar, [u32; 4])>,
}

impl Sampling {
    /// The filter, wrap mode and border that these parameters stand for.
    pub(crate) fn as_given(&self) -> (Filter, Wrap, [f64; 4]) {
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
        (filter, wrap, border)
    }
}

/// One sampler object for each texture unit that has been used, and its parameters.
#[derive(Default)]
pub(crate) struct Samplers(Vec<(u32, Object, Option<Sampling>)>);

fn set_border(info: &DeviceInfo, sampler: GLuint, scalar: Scalar, words: &[u32; 4]) -> Result<()> {
    macro_rules! try_command {
        ($($is_listed:expr => $signed:ident $unsigned:ident,)*) => {$(
            if $is_listed && resolves(stringify!($signed)) && resolves(stringify!($unsigned)) {
                // SAFETY: a colour is four values.
                return Ok(unsafe {
                    match scalar {
                        Scalar::Int => $signed(sampler, GL_TEXTURE_BORDER_COLOR, words.as_ptr().cast()),
                        _ => $unsigned(sampler, GL_TEXTURE_BORDER_COLOR, words.as_ptr()),
                    }
                });
            }
        )*};
    }
    if scalar == Scalar::Float {
        // SAFETY: a colour is four values.
        unsafe { glSamplerParameterfv(sampler, GL_TEXTURE_BORDER_COLOR, words.as_ptr().cast()) };
        return Ok(());
    }
    try_command! {
        info.version.is_es_at_least(3, 2) => glSamplerParameterIiv glSamplerParameterIuiv,
        info.has_extension("GL_OES_texture_border_clamp") => glSamplerParameterIivOES glSamplerParameterIuivOES,
        info.has_extension("GL_EXT_texture_border_clamp") => glSamplerParameterIivEXT glSamplerParameterIuivEXT,
    }
    Err(error!(
        Unsupported,
        "the driver lacks glSamplerParameterIiv, which an integer border needs"
    ))
}

impl Samplers {
    /// Binds a texture to a unit, with a sampler object that has these parameters.
    pub(crate) fn bind(
        &mut self,
        backend: &mut Backend,
        unit: u32,
        texture: &Texture,
        sampling: &Sampling,
    ) -> Result<()> {
        let index = match self.0.iter().position(|(used, ..)| *used == unit) {
            Some(index) => index,
            None => {
                let object =
                    backend.generate(ObjectKind::Sampler, glGenSamplers, "glGenSamplers")?;
                self.0.push((unit, object, None));
                self.0.len() - 1
            }
        };
        let (_, sampler, held) = &mut self.0[index];
        if held.as_ref() != Some(sampling) {
            let Sampling { filters: [minify, magnify], wrap, border } = *sampling;
            if let Some((scalar, words)) = &border {
                set_border(backend.info(), sampler.name(), *scalar, words)?;
            }
            for (name, value) in [
                (GL_TEXTURE_MIN_FILTER, minify),
                (GL_TEXTURE_MAG_FILTER, magnify),
                (GL_TEXTURE_WRAP_S, wrap),
                (GL_TEXTURE_WRAP_T, wrap),
                (GL_TEXTURE_WRAP_R, wrap),
            ] {
                // SAFETY: the call takes no pointer.
                unsafe { glSamplerParameteri(sampler.name(), name, value as GLint) }
            }
            *held = Some(*sampling);
        }
        backend.bindings.texture(unit, texture.dimension, &texture.object);
        backend.bindings.sampler(unit, sampler);
        Ok(())
    }
}
