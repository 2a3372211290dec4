//! The answer to "can this machine compute?", and its reasons.

use crate::host::{Host, thread_state};
use crate::support::{Child, assert_error, child, with_driver};
use crate::without_library;
use gles_compute::info::Family;
use gles_compute::loader::take_skipped;
use gles_compute::sys::{self, egl::*, gl::*};
use gles_compute::{Context, ErrorKind, availability, driver_info, egl, gl, is_gles31_available};

/// Asserts that `child` cannot compute, says why, prints nothing, and passes `more`.
fn assert_unavailable(child: Child, parts: &[&str], more: impl FnOnce()) {
    let printed = child.run(|| {
        let logged = crate::support::record_log(|| ());
        assert!(!is_gles31_available());
        assert_eq!(take_skipped(), None);
        assert_error(availability(), ErrorKind::Unavailable, parts);
        assert_error(Context::new(), ErrorKind::Unavailable, parts);
        assert_eq!(logged(), [""; 0]);
        more();
    });
    assert_eq!(printed.unwrap_or_default(), "");
}

fn no_driver_was_reached() {
    assert_eq!(driver_info(), None);
}

#[test]
fn both_software_drivers_are_available() {
    for (driver, family) in [("llvmpipe", Family::Llvmpipe), ("softpipe", Family::Softpipe)] {
        let child = child(driver).env("GALLIUM_DRIVER", driver).env("LIBGL_ALWAYS_SOFTWARE", "1");
        let printed = child.run(|| {
            let info = with_driver(availability());
            assert!(is_gles31_available() && info.features.compute);
            assert_eq!(info.identity.family, family);
            assert!(info.identity.is_software && info.identity.is_mesa);
            assert_eq!(driver_info(), Some(info));
        });
        assert_eq!(printed.unwrap_or_default(), "");
    }
}

#[test]
fn no_library_is_unavailable() {
    let parts = ["no usable EGL", "/nonexistent/libEGL.so.1: "];
    assert_unavailable(without_library("none"), &parts, no_driver_was_reached);
}

#[cfg(target_env = "gnu")]
#[test]
fn a_library_without_the_commands_is_unavailable() {
    for (variable, symbol) in [("EGL", "eglGetProcAddress"), ("GLES", "glGetString")] {
        let child = child(variable).env(&format!("GLES_COMPUTE_{variable}"), "libm.so.6");
        let reason = format!("libm.so.6: opens, but does not export {symbol}");
        assert_unavailable(child, &[&reason], no_driver_was_reached);
    }
}

#[test]
fn libraries_with_no_vendor_are_unavailable() {
    let child = child("none").env("__EGL_VENDOR_LIBRARY_FILENAMES", "/nonexistent");
    assert_unavailable(child, &["no EGL display", "default display: no display"], || {
        no_driver_was_reached();
        let stub = gles_compute::loader::get_proc_address("glDispatchCompute");
        assert!(!stub.is_null(), "the case is that pointers prove nothing");
    });
}

#[test]
fn an_old_driver_is_unavailable_but_described() {
    for (version, major) in [("2.0", 2), ("3.0", 3)] {
        let child = child(version).env("MESA_GLES_VERSION_OVERRIDE", version);
        let reason = format!("this driver is OpenGL ES {version}; compute needs 3.1");
        assert_unavailable(child, &[&reason], || {
            let message = availability().unwrap_err().to_string();
            assert_eq!(message.lines().next(), Some(&*reason));
            let info = driver_info().unwrap();
            assert_eq!((info.version.major, info.version.minor), (major, 0));
            assert_eq!((info.features.es3, info.features.compute), (major == 3, false));
            assert!(info.limits.max_texture_size >= 2048 && info.extensions().count() > 0);
            assert_eq!(info.limits.max_uniform_block_size > 0, major == 3);
            assert_eq!(info.limits.max_invocations, 0);
        });
    }
}

#[test]
fn the_probe_leaves_the_threads_context_api_and_errors() {
    child("first probe").run(|| {
        let _host = Host::new(EGL_OPENGL_API).enter();
        let before = thread_state();
        // SAFETY: both calls only raise errors.
        unsafe {
            sys::gl::glEnable(0);
            eglBindAPI(0);
        }
        assert!(is_gles31_available());
        assert_eq!(egl::get_error(), EGL_BAD_PARAMETER);
        assert_eq!(gl::get_error(), GL_INVALID_ENUM);
        assert_eq!(thread_state(), before);
    });
}

#[test]
fn the_first_probe_works_under_a_guard_and_from_many_threads() {
    child("first probe").run(|| {
        let context = crate::context();
        let _current = context.make_current().unwrap();
        let threads = [(); 8].map(|()| std::thread::spawn(availability));
        assert_eq!(&availability().unwrap(), context.info());
        for thread in threads {
            assert_eq!(&thread.join().unwrap().unwrap(), context.info());
        }
        assert_ne!(gl::create_program(), 0);
    });
}

#[test]
fn a_context_can_be_made_after_another_library_ends_the_probes_display() {
    child("terminated").run(|| {
        assert!(is_gles31_available());
        let display = egl::get_surfaceless_display().unwrap();
        // SAFETY: nothing of the test's is on the display.
        assert!(unsafe { egl::terminate(display) });
        egl::initialize(display).unwrap();
        // One of these may get the old handle.
        let wish = [(EGL_RENDERABLE_TYPE, EGL_OPENGL_ES3_BIT), (EGL_SURFACE_TYPE, 0)];
        let (config, es3) =
            (egl::choose_config(display, &wish)[0], [(EGL_CONTEXT_MAJOR_VERSION, 3)]);
        let others = [(); 4].map(|()| egl::create_context(display, config, &es3).unwrap());

        let context = crate::context();
        assert!(others.iter().all(|other| other.as_raw() != context.raw_context()));
        let current = context.make_current().unwrap();
        assert_ne!(gl::create_program(), 0);
        drop((current, context));
        assert!(others.into_iter().all(|other| egl::destroy_context(display, other)));
    });
}
