//! `Fence`: a mark in a device's work that the CPU or another context can wait for.

use crate::compute::backend::{Backend, Object};
use crate::compute::track::Time;
use crate::error::{Result, error};
use crate::sys::gl::*;
use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// The longest single wait, so that a reset is noticed.
const LONGEST_WAIT: Duration = Duration::from_millis(100);

/// A mark in a device's work, which is reached when everything before it is done.
///
/// ```
/// # use std::time::Duration;
/// # let gpu = gles_compute::Device::new()?.lock()?;
/// let fence = gpu.fence()?;
/// assert!(gpu.wait(&fence, Duration::from_secs(5))?);
/// # Ok::<(), gles_compute::Error>(())
/// ```
#[derive(Clone)]
pub struct Fence {
    object: Arc<Object>,
    /// The last command before it.
    time: Time,
}

impl Fence {
    /// The `GLsync`, for a host app that shares with the device. It lives as long as the fence.
    pub fn as_raw(&self) -> GLsync {
        self.object.sync()
    }

    /// Marks the work so far, and flushes it, without which the mark may never be reached.
    pub(crate) fn insert(backend: &mut Backend) -> Result<Self> {
        // SAFETY: the call takes no pointer.
        let sync = unsafe { glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0) };
        if sync.is_null() {
            return Err(backend.failure("glFenceSync"));
        }
        backend.flush();
        let object = Arc::new(Object::of_sync(&backend.owner, sync));
        Ok(Self { object, time: backend.tracker.now() })
    }

    /// Waits for at most `timeout`, and says whether the fence was reached.
    pub(crate) fn wait(&self, backend: &mut Backend, timeout: Duration) -> Result<bool> {
        let start = Instant::now();
        self.check_visible_to(backend)?;
        loop {
            let left = timeout.saturating_sub(start.elapsed());
            let nanoseconds = left.min(LONGEST_WAIT).as_nanos() as GLuint64;
            // SAFETY: the fence is alive and in this context's share group.
            let is_reached = match unsafe { glClientWaitSync(self.as_raw(), 0, nanoseconds) } {
                GL_ALREADY_SIGNALED | GL_CONDITION_SATISFIED => true,
                GL_TIMEOUT_EXPIRED => false,
                _ => return Err(backend.failure("glClientWaitSync")),
            };
            backend.check_after_wait("glClientWaitSync")?;
            match is_reached {
                true if self.is_of(backend) => backend.tracker.note_finished(self.time),
                // Another context's changes show only in objects that are bound again.
                true => backend.end_turn()?,
                false if left.is_zero() => {}
                false => continue,
            }
            return Ok(is_reached);
        }
    }

    fn is_of(&self, backend: &Backend) -> bool {
        Arc::ptr_eq(&self.object.owner, &backend.owner)
    }

    pub(crate) fn check_visible_to(&self, backend: &mut Backend) -> Result<()> {
        // A share group is known by a context's handle, and the driver may have reused the handle
        // for a new group. Only the right group knows the fence.
        // SAFETY: GL takes any value here.
        let is_known = || unsafe { glIsSync(self.as_raw()) } != GL_FALSE;
        let shares = || self.object.owner.context.shares_with(&backend.owner.context);
        if self.is_of(backend) || shares() && is_known() {
            return Ok(());
        }
        // A lost context knows no fences.
        backend.check_after_wait("glIsSync")?;
        Err(error!(
            WrongDevice,
            "the fence belongs to another device, which shares nothing with this one; wait for it \
             on its own device"
        ))
    }
}

impl fmt::Debug for Fence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Fence").field(&self.as_raw()).finish()
    }
}
