//! Libraries and symbols.

use crate::harness::*;
use crate::support::assert_error;
use gles_compute::loader::{self, Route};
use gles_compute::{Context, ErrorKind, availability, gl, is_gles31_available, sys};
use stand_in::{Adapter, AdapterFault, Lookup, Platform, driver};
use std::os::unix::fs::symlink;
use std::path::Path;

fn route_of(name: &str) -> Option<Route> {
    loader::report().symbols.iter().find(|symbol| symbol.name == name).expect(name).route
}

/// Makes a context, and a call that only a working driver answers.
fn exercise() {
    let _current = Context::new().unwrap().make_current().unwrap();
    assert_ne!(gl::create_program(), 0);
}

#[test]
fn a_vendors_blob_is_found_under_its_own_name() {
    // Files that cannot be opened hide the system's libraries.
    let folder = tempfile::tempdir().unwrap();
    for name in ["libEGL.so.1", "libEGL.so"] {
        std::fs::write(folder.path().join(name), "").unwrap();
    }
    symlink(stand_in::library(), folder.path().join("libmali.so.1")).unwrap();
    let child = stand_in_child("blob").env("GLES_COMPUTE_EGL", "");
    child.env("LD_LIBRARY_PATH", folder.path()).run(|| {
        let report = loader::report();
        assert_eq!(report.egl.as_deref(), Some(Path::new("libmali.so.1")), "{report}");
        assert_eq!(report.gles, report.egl);
        assert_eq!(report.failures.len(), 2, "{report}");
    });
}

#[test]
fn one_file_serves_egl_gles_and_gbm() {
    on_stand_in(|| {
        driver().adapters = vec![Adapter::new(Platform::Gbm)];
        // The stand-in's EGL takes no GBM device but its own.
        let node = tempfile::NamedTempFile::new().unwrap();
        let adapter = gles_compute::Adapter::gbm(node.path());
        let context = Context::builder().adapter(adapter).build().unwrap();
        assert_eq!(context.info().renderer, "Stand-in");
        assert_eq!(loader::report().gles, Some(stand_in::library()));
    });
}

#[test]
fn commands_come_by_either_route() {
    case("only dlsym", || {
        driver().hidden.push(("*".into(), Lookup::GetProcAddress));
        exercise();
        assert_eq!(route_of("glCreateProgram"), Some(Route::GlesLibrary));
        assert_eq!(route_of("eglCreateContext"), Some(Route::EglLibrary));
    });
    case("only eglGetProcAddress", || {
        driver().hidden = ["gl*", "eglCreate*"].map(|name| (name.into(), Lookup::Dlsym)).into();
        exercise();
        assert_eq!(route_of("glCreateProgram"), Some(Route::GetProcAddress));
        assert_eq!(route_of("eglCreateContext"), Some(Route::GetProcAddress));
    });
}

#[test]
fn a_missing_command_is_looked_up_once() {
    on_stand_in(|| {
        driver().hide("glCreateShaderProgramv");
        // SAFETY: the command is missing, so nothing reads the arguments.
        let call = || unsafe { sys::gl::glCreateShaderProgramv(0, 0, std::ptr::null()) };
        assert_eq!(call(), 0);
        let lookups = count("eglGetProcAddress");
        assert_eq!(call(), 0);
        assert!(lookups > 0 && count("eglGetProcAddress") == lookups);
    });
}

#[test]
fn pointers_alone_do_not_make_compute_available() {
    case("no display", || {
        driver().adapters[0].fault = Some(AdapterFault::DoesNotStart);
        assert!(!loader::get_proc_address("glDispatchCompute").is_null());
        assert!(!is_gles31_available());
    });
    case("old driver", || {
        pretend("GL_VERSION=OpenGL ES 3.0 V@140.0");
        assert!(!loader::get_proc_address("glDispatchCompute").is_null());
        let reason = "this driver is OpenGL ES 3.0; compute needs 3.1";
        assert_error(availability(), ErrorKind::Unavailable, &[reason]);
    });
}

#[test]
fn a_listed_extension_without_its_commands_is_passed_over() {
    on_stand_in(|| {
        driver().adapters = [Platform::Device, Platform::Default].map(Adapter::new).into();
        driver().hide("eglQueryDevicesEXT");
        exercise();
        assert_eq!(count("eglGetDisplay"), 1);
    });
}

#[test]
fn egl_1_5_commands_are_optional() {
    case("1.4", || {
        driver().adapters = vec![Adapter::new(Platform::Surfaceless)];
        driver().hide("eglGetPlatformDisplay");
        exercise();
        assert_eq!(count("eglGetPlatformDisplayEXT"), 1);
    });
    case("1.5 without the extension", || {
        pretend("EGL_VERSION=1.5");
        driver().adapters = vec![Adapter::new(Platform::Surfaceless)];
        exercise();
        assert_eq!(count("eglGetPlatformDisplay"), 1);
    });
}

#[test]
fn the_driver_is_never_unloaded() {
    // This case must not call `driver`, which would hold the library open itself.
    stand_in_child("only").run(|| {
        std::thread::spawn(exercise).join().unwrap();
        assert!(std::fs::read_to_string("/proc/self/maps").unwrap().contains("libstand_in.so"));
    });
}

#[test]
fn a_library_that_exports_nothing_is_the_reason_given() {
    let printed = case("only", || {
        driver().hide("*");
        assert!(!is_gles31_available());
        let reason = "libstand_in.so: opens, but does not export eglGetProcAddress";
        assert_error(availability(), ErrorKind::Unavailable, &[reason]);
    });
    assert_eq!(printed.unwrap(), "");
}
