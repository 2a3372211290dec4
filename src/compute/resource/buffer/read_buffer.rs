//! A buffer that only copies write and only the CPU reads.

use super::BufferView;
use crate::compute::backend::{Backend, BufferTarget, ObjectKind};
use crate::compute::track::History;
use crate::error::Result;
use crate::loader::resolves;
use crate::sys::gl::*;
use std::ptr::NonNull;

/// With a coherent mapping, a fence is all that the CPU needs to see the GPU's writes.
const PERSISTENT_READ: GLbitfield =
    GL_MAP_READ_BIT | GL_MAP_PERSISTENT_BIT_EXT | GL_MAP_COHERENT_BIT_EXT;

pub(crate) struct ReadBuffer {
    pub view: BufferView,
    /// Where the buffer is mapped until it is deleted, if the driver has `GL_EXT_buffer_storage`.
    mapping: Option<NonNull<u8>>,
}

// SAFETY: a mapping is memory of the process, not of a thread, and it is only read, under the
// device's lock.
unsafe impl Send for ReadBuffer {}
// SAFETY: as for `Send`.
unsafe impl Sync for ReadBuffer {}

impl ReadBuffer {
    /// Makes one of `len` bytes, which some resource of the device already has.
    pub(crate) fn new(backend: &mut Backend, len: usize) -> Result<Self> {
        if len == 0 {
            return Ok(Self { view: BufferView::uninitialized(backend, 0)?, mapping: None });
        }
        let can_persist =
            backend.info().has_extension("GL_EXT_buffer_storage") && resolves("glBufferStorageEXT");
        let object = backend.generate(ObjectKind::Buffer, glGenBuffers, "glGenBuffers")?;
        let target = backend.bindings.buffer(BufferTarget::CopyWrite, object.name());
        // SAFETY: the pointers are null.
        unsafe {
            match can_persist {
                true => glBufferStorageEXT(target, len as _, std::ptr::null(), PERSISTENT_READ),
                false => glBufferData(target, len as _, std::ptr::null(), GL_STREAM_READ),
            }
        }
        let allocated = backend.check("allocating");
        allocated.map_err(|error| error.about(format_args!("a staging buffer of {len} bytes")))?;
        let map = || {
            // SAFETY: the call takes no pointer.
            let start = unsafe { glMapBufferRange(target, 0, len as _, PERSISTENT_READ) };
            NonNull::new(start.cast()).ok_or_else(|| backend.failure("glMapBufferRange"))
        };
        let mapping = can_persist.then(map).transpose()?;
        Ok(Self { view: BufferView::new(object, len, len, History::default()), mapping })
    }

    /// Copies the first `len` bytes to `out`.
    ///
    /// # Safety
    /// The buffer and `out` both have `len` bytes, and a fence has shown that the GPU is done with the
    /// buffer.
    pub(crate) unsafe fn copy_out(
        &self,
        backend: &mut Backend,
        len: usize,
        out: *mut u8,
    ) -> Result<()> {
        let Some(mapping) = self.mapping else {
            // SAFETY: the caller has the room.
            let mut copy = |all: &[u8]| unsafe { out.copy_from_nonoverlapping(all.as_ptr(), len) };
            return self.view.part(0, len).read(backend, &mut copy);
        };
        backend.check_after_wait("reading a staging buffer")?;
        // SAFETY: the mapping lasts as long as `self.view` keeps the buffer, and nothing writes it now.
        unsafe { out.copy_from_nonoverlapping(mapping.as_ptr(), len) };
        Ok(())
    }
}
