//! Makes, switches and destroys contexts and their pbuffers.

use super::{Config, ContextHandle, Display, SurfaceHandle};
use super::{attribute_list, driver_is_usable, get_config_attrib, may_change_state};
use crate::sys::egl::*;
use crate::wrap::active::{self, Active};
use crate::wrap::convert;

/// Calls [`eglCreateContext`], sharing with no other context. When missing or refused, it returns
/// `None`. A no-error context is refused, since a wrong call in one may corrupt memory.
pub fn create_context(
    display: Display,
    config: Config,
    attributes: &[(EGLint, EGLint)],
) -> Option<ContextHandle> {
    // GL_CONTEXT_FLAG_NO_ERROR_BIT, which some drivers also take among the context flags.
    const NO_ERROR_FLAG: EGLint = 8;
    let unchecked = attributes.iter().any(|&(name, value)| {
        name == EGL_CONTEXT_OPENGL_NO_ERROR_KHR && value != 0
            || name == EGL_CONTEXT_FLAGS_KHR && value & NO_ERROR_FLAG != 0
    });
    let list =
        convert::or_refuse("eglCreateContext", (!unchecked).then(|| attribute_list(attributes)))?;
    // SAFETY: the handles are live and the list is closed.
    ContextHandle::new(driver_is_usable("eglCreateContext").then(|| unsafe {
        eglCreateContext(display.as_raw(), config.as_raw(), EGL_NO_CONTEXT, list.as_ptr())
    })?)
}

/// Calls [`eglDestroyContext`], first releasing the context if it is current. When missing or
/// skipped, it returns `false`, and the context lives on.
pub fn destroy_context(display: Display, context: ContextHandle) -> bool {
    // A guard would otherwise save the dying context, and later restore a dangling handle.
    let released = || {
        super::get_current_context() != context.as_raw() || make_current(display, None, None, None)
    };
    may_change_state("eglDestroyContext")
        && released()
        // SAFETY: the handle is consumed, and is current nowhere.
        && unsafe { eglDestroyContext(display.as_raw(), context.as_raw()) } != EGL_FALSE
}

/// Whether no side is longer than the config allows. Mesa makes such a surface, and crashes in it.
fn fits_pbuffer(display: Display, config: Config, attributes: &[(EGLint, EGLint)]) -> bool {
    const USUAL_MAX_SIDE: EGLint = 4096;
    let largest = attributes.iter().rfind(|pair| pair.0 == EGL_LARGEST_PBUFFER);
    let driver_shrinks_it = largest.is_some_and(|pair| pair.1 != 0);
    let fits = |&(name, len): &(EGLint, EGLint)| {
        let limit = match name {
            EGL_WIDTH => EGL_MAX_PBUFFER_WIDTH,
            EGL_HEIGHT => EGL_MAX_PBUFFER_HEIGHT,
            _ => return true,
        };
        // A driver that reports no maximum still gets the sizes that Mesa allows.
        let most = get_config_attrib(display, config, limit).unwrap_or(0);
        len <= most.max(USUAL_MAX_SIDE)
    };
    driver_shrinks_it || attributes.iter().all(fits)
}

/// Calls [`eglCreatePbufferSurface`]. When missing or refused, it returns `None`. A side beyond the
/// config's maximum is refused.
pub fn create_pbuffer_surface(
    display: Display,
    config: Config,
    attributes: &[(EGLint, EGLint)],
) -> Option<SurfaceHandle> {
    const COMMAND: &str = "eglCreatePbufferSurface";
    let list = attribute_list(attributes);
    let may_call = driver_is_usable(COMMAND)
        && convert::permits(COMMAND, fits_pbuffer(display, config, attributes));
    // SAFETY: the handles are live and the list is closed.
    SurfaceHandle::new(may_call.then(|| unsafe {
        eglCreatePbufferSurface(display.as_raw(), config.as_raw(), list.as_ptr())
    })?)
}

/// Calls [`eglDestroySurface`], first releasing the context if the surface is current. When missing
/// or skipped, it returns `false`, and the surface lives on.
pub fn destroy_surface(display: Display, surface: SurfaceHandle) -> bool {
    let released = || {
        ![EGL_DRAW, EGL_READ].map(super::get_current_surface).contains(&surface.as_raw())
            || make_current(display, None, None, None)
    };
    may_change_state("eglDestroySurface")
        && released()
        // SAFETY: the handle is consumed, and is current nowhere.
        && unsafe { eglDestroySurface(display.as_raw(), surface.as_raw()) } != EGL_FALSE
}

/// Calls [`eglMakeCurrent`]. When missing or skipped, it returns `false`.
///
/// The [`gl`](crate::gl) wrappers then act on `context`. Release it, by passing `None`, before
/// other code makes a context current on this thread.
pub fn make_current(
    display: Display,
    draw: Option<&SurfaceHandle>,
    read: Option<&SurfaceHandle>,
    context: Option<&ContextHandle>,
) -> bool {
    if !may_change_state("eglMakeCurrent") {
        return false;
    }
    let [draw, read] = [draw, read].map(|one| one.map_or(EGL_NO_SURFACE, SurfaceHandle::as_raw));
    let raw = context.map_or(EGL_NO_CONTEXT, ContextHandle::as_raw);
    // SAFETY: the handles are live, and no guard relies on the context that is replaced.
    let switched = unsafe { eglMakeCurrent(display.as_raw(), draw, read, raw) } != EGL_FALSE;
    if switched {
        active::set(Active { open_to_wrappers: context.is_some(), ..Active::default() });
    }
    switched
}

/// Calls [`eglReleaseThread`]. When missing or skipped, it returns `false`.
pub fn release_thread() -> bool {
    may_change_state("eglReleaseThread") && {
        active::set(Active::default());
        // SAFETY: no guard relies on the thread's context.
        unsafe { eglReleaseThread() != EGL_FALSE }
    }
}
