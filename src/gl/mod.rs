//! Safe wrappers for OpenGL ES. Constants are in [`sys::gl`](crate::sys::gl).
//!
//! Queries work on any context. A wrapper that changes state acts only while the active context is
//! one that [`Context`](crate::Context) or [`egl::make_current`](crate::egl::make_current) made
//! current. On a `Device`'s context, or a host app's, it is skipped and returns its default, as it
//! does when its symbol is missing. [`checked`] turns a skip or a GL error into an `Err`.
//!
//! Queries that write several values return an array whose length the caller's pattern picks:
//!
//! ```
//! use gles_compute::{Context, gl, sys::gl::*};
//!
//! let context = Context::new()?;
//! let _current = context.make_current()?;
//! let [major] = gl::get_integerv(GL_MAJOR_VERSION);
//! assert_eq!(major, 3);
//! # Ok::<(), gles_compute::Error>(())
//! ```
//!
//! Drawing and vertex arrays are only in `sys`: a draw call follows client pointers that nothing
//! can check. So are callbacks, compressed textures and most extensions.
//!
//! # Checked arguments
//!
//! Drivers check a range by adding its offset and size, and some let the sum wrap round and then
//! reach outside the object. So a wrapper is also skipped, with
//! [`BadArgument`](crate::loader::SkipReason::BadArgument), when:
//!
//! - the end of a range of bytes or of texels does not fit the type of its arguments;
//! - a pixel transfer reaches past its slice, or moves 2 GiB or more in one call;
//! - a texture's base level is past the last level of the largest texture;
//! - colours are read while the read buffer is `GL_NONE`;
//! - on Mesa, a uniform is read at a location that no active uniform has, in a program with a
//!   uniform block. Setting one there does nothing, as at location -1.

mod buffers;
mod checks;
mod errors;
mod outputs;
mod pixel_layout;
mod pixels;
mod plain;
mod programs;
mod sync;

pub use buffers::*;
pub use errors::checked;
pub(crate) use errors::{error_for, take_errors};
pub use outputs::get_integer_list;
pub use pixels::*;
pub use plain::Plain;
pub use programs::*;
pub use sync::*;

use crate::loader::{SkipReason, skip};
use crate::sys::gl::*;
use crate::wrap::{active, convert, fork};
use std::ffi::c_void;

/// Whether a wrapper may change the current context. If not, the command is recorded as skipped.
#[inline]
fn may_change_state(command: &'static str) -> bool {
    let open = active::get().open_to_wrappers;
    if !open {
        let forked = fork::happened();
        skip(command, if forked { SkipReason::Forked } else { SkipReason::ForeignContext });
    }
    open
}

include!(concat!(env!("OUT_DIR"), "/safe_gl.rs"));
