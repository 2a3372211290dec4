//! Makes textures.

use super::{Shape, Texture};
use crate::compute::backend::{Backend, Object, ObjectKind};
use crate::compute::format::{Dimension, FormatInfo};
use crate::compute::track::History;
use crate::error::Result;
use crate::sys::gl::*;

/// Makes a texture with no storage, and leaves it bound.
pub(super) fn new_texture(backend: &mut Backend, dimension: Dimension) -> Result<Object> {
    let object = backend.generate(ObjectKind::Texture, glGenTextures, "glGenTextures")?;
    backend.bindings.edit_texture(0, dimension, &object);
    // Under the default filters, float and integer textures are incomplete, even as images.
    for filter in [GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER] {
        // SAFETY: the call takes no pointer.
        unsafe { glTexParameteri(dimension.target(), filter, GL_NEAREST as GLint) }
    }
    Ok(object)
}

impl Texture {
    /// Makes a texture with undefined contents.
    pub(crate) fn uninitialized(
        backend: &mut Backend,
        format: &'static FormatInfo,
        shape: Shape,
    ) -> Result<Self> {
        let ((size, levels), dimension) = (shape.check(&backend.info().limits)?, shape.dimension);
        let object = new_texture(backend, dimension)?;
        let (target, [width, height, depth]) = (dimension.target(), size.map(|len| len as GLsizei));
        // SAFETY: the calls take no pointers.
        unsafe {
            match dimension.has_layers() {
                true => glTexStorage3D(target, levels as _, format.internal, width, height, depth),
                false => glTexStorage2D(target, levels as _, format.internal, width, height),
            }
        }
        backend.check("glTexStorage").map_err(|error| {
            error.about(format_args!("an {} image of {width} x {height} x {depth}", format.name))
        })?;
        let history = History::default();
        Ok(Self {
            object,
            history,
            format,
            dimension,
            size,
            levels,
            only_sampled: None,
            is_read_only: false,
        })
    }
}
