//! Checks of arguments that drivers get wrong.
//!
//! The entries name the functions that take a `command` with `check=`. Such a function says whether
//! the call may go ahead, and records the skip if it may not.
//!
//! A driver compares the end of a range with the size of its object, and that comparison is
//! trusted. The sum is not: Mesa lets it wrap round, and then reaches far outside the object.
//! Negative sizes and offsets pass, since the driver refuses those with its own error.

use super::{get_active_uniform, get_integerv, get_program_pipelineiv};
use super::{get_programiv, get_uniform_location};
use crate::sys::gl::*;
use crate::wrap::convert::permits;
use std::ffi::CStr;

/// The end of a range of bytes must not overflow.
pub(super) fn range(command: &'static str, offset: GLintptr, size: GLsizeiptr) -> bool {
    permits(command, offset.checked_add(size).is_some())
}

/// The end of the three group counts at `offset` must not overflow.
pub(super) fn indirect_offset(command: &'static str, offset: GLintptr) -> bool {
    range(command, offset, size_of::<[GLuint; 3]>() as GLsizeiptr)
}

/// Whether a driver can find the end of a run of texels, and negate its start to clip it.
pub(super) fn span_fits(start: GLint, len: GLsizei) -> bool {
    start.checked_add(len).is_some() && start.checked_neg().is_some()
}

pub(super) fn span(command: &'static str, start: GLint, len: GLsizei) -> bool {
    permits(command, span_fits(start, len))
}

pub(super) fn layer(command: &'static str, index: GLint) -> bool {
    span(command, index, 1)
}

/// The distance between two edges of a rectangle must not overflow, in either direction.
pub(super) fn edges(command: &'static str, first: GLint, second: GLint) -> bool {
    permits(command, first.checked_sub(second).and(second.checked_sub(first)).is_some())
}

/// Colours cannot be read while the read buffer is `GL_NONE`, and Mesa crashes instead of saying so.
pub(super) fn colour_source(command: &'static str) -> bool {
    permits(command, get_integerv(GL_READ_BUFFER) != [GL_NONE as GLint])
}

/// The length of a new texture's side, or -1 if no texture may be that large. The driver refuses
/// both with the same error, but Mesa first lays out the large one's levels, past the end of an array.
pub(super) fn texture_side(len: GLsizei) -> GLsizei {
    const LIMITS: [GLenum; 4] = [
        GL_MAX_TEXTURE_SIZE,
        GL_MAX_CUBE_MAP_TEXTURE_SIZE,
        GL_MAX_3D_TEXTURE_SIZE,
        GL_MAX_ARRAY_TEXTURE_LAYERS,
    ];
    if LIMITS.into_iter().any(|limit| [len] <= get_integerv(limit)) { len } else { -1 }
}

/// The base level must be one that some texture can have. Mesa takes any, and indexes an array by it.
pub(super) fn texture_parameter(
    command: &'static str,
    name: GLenum,
    value: impl Into<f64>,
) -> bool {
    let last_level = || get_integerv::<1>(GL_MAX_TEXTURE_SIZE)[0].max(1).ilog2();
    permits(command, name != GL_TEXTURE_BASE_LEVEL || value.into().round() <= last_level().into())
}

pub(super) fn texture_parameters(
    command: &'static str,
    name: GLenum,
    values: &[impl Into<f64> + Copy; 4],
) -> bool {
    texture_parameter(command, name, values[0])
}

pub(super) fn readable_uniform(command: &'static str, program: GLuint, location: GLint) -> bool {
    permits(command, !hides_locations() || !may_be_hidden(program, location))
}

/// No skip is recorded, since a right program may set an inactive uniform at its explicit location.
pub(super) fn settable_uniform(_command: &'static str, program: GLuint, location: GLint) -> bool {
    !hides_locations() || !may_be_hidden(program, location)
}

/// Like [`settable_uniform`], for the program that `glUniform*` acts on.
pub(super) fn settable_in_current(_command: &'static str, location: GLint) -> bool {
    !hides_locations() || current_program().is_none_or(|program| !may_be_hidden(program, location))
}

fn current_program() -> Option<GLuint> {
    let name = |[value]: [GLint; 1]| Some(value as GLuint).filter(|name| *name != 0);
    name(get_integerv(GL_CURRENT_PROGRAM)).or_else(|| {
        let pipeline = name(get_integerv(GL_PROGRAM_PIPELINE_BINDING))?;
        name(get_program_pipelineiv(pipeline, GL_ACTIVE_PROGRAM))
    })
}

/// Mesa gives locations to the members of uniform blocks without reporting them, and crashes when
/// one is used. OpenGL ES 2.0 has no blocks, and asking it for them would be an error.
fn hides_locations() -> bool {
    // SAFETY: this takes no pointer.
    let text = unsafe { glGetString(GL_VERSION) };
    // SAFETY: the driver returns null, or a C string that lives as long as its context.
    let version =
        (!text.is_null()).then(|| unsafe { CStr::from_ptr(text.cast()) }.to_string_lossy());
    version.is_some_and(|text| text.contains("Mesa") && !text.starts_with("OpenGL ES 2"))
}

/// Whether the program has a uniform block, and no active uniform is known to have this location.
fn may_be_hidden(program: GLuint, location: GLint) -> bool {
    if location < 0 || get_programiv(program, GL_ACTIVE_UNIFORM_BLOCKS) == [0] {
        return false;
    }
    let [count] = get_programiv(program, GL_ACTIVE_UNIFORMS);
    // Mesa gives the elements of an array consecutive locations.
    !(0..count.max(0) as GLuint).any(|index| {
        let (name, len, _) = get_active_uniform(program, index);
        let first = get_uniform_location(program, &name);
        first >= 0 && (0..len).contains(&(location - first))
    })
}
