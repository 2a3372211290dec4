//! Describes a context, and tries each adapter until one gives it.

use super::adapter::initialize;
use super::create::{Share, create};
use super::egl_state::EglState;
use super::handle::{EglContext, Origin};
use super::{Adapter, Context, Granted, adapters, required};
use crate::egl::{self, Display};
use crate::error::{Error, ErrorKind, Result, ensure, error};
use crate::gl;
use crate::info::{DeviceInfo, Limits, Workaround, Workarounds};
use crate::loader::mute_this_thread;
use crate::sys::gl::{GL_CONTEXT_FLAG_NO_ERROR_BIT_KHR, GL_CONTEXT_FLAGS, GLenum};
use crate::wrap::fork;
use std::sync::Arc;

/// Describes a [`Context`].
#[derive(Clone, Debug)]
#[must_use]
pub struct ContextBuilder {
    adapter: Option<Adapter>,
    allow_software: bool,
    pub(super) requested: Granted,
    overrides: Vec<(Workaround, bool)>,
    held_limits: Vec<Limits>,
}

impl Default for ContextBuilder {
    fn default() -> Self {
        let requested = Granted { robust_access: true, reset_reports: true, ..Granted::default() };
        Self {
            adapter: None,
            allow_software: true,
            requested,
            overrides: Vec::new(),
            held_limits: Vec::new(),
        }
    }
}

impl ContextBuilder {
    /// Tries only this one of the [`adapters`].
    pub fn adapter(mut self, adapter: Adapter) -> Self {
        self.adapter = Some(adapter);
        self
    }

    /// Whether a driver that runs on the CPU will do when there is no GPU. By default it will.
    pub fn allow_software(mut self, allow: bool) -> Self {
        self.allow_software = allow;
        self
    }

    /// Whether to ask for robust access and reset reports. On by default.
    pub fn robust_access(mut self, robust: bool) -> Self {
        (self.requested.robust_access, self.requested.reset_reports) = (robust, robust);
        self
    }

    /// Whether to ask for a debug context.
    pub fn debug(mut self, debug: bool) -> Self {
        self.requested.debug = debug;
        self
    }

    /// Whether to ask that other contexts' work, such as the UI's, go first.
    pub fn low_priority(mut self, low: bool) -> Self {
        self.requested.low_priority = low;
        self
    }

    /// Turns a workaround on or off, whatever the GPU.
    pub fn workaround(mut self, workaround: Workaround, enabled: bool) -> Self {
        self.overrides.push((workaround, enabled));
        self
    }

