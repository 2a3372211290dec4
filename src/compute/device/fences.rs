//! Waits for the GPU with a limit, polls it, and orders two contexts.

use super::Gpu;
use crate::compute::resource::Fence;
use crate::error::Result;
use crate::sys::gl::{GL_TIMEOUT_IGNORED, GLsync, glWaitSync};
use std::time::Duration;

impl Gpu {
    /// Marks the work so far, and flushes it, so that the mark will be reached.
    pub fn fence(&self) -> Result<Fence> {
        self.device().borrow_queue(|queue| {
            queue.check_not_recording("a fence")?;
            queue.backend.enter()?;
            // A context that waits for the fence cannot issue this context's barriers.
            queue.backend.publish_writes();
            Fence::insert(&mut queue.backend)
        })
    }

    /// Waits for a fence for at most `timeout`, and says whether it was reached.
    ///
    /// # Errors
    /// When the device was lost, or the fence is of a device that does not share with this one.
    pub fn wait(&self, fence: &Fence, timeout: Duration) -> Result<bool> {
        self.device().with_backend(|backend| fence.wait(backend, timeout))
    }

    /// Whether a fence has been reached. It does not wait.
    pub fn poll(&self, fence: &Fence) -> Result<bool> {
        self.wait(fence, Duration::ZERO)
    }

    /// Makes this device's later work wait for a fence of a device that shares with it. The CPU
    /// does not wait.
    pub fn wait_on_gpu(&self, fence: &Fence) -> Result<()> {
        self.device().with_backend(|backend| fence.check_visible_to(backend))?;
        // SAFETY: the fence is alive and in this context's share group.
        unsafe { self.wait_on_gpu_raw(fence.as_raw()) }
    }

    /// Like [`wait_on_gpu`](Self::wait_on_gpu), for a host app's fence.
    ///
    /// # Safety
    /// `sync` is a live fence of this device's share group, and its context has been flushed.
    pub unsafe fn wait_on_gpu_raw(&self, sync: GLsync) -> Result<()> {
        self.device().with_queue(|queue| {
            queue.check_not_recording("waiting for a fence")?;
            let backend = &mut queue.backend;
            // SAFETY: the caller vouches for the fence.
            unsafe { glWaitSync(sync, 0, GL_TIMEOUT_IGNORED) };
            backend.check("glWaitSync")?;
            // Another context's changes show only in objects that are bound again.
            backend.end_turn()
        })
    }
}
