//! Life in a process that has contexts of its own, or that forks.

use crate::harness::*;
use crate::support::{assert_error, in_fork};
use gles_compute::sys::egl::*;
use gles_compute::{Context, Device, ErrorKind, egl, is_gles31_available};
use stand_in::{Quirk, driver};

/// The thread's API, display, context, and both surfaces.
fn binding() -> [usize; 5] {
    let [draw, read] = [EGL_DRAW, EGL_READ].map(|which| egl::get_current_surface(which).addr());
    let (display, context) = (egl::get_current_display(), egl::get_current_context());
    [egl::query_api() as usize, display.addr(), context.addr(), draw, read]
}

/// Runs `body` under a host's context, which has two different surfaces.
pub fn as_host(body: impl FnOnce()) {
    let display = egl::get_display().unwrap();
    egl::initialize(display).unwrap();
    let wish = [(EGL_RENDERABLE_TYPE, EGL_OPENGL_ES3_BIT), (EGL_SURFACE_TYPE, EGL_PBUFFER_BIT)];
    let config = egl::choose_config(display, &wish)[0];
    let context = egl::create_context(display, config, &[(EGL_CONTEXT_MAJOR_VERSION, 3)]).unwrap();
    let size = [(EGL_WIDTH, 4), (EGL_HEIGHT, 4)];
    let [draw, read] =
        [(); 2].map(|()| egl::create_pbuffer_surface(display, config, &size).unwrap());
    assert!(egl::make_current(display, Some(&draw), Some(&read), Some(&context)));
    body();
    assert!(egl::destroy_context(display, context));
    assert!(egl::destroy_surface(display, draw) && egl::destroy_surface(display, read));
}

#[test]
fn probing_and_guards_leave_the_hosts_binding_as_it_was() {
    on_stand_in(|| {
        as_host(|| {
            let before = binding();
            // An error that the host has yet to collect.
            assert_eq!(egl::query_string(None, EGL_VENDOR), None);
            assert!(is_gles31_available());
            assert_eq!(egl::get_error(), EGL_BAD_DISPLAY);
            assert_eq!(binding(), before);

            let current = Context::new().unwrap().make_current().unwrap();
            assert_ne!(binding(), before);
            drop(current);
            assert_eq!(binding(), before);
        });
    });
}

#[test]
fn a_hosts_gl_context_is_put_back_while_openvg_hides_it() {
    on_stand_in(|| {
        as_host(|| {
            let before = binding();
            assert!(egl::bind_api(EGL_OPENVG_API));
            drop(Context::new().unwrap().make_current().unwrap());
            assert_eq!(egl::query_api(), EGL_OPENVG_API);
            assert!(egl::bind_api(EGL_OPENGL_ES_API));
            assert_eq!(binding(), before);
        });
    });
}

#[test]
fn no_context_and_another_api_are_put_back_too() {
    on_stand_in(|| {
        assert!(egl::bind_api(EGL_OPENGL_API));
        // The stand-in refuses to release a context without a valid display.
        drop(Context::new().unwrap().make_current().unwrap());
        assert_eq!(binding(), [EGL_OPENGL_API as usize, 0, 0, 0, 0]);
    });
}

fn share() -> Device {
    // SAFETY: the host app touches nothing of the device's.
    unsafe { Device::builder().share_with_current() }.unwrap()
}

/// Android counts the users of a display, and ends it at the last one's `eglTerminate`.
#[test]
fn a_sharing_device_initialises_the_display_for_itself() {
    on_stand_in(|| {
        as_host(|| {
            let calls = calls_during(|| drop(share()));
            let first = |name| calls.iter().position(|call| *call == name).unwrap();
            assert!(first("eglInitialize") < first("eglCreateContext"));
            assert_eq!(count("eglTerminate"), 0);
        });
    });
}

#[test]
fn a_context_with_a_dead_ones_handle_is_not_of_its_share_group() {
    on_stand_in(|| {
        let (mut handles, mut fences) = (Vec::new(), Vec::new());
        for _ in 0..2 {
            as_host(|| {
                let context = egl::get_current_context();
                driver().give_reused_handle_to(context);
                handles.push(egl::get_current_context());
                let gpu = share().lock().unwrap();
                for earlier in &fences {
                    assert_error(gpu.poll(earlier), ErrorKind::WrongDevice, &["shares nothing"]);
                }
                fences.push(gpu.fence().unwrap());
                drop(gpu);
                driver().give_reused_handle_to(EGL_NO_CONTEXT);
            });
        }
        assert_eq!(handles[0], handles[1]);
    });
}

#[test]
fn a_glx_context_gives_an_error_that_advises_a_worker_thread() {
    on_stand_in(|| {
        let context = Context::new().unwrap();
        quirks(&[Quirk::GlxIsCurrent]);
        assert_error(context.make_current(), ErrorKind::Context, &["GLX", "worker thread"]);
        assert_error(Context::new(), ErrorKind::Unavailable, &["GLX", "worker thread"]);
        quirks(&[]);
        assert!(context.make_current().is_ok());
    });
}

#[test]
fn a_forked_child_gets_errors_and_never_enters_the_driver() {
    on_stand_in(|| {
        let context = Context::new().unwrap();
        let current = context.make_current().unwrap();
        let calls = count("*");
        in_fork(move || {
            assert_error(context.make_current(), ErrorKind::Context, &["forked"]);
            assert_error(Context::new(), ErrorKind::Context, &["forked"]);
            assert!(!is_gles31_available());
            assert_eq!(gles_compute::gl::create_program(), 0);
            drop((current, context));
            assert_eq!(count("*"), calls);
        });
    });
}
