//! Lends a buffer's memory to a closure.

use super::Gpu;
use crate::compute::resource::{Buffer, BufferView};
use crate::error::{Result, ensure};
use crate::sys::gl::{GL_MAP_READ_BIT, GL_MAP_WRITE_BIT, GLbitfield};
use crate::types::Element;
use std::mem::ManuallyDrop;
use std::ptr::NonNull;

/// A live mapping, which ends even if its closure panics.
struct Mapping<'a> {
    gpu: &'a Gpu,
    view: &'a BufferView,
}

impl Mapping<'_> {
    fn end(&self) -> Result<()> {
        self.gpu.device().borrow_queue(|queue| {
            let entered = queue.backend.enter();
            entered.and(self.view.unmap(&mut queue.backend))
        })
    }
}

impl Drop for Mapping<'_> {
    fn drop(&mut self) {
        _ = self.end();
    }
}

impl Gpu {
    /// Waits for the work that writes a buffer, and lends its memory to `reader`, with no copy.
    /// Until that returns, any other use of the buffer, by any slice of it, is an error.
    ///
    /// On a phone, mapped memory may be slow to read piecemeal; [`read`](Self::read) is one copy.
    ///
    /// The memory cannot leave the closure:
    ///
    /// ```compile_fail
    /// # let gpu = gles_compute::Device::new().unwrap().lock().unwrap();
    /// let numbers = gpu.buffer(&[1u32]).unwrap();
    /// let escaped = gpu.map(&numbers, |numbers| numbers);
    /// ```
    pub fn map<T: Element, R>(
        &self,
        buffer: impl AsRef<Buffer<T>>,
        reader: impl FnOnce(&[T]) -> R,
    ) -> Result<R> {
        // SAFETY: the elements are mapped for reading, and nothing else can use them.
        let lend = |items: NonNull<[T]>| reader(unsafe { items.as_ref() });
        self.with_mapping(buffer.as_ref(), GL_MAP_READ_BIT, lend)
    }

    /// Like [`map`](Self::map), and what `editor` writes stays in the buffer.
    ///
    /// ```
    /// # let gpu = gles_compute::Device::new()?.lock()?;
    /// let numbers = gpu.buffer(&[3u32, 1, 2])?;
    /// gpu.map_mut(&numbers, |numbers| numbers.sort())?;
    /// assert_eq!(gpu.read(&numbers)?, [1, 2, 3]);
    /// # Ok::<(), gles_compute::Error>(())
    /// ```
    pub fn map_mut<T: Element, R>(
        &self,
        buffer: impl AsRef<Buffer<T>>,
        editor: impl FnOnce(&mut [T]) -> R,
    ) -> Result<R> {
        let access = GL_MAP_READ_BIT | GL_MAP_WRITE_BIT;
        // SAFETY: the elements are mapped for reading and writing, and nothing else can use them.
        self.with_mapping(buffer.as_ref(), access, |mut items| editor(unsafe { items.as_mut() }))
    }

    fn with_mapping<T: Element, R>(
        &self,
        buffer: &Buffer<T>,
        access: GLbitfield,
        user: impl FnOnce(NonNull<[T]>) -> R,
    ) -> Result<R> {
        let view = &buffer.view;
        ensure!(
            view.allocation.object.external_memory.is_none(),
            Unsupported,
            "a hardware buffer cannot be mapped, since others may change it meanwhile; use read \
             and write"
        );
        let mapped = self.device().with_queue(|queue| {
            queue.before_reading_buffer(view)?;
            if view.len == 0 {
                return Ok(None);
            }
            // The `Mapping` is made here so that it ends even if the logger panics on the way out.
            let start = view.map(&mut queue.backend, access)?;
            Ok(Some((start.cast::<T>(), Mapping { gpu: self, view })))
        })?;
        let Some((start, mapping)) = mapped else {
            return Ok(user(NonNull::slice_from_raw_parts(NonNull::dangling(), 0)));
        };
        ensure!(
            start.is_aligned(),
            Misaligned,
            "the driver mapped the buffer at {start:p}, which is not aligned for {}; use read",
            T::LAYOUT
        );
        self.device().with_backend(|backend| backend.check_after_wait("glMapBufferRange"))?;
        let result = user(NonNull::slice_from_raw_parts(start, buffer.len()));
        ManuallyDrop::new(mapping).end().map(|()| result)
    }
}
