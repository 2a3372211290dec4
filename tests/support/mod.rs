//! What the test programs share.
#![allow(dead_code, unused_imports, reason = "each test program uses a part")]

mod child;
mod executor;
#[cfg(unix)]
mod fork;
mod fuzz;
mod logger;
#[cfg(any(target_os = "linux", target_os = "android"))]
pub mod memfd;
mod probe;
pub mod shaders;

pub use child::{Child, child};
pub use executor::block_on;
#[cfg(unix)]
pub use fork::in_fork;
pub use fuzz::{each_seed, fuzz};
use gles_compute::{Error, ErrorKind, Result};
pub use logger::record_log;
pub use probe::{ADD, NEXT, Probe, adder, assert_computes, probe, successor};
use std::io::Write;

/// Says that the current test returns early because the driver lacks something. The test harness has
/// no such result, so this writes past its capture of the output.
#[expect(clippy::explicit_write, reason = "the harness captures `eprintln!`")]
pub fn not_run(reason: &str) {
    let test = std::thread::current().name().unwrap_or("a test").to_owned();
    writeln!(std::io::stderr(), "not run: {test}: {reason}").unwrap();
}

/// Unwraps what needs a driver. Without one, a test fails with this advice.
#[track_caller]
pub fn with_driver<T>(made: Result<T>) -> T {
    made.unwrap_or_else(|error| {
        panic!(
            "{error}\nThe tests need an OpenGL ES 3.1 driver. Run scripts/test, or on Debian: \
             apt-get install libegl1 libgles2 libegl-mesa0 libgl1-mesa-dri"
        )
    })
}

/// Asserts an error of one kind whose message holds each of `parts`.
#[track_caller]
pub fn assert_error<T>(result: Result<T>, kind: ErrorKind, parts: &[&str]) -> Error {
    let Err(error) = result else { panic!("expected a {kind:?} error, but the call succeeded") };
    assert_eq!(error.kind(), kind, "{error}");
    for part in parts {
        assert!(error.to_string().contains(part), "{part:?} is not in: {error}");
    }
    error
}