    /// Makes [`Context::info`] report the stricter of the driver's limits and these. Each call
    /// adds to the earlier ones.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.held_limits.push(limits);
        self
    }

    /// Makes the context, leaving the thread's own as it was.
    ///
    /// # Errors
    /// When no adapter gives OpenGL ES 3.1. The message lists each attempt.
    pub fn build(&self) -> Result<Context> {
        self.apply_limits(self.search(&mut None)?)
    }

    fn apply_limits(&self, mut context: Context) -> Result<Context> {
        for limits in &self.held_limits {
            limits.check_usable().map_err(|error| {
                error.about(format_args!("a device cannot be held to these limits"))
            })?;
            let info = Arc::make_mut(&mut context.info);
            info.limits = info.limits.held_to(limits);
        }
        Ok(context)
    }

    pub(crate) fn wants_debug(&self) -> bool {
        self.requested.debug
    }

    pub(super) fn workarounds_for(&self, info: &DeviceInfo) -> Workarounds {
        let needed = Workarounds::needed_by(&info.identity);
        self.overrides.iter().fold(needed, |set, &(one, enabled)| set.with(one, enabled))
    }

    fn accept(&self, context: Context) -> Result<Context> {
        let info = context.info();
        required::compute(info)?;
        ensure!(
            self.allow_software || !info.identity.is_software,
            Unavailable,
            "{} runs on the CPU, and software was refused",
            info.renderer
        );
        Ok(context)
    }

    /// Makes a context on the first adapter that suits, with software as the last resort. Keeps in
    /// `seen` the first driver that was reached, even one that cannot compute.
    pub(super) fn search(&self, seen: &mut Option<Arc<DeviceInfo>>) -> Result<Context> {
        let _muted = mute_this_thread();
        fork::refuse_in_child()?;
        required::library()?;
        let mut software: Option<Context> = None;
        let mut refusal: Option<Error> = None;
        let mut attempts = String::new();
        for adapter in self.adapter.clone().map_or_else(adapters, |only| vec![only]) {
            if adapter.is_software() && software.is_some() {
                continue;
            }
            let made = adapter.open().and_then(|display| create(display, self, None));
            // The reason for refusing a driver that was reached goes first in the message.
            let reached_a_driver =
                made.as_ref().map_or_else(|e| e.kind() == ErrorKind::Context, |_| true);
            if let Ok(context) = &made {
                seen.get_or_insert_with(|| context.info.clone());
            }
            match made.and_then(|context| self.accept(context)) {
                Ok(context) if context.info().identity.is_software => {
                    _ = software.get_or_insert(context)
                }
                Ok(context) => return Ok(context),
                Err(error) => {
                    attempts += &format!("\n  {adapter}: {error}");
                    refusal = refusal.or(reached_a_driver.then_some(error));
                }
            }
        }
        software.ok_or_else(|| match refusal {
            Some(refusal) => error!(Unavailable, "{refusal}{attempts}"),
            None => error!(Unavailable, "no EGL display gives an OpenGL ES context{attempts}"),
        })
    }

    /// The state, the display and the share group of the host app's current context.
    fn host_app_context() -> Result<(EglState, Display, usize)> {
        fork::watch();
        fork::refuse_in_child()?;
        required::library()?;
        let host_app = EglState::current();
        // SAFETY: the handle comes from the loaded EGL library.
        let display = unsafe { Display::from_raw(host_app.display) };
        let display =
            display.ok_or_else(|| error!(Context, "no EGL context is current on this thread"))?;
        Ok((host_app, display, EglContext::active_share_group().unwrap_or(host_app.context.addr())))
    }

    /// Makes a context that shares objects with the current one.
    pub(crate) fn build_shared(&self) -> Result<Context> {
        let _muted = mute_this_thread();
        let (host_app, display, group) = Self::host_app_context()?;
        // Android counts a display's users. Without this call, the host app's `eglTerminate` would
        // end the display under the new context.
        initialize(display)?;
        let context = create(display, self, Some(Share { context: host_app.context, group }))?;
        self.apply_limits(self.accept(context)?)
    }

    /// Wraps the current context without owning it.
    pub(crate) fn adopt(&self) -> Result<Context> {
        let _muted = mute_this_thread();
        let (host_app, _, group) = Self::host_app_context()?;
        let info = DeviceInfo::of_current_context()?;
        ensure!(
            !info.version.is_es_at_least(3, 2)
                || gl::get_integerv::<1>(GL_CONTEXT_FLAGS)[0] as GLenum
                    & GL_CONTEXT_FLAG_NO_ERROR_BIT_KHR
                    == 0,
            Unsupported,
            "the context was made with EGL_CONTEXT_OPENGL_NO_ERROR_KHR, so nothing can be checked in it"
        );
        let workarounds = self.workarounds_for(&info);
        ensure!(
            !workarounds.contains(Workaround::PbufferSurface)
                || !egl::get_current_surface(crate::sys::egl::EGL_DRAW).is_null(),
            Unsupported,
            "{} crashes on fences without a surface; give the context one, or share with it",
            info.renderer
        );
        let egl_context = Arc::new(EglContext::new(host_app, Origin::Adopted, group));
        let granted = Granted::default();
        self.apply_limits(self.accept(Context {
            egl_context,
            info: Arc::new(info),
            granted,
            workarounds,
        })?)
    }
}
