//! `Gpu`, the guard of a device. Its other methods are in the files beside this one.

use super::Device;
use crate::compute::queue::Queue;
use crate::context::{Guard, Origin};
use crate::error::Result;
use crate::info::DeviceInfo;
use crate::wrap::active::{self, Active};
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

/// A locked [`Device`]: its context is current on this thread, and all compute work goes through
/// it. When the thread's last guard drops, what was current before is current again.
///
/// Guards may nest and drop in any order, and those of several devices may be used in turn.
/// Releasing a context flushes it, so keep one guard over a batch of work.
///
/// A guard stays on its thread:
///
/// ```compile_fail,E0277
/// let gpu = gles_compute::Device::new().unwrap().lock().unwrap();
/// std::thread::spawn(move || gpu.finish());
/// ```
/// ```compile_fail,E0277
/// let gpu = gles_compute::Device::new().unwrap().lock().unwrap();
/// std::thread::scope(|scope| drop(scope.spawn(|| gpu.finish())));
/// ```
#[must_use = "the device is locked only while the guard lives"]
pub struct Gpu {
    guard: Guard,
    device: Device,
}

impl Gpu {
    pub(super) fn new(device: Device, guard: Guard) -> Self {
        Self { guard, device }
    }

    /// The device that this guards.
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// The driver's description.
    pub fn info(&self) -> &DeviceInfo {
        self.device.info()
    }

    /// Sends the work so far to the GPU, without waiting for it.
    pub fn flush(&self) -> Result<()> {
        self.device.borrow_queue(|queue| queue.backend.enter().map(|()| queue.backend.flush()))
    }

    /// Waits until all work so far is done. For a limit on the wait, use a [`fence`](Self::fence).
    ///
    /// # Errors
    /// When a launch failed in the driver, or the device was lost.
    pub fn finish(&self) -> Result<()> {
        self.device.with_queue(Queue::finish)
    }

    /// Runs other GL code on this device's context. The kernels' writes are visible to it, the
    /// [safe wrappers](crate::gl) work inside it, and afterwards the crate assumes nothing about
    /// the context's state. The device cannot be used until it returns.
    ///
    /// # Safety
    /// `work` must not delete, resize, map or unmap the device's objects, relink its programs, or
    /// use a buffer that is [mapped](Self::map). It must leave the same context current.
    pub unsafe fn with_raw_gl<T>(&self, work: impl FnOnce() -> T) -> Result<T> {
        struct CloseToWrappers(Active);
        impl Drop for CloseToWrappers {
            fn drop(&mut self) {
                // If another guard became active meanwhile, it has set its own rule.
                if active::get().context == self.0.context {
                    active::set(self.0);
                }
            }
        }
        self.device.with_queue(|queue| {
            queue.check_not_recording("raw GL")?;
            queue.backend.end_turn()?;
            let closed = CloseToWrappers(active::get());
            active::set(Active { open_to_wrappers: true, ..closed.0 });
            Ok(work())
        })
    }

    /// Gives one of the queue's lists an empty `Vec` while `work` runs, and returns what was put in
    /// it. The list gets its former value back, even if `work` fails or panics.
    pub(in crate::compute) fn collect<T>(
        &self,
        list: fn(&mut Queue) -> &mut Option<Vec<T>>,
        work: impl FnOnce() -> Result<()>,
    ) -> Result<Vec<T>> {
        let exchange =
            |new| self.device.borrow_queue(|queue| Ok(std::mem::replace(list(queue), new)));
        let outer = exchange(Some(Vec::new()))?;
        let outcome = catch_unwind(AssertUnwindSafe(work));
        let items = exchange(outer);
        outcome.unwrap_or_else(|panic| resume_unwind(panic))?;
        Ok(items?.unwrap_or_default())
    }
}

impl Drop for Gpu {
    fn drop(&mut self) {
        let has_host_app = self.device.context().origin() != Origin::Own;
        if (has_host_app || self.device.owner().has_dropped()) && self.guard.is_only() {
            // A failure here has lost the device, and its next use says so.
            _ = self.device.borrow_queue(|queue| {
                let ended = if has_host_app { queue.backend.end_turn() } else { Ok(()) };
                queue.backend.owner.delete_dropped();
                ended
            });
        }
    }
}

impl fmt::Debug for Gpu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Gpu").field(&self.device).finish()
    }
}
