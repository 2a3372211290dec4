//! Opens EGL and GLES at run time, resolves names, and says what came from where.
//!
//! The libraries are opened on first use, with local scope, and never closed. A name is looked up
//! in its library, then through `eglGetProcAddress`, then under each alias in the registry.
//!
//! The variables `GLES_COMPUTE_EGL` and `GLES_COMPUTE_GLES`, or [`set_libraries`], name other
//! libraries. With only EGL named, GLES comes from that same driver. A set-uid process ignores the
//! variables.

mod libraries;
mod platform;
mod report;
mod resolve;
mod skipped;

#[cfg(unix)]
pub(crate) use libraries::Opened;
pub use libraries::set_libraries;
pub(crate) use libraries::{libraries, native_window};
pub use report::{Report, Route, Symbol, report};
pub use resolve::get_proc_address;
pub(crate) use resolve::{Table, resolves};
pub use skipped::{SkipReason, Skipped, take_skipped};
pub(crate) use skipped::{mute_this_thread, skip, watch_skips};
