//! Finds the driver's errors, and a lost context.

use super::Backend;
use crate::error::{Error, Result, error};
use crate::gl;
use crate::info::DeviceInfo;
use crate::loader::resolves;
use crate::sys::gl::*;

type ResetQuery = unsafe fn() -> GLenum;

pub(super) struct Health {
    /// Whether `glGetError` follows each dispatch. That stalls a threaded driver.
    checks_each_dispatch: bool,
    has_unchecked_dispatches: bool,
    reset_query: Option<ResetQuery>,
}

impl Health {
    pub(super) fn new(info: &DeviceInfo, debug: bool) -> Self {
        let listed = |extension| info.has_extension(extension);
        let queries: [(bool, &str, ResetQuery); 3] = [
            (
                info.version.is_es_at_least(3, 2),
                "glGetGraphicsResetStatus",
                glGetGraphicsResetStatus,
            ),
            (
                listed("GL_KHR_robustness"),
                "glGetGraphicsResetStatusKHR",
                glGetGraphicsResetStatusKHR,
            ),
            (
                listed("GL_EXT_robustness"),
                "glGetGraphicsResetStatusEXT",
                glGetGraphicsResetStatusEXT,
            ),
        ];
        let found = queries.into_iter().find(|(is_listed, name, _)| *is_listed && resolves(name));
        Self {
            checks_each_dispatch: debug || cfg!(debug_assertions),
            has_unchecked_dispatches: false,
            reset_query: found.map(|(.., query)| query),
        }
    }
}

impl Backend {
    /// Reports what the driver raised since the last check, as the fault of `call`.
    pub(crate) fn check(&mut self, call: &str) -> Result<()> {
        match gl::take_errors() {
            Some(code) => Err(self.owner.note(gl::error_for(call, code))),
            None => Ok(()),
        }
    }

    pub(super) fn check_dispatch_now_or_later(&mut self) -> Result<()> {
        if self.health.checks_each_dispatch {
            return self.check("the dispatch");
        }
        self.health.has_unchecked_dispatches = true;
        Ok(())
    }

    /// Checks the dispatches that were not checked when they were sent. Nobody can tell which one
    /// failed, or who will read its results, so a failure loses the device.
    pub(crate) fn check_dispatches(&mut self) -> Result<()> {
        if std::mem::take(&mut self.health.has_unchecked_dispatches) {
            self.check("an earlier launch").map_err(|error| self.owner.lose(&error))?;
        }
        Ok(())
    }

    /// Like `check`, for a call that waited for the GPU: its results count only if no reset came.
    pub(crate) fn check_after_wait(&mut self, call: &str) -> Result<()> {
        self.check_dispatches()?;
        // SAFETY: the call takes no pointer.
        if self.health.reset_query.is_some_and(|query| unsafe { query() } != GL_NO_ERROR) {
            return Err(self.owner.lose(&error!(DeviceLost, "the GPU was reset")));
        }
        self.check(call)
    }

    /// The error for a call that returned a failure.
    pub(crate) fn failure(&mut self, call: &str) -> Error {
        let raised = self.check_after_wait(call).err();
        raised.unwrap_or_else(|| error!(Driver, "{call} failed and raised no GL error"))
    }
}
