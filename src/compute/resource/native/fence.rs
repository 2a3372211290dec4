//! Native fences: descriptors that order the GPU's work with a camera's, a codec's or a display's.

use super::egl::{display, require};
use crate::compute::backend::Backend;
use crate::egl::{attribute_list, last_error};
use crate::error::{Result, ensure};
use crate::sys::egl::*;
use std::os::fd::{AsRawFd, FromRawFd, IntoRawFd, OwnedFd};

/// An `EGLSyncKHR`. Destroying it ends neither a wait for it nor a duplicate of its descriptor.
struct NativeSync {
    display: EGLDisplay,
    raw: EGLSyncKHR,
}

impl NativeSync {
    /// Stands for `fence`, or without one for the end of the context's work so far.
    fn new(backend: &Backend, fence: Option<OwnedFd>) -> Result<Self> {
        let fd = fence.as_ref().map_or(EGL_NO_NATIVE_FENCE_FD_ANDROID, AsRawFd::as_raw_fd);
        let (display, list) =
            (display(backend), attribute_list(&[(EGL_SYNC_NATIVE_FENCE_FD_ANDROID, fd)]));
        // SAFETY: the list ends, and its descriptor is open or is none.
        let raw =
            unsafe { eglCreateSyncKHR(display, EGL_SYNC_NATIVE_FENCE_ANDROID, list.as_ptr()) };
        ensure!(!raw.is_null(), Driver, "eglCreateSyncKHR gave no native fence ({})", last_error());
        // EGL owns the descriptor only once the call has succeeded.
        _ = fence.map(IntoRawFd::into_raw_fd);
        Ok(Self { display, raw })
    }
}

impl Drop for NativeSync {
    fn drop(&mut self) {
        // SAFETY: the object is live, and this is its one owner.
        unsafe { eglDestroySyncKHR(self.display, self.raw) };
    }
}

fn require_native_fences(backend: &Backend) -> Result<()> {
    let commands = ["eglCreateSyncKHR", "eglDestroySyncKHR", "eglDupNativeFenceFDANDROID"];
    require(backend, "EGL_ANDROID_native_fence_sync", &commands)
}

/// Makes the context's later work wait for `fence`.
pub(crate) fn wait_on_gpu(backend: &mut Backend, fence: OwnedFd) -> Result<()> {
    require_native_fences(backend)?;
    require(backend, "EGL_KHR_wait_sync", &["eglWaitSyncKHR"])?;
    let sync = NativeSync::new(backend, Some(fence))?;
    // SAFETY: the object is live, and of this display.
    let is_queued = unsafe { eglWaitSyncKHR(sync.display, sync.raw, 0) } != 0;
    ensure!(is_queued, Driver, "eglWaitSyncKHR failed ({})", last_error());
    Ok(())
}

/// Makes a fence that signals when the context's work so far is done.
pub(crate) fn export(backend: &mut Backend) -> Result<OwnedFd> {
    require_native_fences(backend)?;
    // Whoever waits for the fence cannot issue this context's barriers.
    backend.publish_writes();
    let sync = NativeSync::new(backend, None)?;
    // The fence has no descriptor until it has been flushed.
    backend.flush();
    backend.check("glFlush")?;
    // SAFETY: the object is live, and of this display.
    let fd = unsafe { eglDupNativeFenceFDANDROID(sync.display, sync.raw) };
    ensure!(fd >= 0, Driver, "eglDupNativeFenceFDANDROID failed ({})", last_error());
    // SAFETY: the descriptor is new, and EGL has handed it over.
    Ok(unsafe { OwnedFd::from_raw_fd(fd) })
}
