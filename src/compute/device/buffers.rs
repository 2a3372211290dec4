//! Makes buffers, and moves data between them and the CPU.

use super::Gpu;
use crate::compute::command::{Command, Upload};
use crate::compute::resource::{Buffer, BufferView, byte_size};
use crate::error::{Result, error};
use crate::types::{Count, Element, bytes_of};
use crate::util::room_for;

impl Gpu {
    /// Makes a buffer with a copy of `data`.
    ///
    /// # Errors
    /// When the driver has no memory for it.
    pub fn buffer<T: Element>(&self, data: &[T]) -> Result<Buffer<T>> {
        let data = bytes_of(data);
        self.device().with_backend(|backend| BufferView::with_data(backend, data)).map(Buffer::new)
    }

    /// Makes a buffer of `len` elements whose bytes are all zero.
    ///
    /// # Errors
    /// When the size is negative or overflows, or the driver has no memory for it.
    pub fn zeroed<T: Element>(&self, len: impl Count) -> Result<Buffer<T>> {
        let len = byte_size(len.whole(), Buffer::<T>::STRIDE)?;
        self.device().with_backend(|backend| BufferView::zeroed(backend, len)).map(Buffer::new)
    }

    /// Uses a host app's buffer, as many whole elements as it holds, without owning it.
    ///
    /// # Safety
    /// While the result lives, the host app must not delete or resize the buffer, nor use it by any
    /// other name or wrapper while either has it mapped.
    ///
    /// # Errors
    /// When `name` is not a buffer of the device's share group, or is mapped.
    pub unsafe fn wrap_buffer<T: Element>(&self, name: u32) -> Result<Buffer<T>> {
        let view = self.device().with_backend(|backend| BufferView::wrap(backend, name))?;
        Ok(Buffer::new(view.part(0, view.len - view.len % Buffer::<T>::STRIDE)))
    }

    /// Waits for the work that writes a buffer, and gives its elements.
    pub fn read<T: Element>(&self, buffer: impl AsRef<Buffer<T>>) -> Result<Vec<T>> {
        let buffer = buffer.as_ref();
        let mut items = room_for::<T>(buffer.len())?;
        // SAFETY: there is room for the buffer's bytes. Once they are all there, they are elements.
        unsafe {
            self.read_to(&buffer.view, items.as_mut_ptr().cast())?;
            items.set_len(buffer.len());
        }
        Ok(items)
    }

    /// Like [`read`](Self::read), into `out`, which must have the buffer's length.
    pub fn read_into<T: Element>(
        &self,
        buffer: impl AsRef<Buffer<T>>,
        out: &mut [T],
    ) -> Result<()> {
        let buffer = buffer.as_ref();
        buffer.view.check(self.device().owner())?;
        let (len, room) = (buffer.len(), out.len());
        if len != room {
            return Err(buffer.view.blame(error!(
                Mismatch,
                "cannot read a buffer of {len} elements into {room}; slice the longer one"
            )));
        }
        // SAFETY: `out` is as long as the buffer, and any bytes are elements.
        unsafe { self.read_to(&buffer.view, out.as_mut_ptr().cast()) }
    }

    /// # Safety
    /// `out` has room for all of `view`.
    unsafe fn read_to(&self, view: &BufferView, out: *mut u8) -> Result<()> {
        self.device().with_queue(|queue| {
            queue.before_reading_buffer(view)?;
            // SAFETY: the caller has the room.
            queue.read_buffer(view, &mut |all| unsafe {
                out.copy_from_nonoverlapping(all.as_ptr(), all.len())
            })
        })
    }

    /// Writes `data` at the start of a buffer. It does not wait for launches that still use the
    /// old contents.
    ///
    /// # Errors
    /// When `data` is longer than the buffer. Nothing is written then.
    pub fn write<T: Element>(&self, buffer: impl AsRef<Buffer<T>>, data: &[T]) -> Result<()> {
        let buffer = buffer.as_ref();
        self.check_room(buffer, data.len())?;
        let upload =
            Upload::ToBuffer { data: bytes_of(data), to: &buffer.view.part(0, size_of_val(data)) };
        self.device().submit(Command::Upload(&upload))
    }

    pub(super) fn check_room<T: Element>(&self, buffer: &Buffer<T>, len: usize) -> Result<()> {
        buffer.view.check(self.device().owner())?;
        let room = buffer.len();
        let too_long = || error!(OutOfRange, "cannot write {len} elements to a buffer of {room}");
        if len <= room { Ok(()) } else { Err(buffer.view.blame(too_long())) }
    }
}
