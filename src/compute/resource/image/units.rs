//! Binds textures to the units that samplers read.

use super::{Sampling, Texture};
use crate::compute::backend::{Backend, Object, ObjectKind};
use crate::error::{Result, error};
use crate::info::{DeviceInfo, Workaround};
use crate::loader::resolves;
use crate::sys::gl::*;
use crate::types::Scalar;
use std::sync::Arc;

/// The sampler object of one texture unit.
struct UnitSampler {
    unit: u32,
    object: Object,
    /// The parameters that the object has now.
    held: Option<Sampling>,
}

/// The sampling state that the crate has given to GL.
#[derive(Default)]
pub(crate) struct Samplers {
    /// One for each unit that has been used.
    objects: Vec<UnitSampler>,
    /// The textures whose base level is above 0 for the current dispatch, with their units.
    raised: Vec<(u32, Arc<Texture>)>,
}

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

fn set_parameters(info: &DeviceInfo, sampler: GLuint, sampling: &Sampling) -> Result<()> {
    let Sampling { filters: [minify, magnify], wrap, border, compare, .. } = *sampling;
    if let Some((scalar, words)) = &border {
        set_border(info, sampler, *scalar, words)?;
    }
    for (name, value) in [
        (GL_TEXTURE_MIN_FILTER, minify),
        (GL_TEXTURE_MAG_FILTER, magnify),
        (GL_TEXTURE_WRAP_S, wrap),
        (GL_TEXTURE_WRAP_T, wrap),
        (GL_TEXTURE_WRAP_R, wrap),
        (GL_TEXTURE_COMPARE_MODE, compare.map_or(GL_NONE, |_| GL_COMPARE_REF_TO_TEXTURE)),
        (GL_TEXTURE_COMPARE_FUNC, compare.unwrap_or_default().function()),
    ] {
        // SAFETY: the call takes no pointer.
        unsafe { glSamplerParameteri(sampler, name, value as GLint) }
    }
    Ok(())
}

/// Binds a texture to `unit`, and makes `level` the one that samplers know as level 0.
fn set_base_level(backend: &mut Backend, unit: u32, texture: &Texture, level: u32) {
    backend.bindings.edit_texture(unit, texture.dimension, &texture.object);
    let target = texture.dimension.target();
    // SAFETY: the call takes no pointer.
    unsafe { glTexParameteri(target, GL_TEXTURE_BASE_LEVEL, level as GLint) }
    // Other drivers may drop a kernel's stores to the levels after the last, as GL allows.
    if backend.has(Workaround::ClampSampledLevel) {
        let last = if level > 0 { level } else { texture.levels - 1 };
        // SAFETY: the call takes no pointer.
        unsafe { glTexParameteri(target, GL_TEXTURE_MAX_LEVEL, last as GLint) }
    }
}

impl Samplers {
    /// Binds a texture to a unit, with a sampler object that has these parameters. The caller calls
    /// `restore_base_levels` after the dispatch.
    pub(crate) fn bind(
        &mut self,
        backend: &mut Backend,
        unit: u32,
        texture: &Arc<Texture>,
        sampling: &Sampling,
    ) -> Result<()> {
        let index = match self.objects.iter().position(|sampler| sampler.unit == unit) {
            Some(index) => index,
            None => {
                let object =
                    backend.generate(ObjectKind::Sampler, glGenSamplers, "glGenSamplers")?;
                self.objects.push(UnitSampler { unit, object, held: None });
                self.objects.len() - 1
            }
        };
        let UnitSampler { object, held, .. } = &mut self.objects[index];
        if held.as_ref() != Some(sampling) {
            set_parameters(backend.info(), object.name(), sampling)?;
            *held = Some(*sampling);
        }
        backend.bindings.texture(unit, texture.dimension, &texture.object);
        backend.bindings.sampler(unit, object);

        // Most phones lack texture views, so the texture's own base level chooses the level.
        let first_level = sampling.levels().start;
        if first_level > 0 && self.raised.iter().all(|(raised, _)| *raised != unit) {
            set_base_level(backend, unit, texture, first_level);
            self.raised.push((unit, texture.clone()));
        }
        Ok(())
    }

    /// Undoes what `bind` did to sample one level, so that every other use sees the whole texture.
    pub(crate) fn restore_base_levels(&mut self, backend: &mut Backend) {
        while let Some((unit, texture)) = self.raised.pop() {
            set_base_level(backend, unit, &texture, 0);
        }
    }
}
