//! Allocates buffers, and copies to and from their mappings.
//!
//! No reference into mapped memory is ever handed out, so no later call can leave one dangling.

use super::{Plain, get_buffer_parameteri64v, may_change_state};
use crate::sys::gl::*;
use crate::wrap::convert;
use std::ptr;

/// Whether `glBufferData` is sure to copy its data for this target. The target of
/// `GL_AMD_pinned_memory` keeps the caller's address instead, so only core targets are allowed.
fn copies(target: GLenum) -> bool {
    const CORE: [GLenum; 13] = [
        GL_ARRAY_BUFFER,
        GL_ATOMIC_COUNTER_BUFFER,
        GL_COPY_READ_BUFFER,
        GL_COPY_WRITE_BUFFER,
        GL_DISPATCH_INDIRECT_BUFFER,
        GL_DRAW_INDIRECT_BUFFER,
        GL_ELEMENT_ARRAY_BUFFER,
        GL_PIXEL_PACK_BUFFER,
        GL_PIXEL_UNPACK_BUFFER,
        GL_SHADER_STORAGE_BUFFER,
        GL_TEXTURE_BUFFER,
        GL_TRANSFORM_FEEDBACK_BUFFER,
        GL_UNIFORM_BUFFER,
    ];
    convert::permits("glBufferData", CORE.contains(&target))
}

/// Calls [`glBufferData`]. When missing, or skipped because the target is not in OpenGL ES 3.2, it
/// does nothing.
pub fn buffer_data<T: Plain>(target: GLenum, data: &[T], usage: GLenum) {
    if may_change_state("glBufferData") && copies(target) {
        // SAFETY: the size is the slice's, which fits an `isize`, and the driver only copies it.
        unsafe {
            glBufferData(target, size_of_val(data) as GLsizeiptr, data.as_ptr().cast(), usage)
        }
    }
}

/// Calls [`glBufferData`] with no data, which leaves the contents unspecified. When missing or
/// skipped, it does nothing.
pub fn buffer_data_size(target: GLenum, size: GLsizeiptr, usage: GLenum) {
    if may_change_state("glBufferData") && copies(target) {
        // SAFETY: null is a valid data pointer.
        unsafe { glBufferData(target, size, ptr::null(), usage) }
    }
}

/// The address of `len` bytes at `offset` in the mapping of `target`, if GL grants that access.
fn mapped(target: GLenum, access: GLbitfield, offset: usize, len: usize) -> Option<*mut u8> {
    if !may_change_state("glGetBufferPointerv") {
        return None;
    }
    let [granted] = get_buffer_parameteri64v(target, GL_BUFFER_ACCESS_FLAGS);
    let [length] = get_buffer_parameteri64v(target, GL_BUFFER_MAP_LENGTH);
    let fits = offset.checked_add(len).is_some_and(|end| end as u64 <= length.max(0) as u64);
    let mut start = ptr::null_mut();
    if fits && granted & i64::from(access) != 0 {
        // SAFETY: the output is one pointer.
        unsafe { glGetBufferPointerv(target, GL_BUFFER_MAP_POINTER, &mut start) };
    }
    let address = (!start.is_null()).then(|| start.cast::<u8>().wrapping_add(offset));
    convert::or_refuse("glGetBufferPointerv", address)
}

/// Copies out of the range that [`map_buffer_range`](super::map_buffer_range) mapped for reading,
/// from `offset` bytes into it. Returns `false`, with `out` untouched, if there is no such range.
#[must_use]
pub fn read_mapped<T: Plain>(target: GLenum, offset: usize, out: &mut [T]) -> bool {
    let len = size_of_val(out);
    let source = mapped(target, GL_MAP_READ_BIT, offset, len);
    // SAFETY: GL has just said that these bytes are mapped for reading, and any bytes are a `T`.
    source.map(|source| unsafe { source.copy_to(out.as_mut_ptr().cast(), len) }).is_some()
}

/// Copies into the range that [`map_buffer_range`](super::map_buffer_range) mapped for writing, at
/// `offset` bytes into it. Returns `false` if there is no such range.
#[must_use]
pub fn write_mapped<T: Plain>(target: GLenum, offset: usize, data: &[T]) -> bool {
    let len = size_of_val(data);
    let place = mapped(target, GL_MAP_WRITE_BIT, offset, len);
    // SAFETY: GL has just said that these bytes are mapped for writing.
    place.map(|place| unsafe { place.copy_from(data.as_ptr().cast(), len) }).is_some()
}
