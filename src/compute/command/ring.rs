//! Streams uniform blocks to the GPU without waiting for it.
//!
//! Writing over a range that a queued launch reads makes a driver wait, or copy the whole buffer.
//! So each change takes a fresh range, mapped unsynchronised, and a full ring is given new storage
//! while the driver keeps the old for the launches that still need it.

use crate::compute::backend::{Backend, BufferTarget, Object};
use crate::compute::resource::BufferView;
use crate::error::Result;
use crate::sys::gl::*;
use crate::types::bytes_of;

/// Room for 256 small blocks at the worst alignment.
const LEAST_CAPACITY: usize = 64 << 10;

#[derive(Default)]
pub(super) struct UniformRing {
    buffer: Option<BufferView>,
    free_from: usize,
    /// The words that were sent last, and where they are.
    newest: Vec<u32>,
    newest_offset: usize,
}

impl UniformRing {
    /// Puts all of one launch's blocks in the ring, and gives the buffer and their offset in it.
    pub(super) fn send(
        &mut self,
        backend: &mut Backend,
        words: &[u32],
    ) -> Result<(&Object, usize)> {
        let data = bytes_of(words);
        // After a failure the buffer may have no storage, so it is put back only on success.
        let buffer = match self.buffer.take().filter(|buffer| 4 * data.len() <= buffer.len) {
            Some(buffer) => buffer,
            None => {
                *self = Self::default();
                BufferView::uninitialized(backend, LEAST_CAPACITY.max(16 * data.len()))?
            }
        };
        if self.newest != words {
            self.newest_offset = self.append(backend, &buffer, data)?;
            self.newest.clear();
            self.newest.extend_from_slice(words);
        }
        Ok((&self.buffer.insert(buffer).allocation.object, self.newest_offset))
    }

    /// Writes `data` where no queued launch reads, and gives its offset.
    fn append(&mut self, backend: &mut Backend, buffer: &BufferView, data: &[u8]) -> Result<usize> {
        let alignment = backend.info().limits.uniform_offset_alignment as usize;
        let mut offset = self.free_from.next_multiple_of(alignment);
        let target =
            backend.bindings.buffer(BufferTarget::CopyWrite, buffer.allocation.object.name());
        if offset + data.len() > buffer.len {
            let size = buffer.allocation.capacity as GLsizeiptr;
            // SAFETY: the pointer is null. If this fails, so does the mapping that follows.
            unsafe { glBufferData(target, size, std::ptr::null(), GL_DYNAMIC_DRAW) };
            offset = 0;
        }
        // There is no INVALIDATE bit, since on older Mali drivers it overrides UNSYNCHRONIZED.
        let access = GL_MAP_WRITE_BIT | GL_MAP_UNSYNCHRONIZED_BIT;
        // SAFETY: a mapping has as many bytes as `data`, and ends before anything else uses it.
        unsafe {
            let start = glMapBufferRange(target, offset as _, data.len() as _, access);
            if start.is_null() {
                return Err(backend.failure("glMapBufferRange"));
            }
            data.as_ptr().copy_to_nonoverlapping(start.cast(), data.len());
            if glUnmapBuffer(target) == GL_FALSE {
                return Err(backend.failure("glUnmapBuffer"));
            }
        }
        self.free_from = offset + data.len();
        Ok(offset)
    }
}
