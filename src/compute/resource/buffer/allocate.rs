//! Makes buffers, and wraps a host app's.

use super::BufferView;
use crate::compute::backend::{Backend, BufferTarget, Object, ObjectKind};
use crate::compute::track::History;
use crate::error::{ErrorKind, Result, ensure, error};
use crate::gl;
use crate::sys::gl::*;
use crate::types::Whole;

/// Drivers round a uniform block's size up to this, and want that much bound. A kernel that reads
/// bytes or halves as whole words sees the padding too, so it starts as zeros.
const PADDING: usize = 16;

/// The bytes in `len` elements, if GL can address them.
pub(crate) fn byte_size(len: Whole, stride: usize) -> Result<usize> {
    let size = usize::try_from(len).ok().and_then(|len| len.checked_mul(stride));
    size.filter(|size| *size <= isize::MAX as usize - PADDING).ok_or_else(|| {
        let fault = if len < 0 { "is negative" } else { "overflows" };
        error!(OutOfRange, "the size of {len} elements of {stride} bytes {fault}")
    })
}

impl BufferView {
    /// Makes a buffer of `len` bytes with undefined contents.
    pub(crate) fn uninitialized(backend: &mut Backend, len: usize) -> Result<Self> {
        Self::allocate(backend, len, &[])
    }

    pub(crate) fn with_data(backend: &mut Backend, data: &[u8]) -> Result<Self> {
        let view = Self::allocate(backend, data.len(), data)?;
        let padding = &[0u8; PADDING][..view.allocation.capacity - view.len];
        if !padding.is_empty() {
            let target =
                backend.bindings.buffer(BufferTarget::CopyWrite, view.allocation.object.name());
            let (offset, len) = (view.len as GLintptr, padding.len() as GLsizeiptr);
            // SAFETY: the pointer has the given length.
            unsafe { glBufferSubData(target, offset, len, padding.as_ptr().cast()) };
            backend.check("glBufferSubData")?;
        }
        Ok(view)
    }

    pub(crate) fn zeroed(backend: &mut Backend, len: usize) -> Result<Self> {
        let view = Self::uninitialized(backend, len)?;
        if len > 0 {
            let padded = view.part(0, view.allocation.capacity);
            let start = padded.map(backend, GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT)?;
            // SAFETY: the mapping has that many writable bytes.
            unsafe { start.write_bytes(0, padded.len) };
            padded.unmap(backend)?;
        }
        Ok(view)
    }

    /// Makes a buffer of `len` bytes that starts with `data`.
    fn allocate(backend: &mut Backend, len: usize, data: &[u8]) -> Result<Self> {
        if len == 0 {
            let nothing = Object::new(&backend.owner, ObjectKind::Borrowed, 0);
            return Ok(Self::new(nothing, 0, 0, History::default()));
        }
        backend.check_dispatches()?;
        let capacity = len.next_multiple_of(PADDING);
        let object = backend.generate(ObjectKind::Buffer, glGenBuffers, "glGenBuffers")?;
        let target = backend.bindings.buffer(BufferTarget::CopyWrite, object.name());
        let is_whole = data.len() == capacity;
        let pointer = if is_whole { data.as_ptr().cast() } else { std::ptr::null() };
        // SAFETY: the pointer is null, or has `capacity` bytes. The usage is dynamic because some
        // drivers leave static buffers empty.
        unsafe { glBufferData(target, capacity as _, pointer, GL_DYNAMIC_DRAW) };
        backend.check("glBufferData").map_err(|error| {
            // ANGLE reports a size that it cannot allocate as an invalid operation.
            let is_huge = len as u64 > backend.info().limits.max_storage_block_size;
            match is_huge && error.kind() == ErrorKind::Driver {
                true => error!(OutOfMemory, "it is too large: {error}"),
                false => error,
            }
            .about(format_args!("a buffer of {len} bytes"))
        })?;
        if !is_whole && !data.is_empty() {
            // SAFETY: the pointer has the given length.
            unsafe { glBufferSubData(target, 0, data.len() as _, data.as_ptr().cast()) };
            backend.check("glBufferSubData")?;
        }
        Ok(Self::new(object, len, capacity, History::default()))
    }

    /// Uses a host app's buffer, without owning it.
    pub(crate) fn wrap(backend: &mut Backend, name: GLuint) -> Result<Self> {
        ensure!(gl::is_buffer(name), UnknownName, "{name} is not a buffer of this share group");
        let target = backend.bindings.buffer(BufferTarget::CopyRead, name);
        let [size] = gl::get_buffer_parameteri64v(target, GL_BUFFER_SIZE);
        let [mapped] = gl::get_buffer_parameteri64v(target, GL_BUFFER_MAPPED);
        backend.check("glGetBufferParameteri64v")?;
        ensure!(mapped == 0, Mapped, "the host app has buffer {name} mapped; unmap it first");
        let object = Object::new(&backend.owner, ObjectKind::Borrowed, name);
        let size = byte_size(size, 1)?;
        Ok(Self::new(object, size, size, History::foreign()))
    }
}
