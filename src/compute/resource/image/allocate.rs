//! Makes textures.

use super::{Memory, Shape, Texture, multisample};
use crate::compute::backend::{Backend, Object, ObjectKind};
use crate::compute::format::{Dimension, FormatInfo};
use crate::compute::track::History;
use crate::error::{Result, ensure};
use crate::gl;
use crate::sys::gl::*;

/// Makes a texture with no storage, and leaves it bound.
pub(super) fn new_texture(backend: &mut Backend, dimension: Dimension) -> Result<Object> {
    let object = backend.generate(ObjectKind::Texture, glGenTextures, "glGenTextures")?;
    backend.bindings.edit_texture(0, dimension, &object);
    if dimension.has_filters() {
        // Under GL's default filters, a float or integer texture is incomplete. Kernels then read
        // zeros from it, even through an image uniform.
        for filter in [GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER] {
            // SAFETY: the call takes no pointer.
            unsafe { glTexParameteri(dimension.target(), filter, GL_NEAREST as GLint) }
        }
    }
    Ok(object)
}

/// Cubes have a limit of their own, which may be below that of other textures.
fn check_cube_side(side: u32) -> Result<()> {
    let [most] = gl::get_integerv(GL_MAX_CUBE_MAP_TEXTURE_SIZE);
    ensure!(
        i64::from(side) <= most.into(),
        Limit,
        "the cube's side is {side}, and this device's limit is {most}"
    );
    Ok(())
}

/// Gives storage to the texture that is bound to the dimension's target.
fn allocate(dimension: Dimension, format: &FormatInfo, size: [u32; 3], levels: u32) {
    let (target, [width, height, depth]) = (dimension.target(), size.map(|len| len as GLsizei));
    // SAFETY: the calls take no pointers.
    unsafe {
        match dimension.has_layers() && dimension != Dimension::Cube {
            true => glTexStorage3D(target, levels as _, format.internal, width, height, depth),
            false => glTexStorage2D(target, levels as _, format.internal, width, height),
        }
    }
}

impl Texture {
    /// Makes a texture with undefined contents.
    pub(crate) fn uninitialized(
        backend: &mut Backend,
        format: &'static FormatInfo,
        shape: Shape,
    ) -> Result<Self> {
        let ((size, levels), dimension) = (shape.check(&backend.info().limits)?, shape.dimension);
        let provider = dimension.provider(backend.info())?;
        ensure!(
            !format.is_depth() || dimension != Dimension::D3,
            Mismatch,
            "a depth image cannot be 3D; use Shape::array"
        );
        if dimension.is_cube() {
            check_cube_side(size[0])?;
        }
        let object = new_texture(backend, dimension)?;
        let samples = match shape.samples {
            Some(least) => {
                multisample::allocate(backend, dimension, provider, format, size, least)?
            }
            None => {
                allocate(dimension, format, size, levels);
                1
            }
        };
        backend.check("glTexStorage").map_err(|error| {
            let [width, height, depth] = size;
            error.about(format_args!("{width} x {height} x {depth} pixels of {}", format.name))
        })?;
        let memory = Memory::Own(History::default());
        Ok(Self {
            object,
            memory,
            format,
            dimension,
            size,
            levels,
            samples,
            only_sampled: None,
            is_read_only: false,
        })
    }
}
