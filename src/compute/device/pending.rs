//! `Pending`: a read that has been started, and whose result is taken later.

use super::Gpu;
use super::completion::Completion;
use crate::compute::format::Format;
use crate::compute::queue::Staging;
use crate::compute::resource::{Buffer, Fence, Image, Rows};
use crate::error::Result;
use crate::types::Element;
use crate::util::room_for;
use std::fmt;
use std::marker::PhantomData;
use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::Duration;

/// The contents that a buffer or image had when [`Gpu::start_read`] was called, on their way to the
/// CPU. Later work does not change them, and taking them does not wait for later work.
///
/// It needs no [`Gpu`], and can be sent to another thread. Its methods lock the device only for a
/// moment at a time, so a thread that has no guard of its own leaves the device free while it waits.
/// It is also a [`Future`], for any executor.
///
/// ```
/// # let gpu = gles_compute::Device::new()?.lock()?;
/// let counts = gpu.buffer(&[1u32, 2])?;
/// let pending = gpu.start_read(&counts)?;
/// gpu.fill(&counts, 0)?;
/// assert_eq!(pending.wait()?, [1, 2]);
/// # Ok::<(), gles_compute::Error>(())
/// ```
#[must_use = "a read is of no use unless its result is taken"]
pub struct Pending<T> {
    /// Before `completion`, so that the buffer is dropped while the device can still delete it.
    staging: Staging,
    completion: Completion,
    len: usize,
    element: PhantomData<fn() -> T>,
}

impl Gpu {
    /// Starts to read a buffer as the work so far leaves it. It flushes that work, and does not wait.
    pub fn start_read<T: Element>(&self, buffer: impl AsRef<Buffer<T>>) -> Result<Pending<T>> {
        let buffer = buffer.as_ref();
        self.device().check_buffer(buffer)?;
        let read = self.device().with_queue(|queue| queue.start_reading_buffer(&buffer.view))?;
        Ok(self.pending(read, buffer.len()))
    }

    /// Like [`start_read`](Self::start_read), for what [`read_image`](Self::read_image) gives.
    pub fn start_read_image<F: Format>(
        &self,
        image: impl AsRef<Image<F>>,
    ) -> Result<Pending<F::Channel>> {
        let image = image.as_ref();
        self.check_source(image)?;
        let read = self.device().with_queue(|queue| queue.start_reading_image(&image.view))?;
        Ok(self.pending(read, Rows::channels(&image.view)?))
    }

    /// The read must be of `len` elements.
    fn pending<T>(&self, (staging, fence): (Staging, Fence), len: usize) -> Pending<T> {
        let completion = Completion::new(self.device(), fence);
        Pending { staging, completion, len, element: PhantomData }
    }
}

impl<T: Element> Pending<T> {
    /// Whether [`wait`](Self::wait) would return without waiting for the GPU, with the contents or
    /// with an error. This call itself never waits, so it says no while another thread has the device.
    pub fn is_ready(&self) -> bool {
        self.completion.is_ready().unwrap_or(true)
    }

    /// Waits for at most `timeout`, and says whether the read [is ready](Self::is_ready).
    pub fn wait_timeout(&self, timeout: Duration) -> bool {
        self.completion.wait_timeout(timeout).unwrap_or(true)
    }

    /// Waits for the contents.
    ///
    /// # Errors
    /// When the device was lost, or the contents depend on an indirect launch that did not run.
    pub fn wait(self) -> Result<Vec<T>> {
        self.contents()
    }

    fn contents(&self) -> Result<Vec<T>> {
        self.completion.wait()?;
        let mut items = room_for::<T>(self.len)?;
        let out = items.as_mut_ptr().cast();
        // SAFETY: the fence has been reached, and the read is of `len` elements, for which there is
        // room. Once their bytes are all there, they are elements.
        unsafe {
            self.completion.device.with_queue(|queue| queue.end_reading(&self.staging, out))?;
            items.set_len(self.len);
        }
        Ok(items)
    }
}

impl<T: Element> Future for Pending<T> {
    type Output = Result<Vec<T>>;

    fn poll(mut self: Pin<&mut Self>, task: &mut Context<'_>) -> Poll<Self::Output> {
        // With the guard in hand, nothing below can block the executor.
        if let Some(_guard) = self.completion.device.try_lock()?
            && self.completion.is_ready()?
        {
            return Poll::Ready(self.contents());
        }
        self.completion.wake_later(task.waker())?;
        Poll::Pending
    }
}

impl<T> fmt::Debug for Pending<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pending").field("len", &self.len).finish_non_exhaustive()
    }
}
