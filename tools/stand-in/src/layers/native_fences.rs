//! `EGL_ANDROID_native_fence_sync`. A native fence is a pipe, which is readable once it signals.

use super::native_images as next;
use crate::api::*;
use crate::state::{self, Kind, egl_fails};
pub use next::*;
use std::io::Write;
use std::os::fd::{FromRawFd, IntoRawFd, OwnedFd};
use std::ptr::null_mut;

/// Mesa has finished the work by the time that anyone can ask.
fn signalled_fence() -> OwnedFd {
    let (reader, mut writer) = std::io::pipe().unwrap();
    writer.write_all(&[1]).unwrap();
    reader.into()
}

pub unsafe fn eglCreateSyncKHR(_: EGLDisplay, kind: EGLenum, list: *const EGLint) -> EGLSyncKHR {
    let given = match pairs(list)[..] {
        _ if kind != EGL_SYNC_NATIVE_FENCE_ANDROID
            || !state::has("EGL_ANDROID_native_fence_sync") =>
        {
            return egl_fails(EGL_BAD_ATTRIBUTE, null_mut());
        }
        [] | [(EGL_SYNC_NATIVE_FENCE_FD_ANDROID, EGL_NO_NATIVE_FENCE_FD_ANDROID)] => None,
        [(EGL_SYNC_NATIVE_FENCE_FD_ANDROID, fd)] => Some(OwnedFd::from_raw_fd(fd)),
        _ => return egl_fails(EGL_BAD_ATTRIBUTE, null_mut()),
    };
    let mut driver = state::lock();
    let sync = driver.native_fences.last_key_value().map_or(1, |(last, _)| last + 1);
    if given.is_none() {
        driver.context().unflushed_fences.push(sync);
    }
    driver.native_fences.insert(sync, given.unwrap_or_else(signalled_fence));
    driver.objects.insert((0, Kind::NativeSync, sync as u64));
    sync as _
}

pub unsafe fn eglDestroySyncKHR(_: EGLDisplay, sync: EGLSyncKHR) -> EGLBoolean {
    state::lock().native_fences.remove(&sync.addr());
    if destroyed(Kind::NativeSync, sync) {
        EGL_TRUE
    } else {
        egl_fails(EGL_BAD_PARAMETER, EGL_FALSE)
    }
}

pub unsafe fn eglWaitSyncKHR(_: EGLDisplay, sync: EGLSyncKHR, flags: EGLint) -> EGLint {
    let mut driver = state::lock();
    let Some(fence) = driver.native_fences.get(&sync.addr()).filter(|_| flags == 0) else {
        return egl_fails(EGL_BAD_PARAMETER, 0);
    };
    driver.awaited_fence = Some(fence.try_clone().unwrap());
    1
}

pub unsafe fn eglDupNativeFenceFDANDROID(_: EGLDisplay, sync: EGLSyncKHR) -> EGLint {
    let mut driver = state::lock();
    let is_flushed = !driver.context().unflushed_fences.contains(&sync.addr());
    match driver.native_fences.get(&sync.addr()).filter(|_| is_flushed) {
        Some(fence) => fence.try_clone().unwrap().into_raw_fd(),
        None => egl_fails(EGL_BAD_PARAMETER, EGL_NO_NATIVE_FENCE_FD_ANDROID),
    }
}
