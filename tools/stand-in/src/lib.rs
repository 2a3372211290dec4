//! An EGL and OpenGL ES driver for tests. Mesa does the work, but the strings, extensions and limits
//! are those of a [`Profile`], and are enforced. It records every call, notes each breach of the
//! specification, and fails on demand.
//!
//! A test names [`library`] in `GLES_COMPUTE_EGL`, and steers it through [`driver`]. A call enters
//! by `gate`, passes down through `layers`, and ends in `mesa`.

#![cfg(target_os = "linux")]
#![allow(non_snake_case, reason = "functions have the names of their C commands")]
#![allow(
    unsafe_op_in_unsafe_fn,
    reason = "each unsafe function has the contract of one C command, whose arguments it passes on"
)]

#[allow(dead_code, non_camel_case_types, non_upper_case_globals, clippy::upper_case_acronyms)]
mod api {
    pub use std::ffi::{c_char, c_void};
    include!(concat!(env!("OUT_DIR"), "/api.rs"));
}

mod exports;
mod faults;
mod gate;
mod glsl;
mod inspect;
mod layers;
mod mesa;
mod profile;
mod state;

pub use faults::{Effect, Fault, Lookup, Quirk};
pub use layers::{Adapter, AdapterFault, Description, DmaBufLayout, Platform};
pub use profile::Profile;
pub use state::{Call, Driver, Kind};

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

/// The shared library, which Cargo builds beside the test programs.
pub fn library() -> PathBuf {
    std::env::current_exe().expect("the test's own path").with_file_name("libstand_in.so")
}

/// Locks the state of the loaded [`library`]. Release it before the next EGL or GL call.
pub fn driver() -> MutexGuard<'static, Driver> {
    static LOADED: OnceLock<&'static Mutex<Driver>> = OnceLock::new();
    // SAFETY: the library is this crate from the same run of the compiler, so it agrees on the
    // layout of `Driver` and on the allocator. It is never closed.
    let shared = LOADED.get_or_init(|| unsafe {
        let library = libloading::Library::new(library()).expect("the stand-in library");
        let entry = Box::leak(Box::new(library))
            .get::<extern "C" fn() -> &'static Mutex<Driver>>("stand_in_driver");
        entry.expect("the stand-in's own entry point")()
    });
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
