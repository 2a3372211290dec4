//! Owns an EGL context, and lends it to one thread at a time through a guard.

use super::egl_state::EglState;
use super::thread_lock::ThreadLock;
use super::{ContextBuilder, Guard};
use crate::error::{Result, error};
use crate::info::{DeviceInfo, Workarounds};
use crate::sys::egl::*;
use crate::wrap::active::{self, ContextId};
use crate::wrap::fork;
use std::fmt;
use std::sync::{Arc, Mutex};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Origin {
    /// Made by this crate, and shares nothing.
    Own,
    /// Made by this crate in a host app's share group.
    Shared,
    /// The host app's own context.
    Adopted,
}

/// The EGL objects behind a context, and the lock on them.
pub(super) struct EglContext {
    pub id: ContextId,
    pub state: EglState,
    pub origin: Origin,
    /// Identifies the contexts that share objects: the handle of the first that this crate saw.
    pub share_group: usize,
    pub lock: ThreadLock,
}

impl EglContext {
    pub(super) fn new(state: EglState, origin: Origin, share_group: usize) -> Self {
        // A mutex, since some 32-bit targets have no 64-bit atomics.
        static LAST_ID: Mutex<ContextId> = Mutex::new(ContextId::MIN);
        let mut id = crate::util::lock(&LAST_ID);
        *id = id.saturating_add(1);
        Self { id: *id, state, origin, share_group, lock: ThreadLock::default() }
    }
}

impl Drop for EglContext {
    fn drop(&mut self) {
        if self.origin == Origin::Adopted || fork::happened() {
            return;
        }
        let EglState { display, draw, context, .. } = self.state;
        // SAFETY: these handles are ours, and every guard that used them has ended.
        unsafe {
            eglDestroyContext(display, context);
            if !draw.is_null() {
                eglDestroySurface(display, draw);
            }
        }
    }
}

/// Which of the optional requests the driver accepted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Granted {
    /// The context is robust. A kernel's accesses out of range are contained only if the driver
    /// also lists `GL_KHR_robust_buffer_access_behavior`.
    pub robust_access: bool,
    /// A GPU reset is reported. A context that shares with a host app's follows that app's choice.
    pub reset_reports: bool,
    /// The context is a debug context.
    pub debug: bool,
    /// Other contexts' work goes first.
    pub low_priority: bool,
}

/// A headless OpenGL ES 3.1 context, for use with [`gl`](crate::gl) and [`sys::gl`](crate::sys::gl).
///
/// Clones share the context, which is destroyed when the last clone and guard have gone.
#[derive(Clone)]
pub struct Context {
    pub(super) egl_context: Arc<EglContext>,
    pub(super) info: Arc<DeviceInfo>,
    pub(super) granted: Granted,
    pub(super) workarounds: Workarounds,
}

impl Context {
    /// Makes a context on the best GPU, or in software if there is none.
    ///
    /// # Errors
    /// When no adapter gives OpenGL ES 3.1. The message lists each attempt.
    pub fn new() -> Result<Self> {
        Self::builder().build()
    }

    /// Starts to describe a context.
    pub fn builder() -> ContextBuilder {
        ContextBuilder::default()
    }

    /// Makes the context current on this thread until the guard drops, waiting while another thread
    /// has it. The thread's last guard puts back what was current before its first.
    ///
    /// # Errors
    /// When EGL refuses, as it does while a GLX context is current, and in a forked child.
    pub fn make_current(&self) -> Result<CurrentGuard> {
        self.lock(true).map(CurrentGuard)
    }

    /// Like [`make_current`](Self::make_current), but gives `None` in place of waiting.
    pub fn try_make_current(&self) -> Result<Option<CurrentGuard>> {
        Ok(self.try_lock(true)?.map(CurrentGuard))
    }

    /// The driver's description.
    pub fn info(&self) -> &DeviceInfo {
        &self.info
    }

    /// Which of the optional requests the driver accepted.
    pub fn granted(&self) -> Granted {
        self.granted
    }

    /// The `EGLDisplay`. Do not terminate it.
    pub fn raw_display(&self) -> EGLDisplay {
        self.egl_context.state.display
    }

    /// The `EGLContext`. Do not destroy it.
    pub fn raw_context(&self) -> EGLContext {
        self.egl_context.state.context
    }

    pub(crate) fn lock(&self, open_to_wrappers: bool) -> Result<Guard> {
        self.egl_context.lock(open_to_wrappers)
    }

    pub(crate) fn try_lock(&self, open_to_wrappers: bool) -> Result<Option<Guard>> {
        Guard::enter(&self.egl_context, open_to_wrappers, false)
    }

    #[inline]
    pub(crate) fn is_active(&self) -> bool {
        active::get().context == Some(self.egl_context.id)
    }

    /// Makes the context active, or gives `None` if this thread has no guard of it.
    pub(crate) fn activate_if_held(&self) -> Option<Result<()>> {
        self.egl_context.activate_if_held()
    }

    pub(crate) fn origin(&self) -> Origin {
        self.egl_context.origin
    }

    pub(crate) fn shares_with(&self, other: &Self) -> bool {
        // A handle is unique only within its display.
        self.raw_display() == other.raw_display()
            && self.egl_context.share_group == other.egl_context.share_group
    }

    pub(crate) fn workarounds(&self) -> Workarounds {
        self.workarounds
    }
}

impl EglContext {
    pub(super) fn lock(self: &Arc<Self>, open_to_wrappers: bool) -> Result<Guard> {
        let guard = Guard::enter(self, open_to_wrappers, true)?;
        guard.ok_or_else(|| error!(Context, "the context's lock was not granted"))
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Context");
        fields.field("renderer", &self.info.renderer).field("granted", &self.granted);
        fields.finish_non_exhaustive()
    }
}

/// Keeps a [`Context`] current on this thread. Guards may nest, and drop in any order.
///
/// A guard cannot leave its thread:
///
/// ```compile_fail,E0277
/// fn send(guard: gles_compute::CurrentGuard) {
///     std::thread::spawn(move || drop(guard));
/// }
/// ```
#[must_use = "the context is current only while the guard lives"]
pub struct CurrentGuard(Guard);

impl CurrentGuard {
    /// Makes this guard's context the active one again, after work through another guard.
    ///
    /// # Errors
    /// When EGL refuses.
    pub fn activate(&self) -> Result<()> {
        self.0.activate()
    }
}

impl fmt::Debug for CurrentGuard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CurrentGuard").finish_non_exhaustive()
    }
}
