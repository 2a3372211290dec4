//! Safe wrappers for headless EGL. Constants are in [`sys::egl`](crate::sys::egl).
//!
//! A wrapper returns its default when its symbol is missing. Those that change the thread's
//! context or API are also skipped while a guard of this crate is alive on the thread, and in a
//! forked child. [`take_skipped`](crate::loader::take_skipped) says which call was skipped and why.
//!
//! Attribute lists are pairs, without the closing `EGL_NONE`. Commands that take a native window,
//! pixmap or display, or that share objects between contexts, are only in `sys`: nothing can check
//! such a handle.

mod contexts;
mod displays;
mod errors;
mod handles;

pub use contexts::*;
pub use displays::*;
pub(crate) use errors::{ErrorCode, last_error};
pub use handles::*;

use crate::loader::{SkipReason, skip};
use crate::sys::egl::*;
use crate::wrap::{active, fork};
use std::ffi::c_void;

fn driver_is_usable(command: &'static str) -> bool {
    let forked = fork::happened();
    if forked {
        skip(command, SkipReason::Forked);
    }
    !forked
}

fn may_change_state(command: &'static str) -> bool {
    let guarded = active::get().guarded;
    if guarded {
        skip(command, SkipReason::GuardAlive);
    }
    !guarded && driver_is_usable(command)
}

/// Flattens and closes an attribute list.
pub(crate) fn attribute_list(pairs: &[(EGLint, EGLint)]) -> Vec<EGLint> {
    pairs.iter().flat_map(|&(name, value)| [name, value]).chain([EGL_NONE]).collect()
}

/// Calls [`eglGetProcAddress`] alone. [`loader::get_proc_address`](crate::loader::get_proc_address)
/// also tries the libraries and aliases. When missing, it returns null.
pub fn get_proc_address(name: &str) -> *const c_void {
    use crate::wrap::convert::{c_string, or_refuse};
    // SAFETY: the name is a C string.
    let found = or_refuse("eglGetProcAddress", c_string(name))
        .and_then(|name| unsafe { eglGetProcAddress(name.as_ptr()) });
    found.map_or(std::ptr::null(), |function| function as *const c_void)
}

include!(concat!(env!("OUT_DIR"), "/safe_egl.rs"));
