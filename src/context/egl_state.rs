//! What `eglMakeCurrent` sets, as a value that can be saved and put back.

use crate::egl::{self, ErrorCode};
use crate::error::{Result, error};
use crate::sys::egl::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct EglState {
    pub api: EGLenum,
    pub display: EGLDisplay,
    pub draw: EGLSurface,
    pub read: EGLSurface,
    pub context: EGLContext,
}

// SAFETY: EGL's handles are only names, which any thread may pass to EGL.
unsafe impl Send for EglState {}
// SAFETY: as for `Send`.
unsafe impl Sync for EglState {}

/// Makes `api` the thread's client API. A thread may start with `EGL_NONE`, which cannot be bound
/// again, so asking for that does nothing.
pub(super) fn bind_api(api: EGLenum) -> bool {
    // SAFETY: this takes no pointer, and switches no context.
    api == EGL_NONE as EGLenum || unsafe { eglBindAPI(api) } != EGL_FALSE
}

impl EglState {
    pub(super) fn current() -> Self {
        // OpenVG has a current context of its own. A guard replaces OpenGL's, so save that one.
        let mut state = Self::of_bound_api();
        if state.api == EGL_OPENVG_API && bind_api(EGL_OPENGL_ES_API) {
            state = Self { api: EGL_OPENVG_API, ..Self::of_bound_api() };
            bind_api(EGL_OPENVG_API);
        }
        state
    }

    fn of_bound_api() -> Self {
        let (api, context) = (egl::query_api(), egl::get_current_context());
        if context.is_null() {
            return Self { api, display: context, draw: context, read: context, context };
        }
        let [draw, read] = [EGL_DRAW, EGL_READ].map(egl::get_current_surface);
        Self { api, display: egl::get_current_display(), draw, read, context }
    }

    /// This state with no context. It keeps the display, which EGL needs to release a context.
    pub(super) fn released(self) -> Self {
        Self { draw: EGL_NO_SURFACE, read: EGL_NO_SURFACE, context: EGL_NO_CONTEXT, ..self }
    }

    fn make_current(self) -> Result<()> {
        // SAFETY: a guard keeps its own handles alive, and EGL refuses a dead one of the host app's.
        if unsafe { eglMakeCurrent(self.display, self.draw, self.read, self.context) } != EGL_FALSE
        {
            return Ok(());
        }
        Err(match egl::last_error() {
            ErrorCode(EGL_CONTEXT_LOST) => {
                error!(DeviceLost, "the context was lost; make a new one")
            }
            ErrorCode(EGL_BAD_ACCESS) => error!(
                Context,
                "eglMakeCurrent failed with EGL_BAD_ACCESS: a GLX context is current on this \
                 thread, or the context is current on another; compute on a worker thread"
            ),
            code => error!(Context, "eglMakeCurrent failed with {code}"),
        })
    }

    /// Changes the thread from `self` to `next`. On failure, `self` still says what is current.
    pub(super) fn switch_to(&mut self, next: Self) -> Result<()> {
        // A context is released under its own API, so that comes before any change of API.
        if !self.context.is_null() && next.context.is_null() {
            self.released().make_current()?;
            *self = self.released();
        }
        if self.api != next.api && bind_api(next.api) {
            self.api = next.api;
        }
        if !next.context.is_null() && *self != next {
            next.make_current()?;
            *self = next;
        }
        Ok(())
    }
}
