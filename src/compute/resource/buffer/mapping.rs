//! Maps a buffer's memory for the CPU.

use super::BufferView;
use crate::compute::backend::{Backend, BufferTarget};
use crate::compute::track::Usage;
use crate::error::{Result, ensure};
use crate::sys::gl::*;
use std::ptr::NonNull;
use std::sync::atomic::Ordering::Relaxed;

impl BufferView {
    /// Waits for the work that writes the view, and maps it. It must be usable and not empty.
    pub(crate) fn map(&self, backend: &mut Backend, access: GLbitfield) -> Result<NonNull<u8>> {
        let Self { allocation, offset, len, .. } = self;
        let bits = backend.tracker.before_cpu_access(&allocation.history, Usage::BufferUpdate);
        backend.barrier(bits);
        let target = backend.bindings.buffer(BufferTarget::CopyRead, allocation.object.name());
        // SAFETY: the call takes no pointer.
        let start = unsafe { glMapBufferRange(target, *offset as _, *len as _, access) };
        let start =
            NonNull::new(start.cast()).ok_or_else(|| backend.failure("glMapBufferRange"))?;
        backend.tracker.note_finished(allocation.history.written());
        allocation.is_mapped.store(true, Relaxed);
        Ok(start)
    }

    /// Ends the mapping, which nothing may borrow any more.
    pub(crate) fn unmap(&self, backend: &mut Backend) -> Result<()> {
        let target = backend.bindings.buffer(BufferTarget::CopyRead, self.allocation.object.name());
        // SAFETY: the call takes no pointer.
        let is_intact = unsafe { glUnmapBuffer(target) } != GL_FALSE;
        self.allocation.is_mapped.store(false, Relaxed);
        backend.check_after_wait(if is_intact { "mapping a buffer" } else { "glUnmapBuffer" })?;
        ensure!(
            is_intact,
            Driver,
            "glUnmapBuffer failed: the buffer's contents were lost while it was mapped"
        );
        Ok(())
    }

    /// Lends the contents to `reader`, which is the crate's own code and does not panic. On a phone,
    /// mapped memory is slow to read piecemeal, so `reader` should copy it in bulk.
    pub(crate) fn read(&self, backend: &mut Backend, reader: &mut dyn FnMut(&[u8])) -> Result<()> {
        self.check_usable(&backend.owner)?;
        if self.len == 0 {
            return Ok(());
        }
        let start = self.map(backend, GL_MAP_READ_BIT)?;
        // SAFETY: the mapping has that many bytes, and no GL call comes before the unmap.
        reader(unsafe { std::slice::from_raw_parts(start.as_ptr(), self.len) });
        self.unmap(backend)
    }
}
