//! Reads that do not wait. The GPU copies the contents to a staging buffer in its turn, and the CPU
//! takes them from there once a fence has been reached.

use super::Queue;
use crate::compute::backend::Backend;
use crate::compute::command::{Command, Contents, Transfer};
use crate::compute::resource::{BufferView, Fence, ImageView, ReadBuffer, Rows};
use crate::error::Result;
use std::sync::Arc;

/// The most staging buffers that are kept while no read uses them.
const MOST_IDLE: usize = 8;

/// The first `len` bytes of a staging buffer, which no other read gets until this is dropped.
pub(crate) struct Staging {
    buffer: Arc<ReadBuffer>,
    len: usize,
}

impl Staging {
    fn view(&self) -> BufferView {
        self.buffer.view.part(0, self.len)
    }
}

/// Every staging buffer, with the one that was used last at the end.
#[derive(Default)]
pub(super) struct StagingPool(Vec<Arc<ReadBuffer>>);

impl StagingPool {
    fn take(&mut self, backend: &mut Backend, len: usize) -> Result<Staging> {
        let is_idle = |buffer: &Arc<ReadBuffer>| Arc::strong_count(buffer) == 1;
        // A buffer that is much too large is left for a read that needs it.
        let fits =
            |buffer: &Arc<ReadBuffer>| (buffer.view.len / 2..=buffer.view.len).contains(&len);
        let buffer = match self.0.iter().rposition(|buffer| is_idle(buffer) && fits(buffer)) {
            Some(index) => self.0.remove(index),
            None => Arc::new(ReadBuffer::new(backend, len)?),
        };
        let mut surplus =
            self.0.iter().filter(|one| is_idle(one)).count().saturating_sub(MOST_IDLE);
        self.0.retain(|buffer| {
            let goes = surplus > 0 && is_idle(buffer);
            surplus -= usize::from(goes);
            !goes
        });
        self.0.push(buffer.clone());
        Ok(Staging { buffer, len })
    }
}

impl Queue {
    pub(crate) fn start_reading_buffer(&mut self, from: &BufferView) -> Result<(Staging, Fence)> {
        self.start_reading(from.len, |queue, to| {
            queue.execute(Command::Transfer(&Transfer::between_buffers(from, to)?))
        })
    }

    pub(crate) fn start_reading_image(&mut self, from: &ImageView) -> Result<(Staging, Fence)> {
        let rows = Rows::tight(from)?;
        self.start_reading(rows.count * rows.len, |queue, to| queue.copy_image_to_buffer(from, to))
    }

    fn start_reading(
        &mut self,
        len: usize,
        copy_to: impl FnOnce(&mut Self, &BufferView) -> Result<()>,
    ) -> Result<(Staging, Fence)> {
        self.check_not_recording("a read")?;
        let staging = self.staging.take(&mut self.backend, len)?;
        copy_to(self, &staging.view())?;
        Ok((staging, Fence::insert(&mut self.backend)?))
    }

    /// Copies the contents that a read has asked for to `out`.
    ///
    /// # Safety
    /// The read's fence has been reached, and `out` has room for all that it asked for.
    pub(crate) unsafe fn end_reading(&mut self, staging: &Staging, out: *mut u8) -> Result<()> {
        // The copy has passed the source's dependencies on to the staging buffer.
        self.executor.check_not_stale(&mut self.backend, Contents::of_buffer(&staging.view()))?;
        // SAFETY: the one copy to this buffer has finished, and the caller has the room.
        unsafe { staging.buffer.copy_out(&mut self.backend, staging.len, out) }
    }
}
