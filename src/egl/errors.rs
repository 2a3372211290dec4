//! EGL's error codes.

use crate::sys::egl::*;
use std::fmt;

/// A code from `eglGetError`. It prints as its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ErrorCode(pub EGLint);

/// Takes the thread's error.
pub(crate) fn last_error() -> ErrorCode {
    ErrorCode(super::get_error())
}

impl fmt::Display for ErrorCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        macro_rules! write_name {
            ($($name:ident)*) => {
                match self.0 {
                    $($name => f.write_str(stringify!($name)),)*
                    code => write!(f, "EGL error {code:#x}"),
                }
            };
        }
        write_name!(
            EGL_SUCCESS EGL_NOT_INITIALIZED EGL_BAD_ACCESS EGL_BAD_ALLOC EGL_BAD_ATTRIBUTE
            EGL_BAD_CONFIG EGL_BAD_CONTEXT EGL_BAD_CURRENT_SURFACE EGL_BAD_DISPLAY EGL_BAD_MATCH
            EGL_BAD_PARAMETER EGL_BAD_SURFACE EGL_CONTEXT_LOST
        )
    }
}
