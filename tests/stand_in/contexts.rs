//! Configs, surfaces and attributes.

use crate::devices::POWERVR;
use crate::harness::*;
use crate::support::assert_error;
use gles_compute::sys::egl::*;
use gles_compute::{Context, ContextBuilder, Device, ErrorKind, egl};
use stand_in::{Quirk, driver};

const ALL_REQUESTS: &str =
    "EGL_EXTENSIONS+=EGL_EXT_create_context_robustness EGL_IMG_context_priority";

fn has_surface(context: &Context) -> bool {
    let _current = context.make_current().unwrap();
    !egl::get_current_surface(EGL_DRAW).is_null()
}

fn asking_for_everything() -> ContextBuilder {
    Context::builder().debug(true).low_priority(true)
}

fn granted(context: &Context) -> [bool; 3] {
    let granted = context.granted();
    [granted.robust_access, granted.debug, granted.low_priority]
}

#[test]
fn a_pbuffer_is_made_only_where_one_is_needed() {
    on_stand_in(|| {
        assert!(!has_surface(&Context::new().unwrap()));
        for needy in ["EGL_EXTENSIONS=EGL_KHR_create_context", POWERVR] {
            pretend(needy);
            assert!(has_surface(&Context::new().unwrap()), "{needy}");
        }
    });
}

#[test]
fn a_driver_that_cannot_ask_for_a_minor_version_still_serves() {
    on_stand_in(|| {
        pretend("EGL_EXTENSIONS=");
        assert!(Context::new().unwrap().info().version.is_es_at_least(3, 1));
        pretend("EGL_EXTENSIONS=EGL_EXT_create_context_robustness EGL_IMG_context_priority");
        assert_eq!(granted(&asking_for_everything().build().unwrap()), [true, false, true]);
    });
}

#[test]
fn sharing_with_a_plain_host_gives_up_only_reset_reports() {
    on_stand_in(|| {
        pretend(ALL_REQUESTS);
        crate::host::as_host(|| {
            // SAFETY: the host touches nothing of the device's.
            let granted = unsafe { Device::builder().share_with_current() }.unwrap().granted();
            assert!(granted.robust_access && !granted.reset_reports);
        });
    });
}

#[test]
fn a_rejected_request_is_dropped_and_the_others_are_kept() {
    on_stand_in(|| {
        pretend(ALL_REQUESTS);
        assert_eq!(granted(&asking_for_everything().build().unwrap()), [true; 3]);
        let requests = [
            EGL_CONTEXT_OPENGL_ROBUST_ACCESS_EXT,
            EGL_CONTEXT_FLAGS_KHR,
            EGL_CONTEXT_PRIORITY_LEVEL_IMG,
        ];
        for attribute in requests {
            for error in [EGL_BAD_ATTRIBUTE, EGL_BAD_MATCH, EGL_BAD_CONFIG] {
                quirks(&[Quirk::RejectsAttribute { attribute, error }]);
                let context = asking_for_everything().build().unwrap();
                let given = driver().attributes_of(context.raw_context());
                let expected = requests.map(|one| one != attribute);
                assert_eq!(granted(&context), expected);
                assert_eq!(requests.map(|one| given.iter().any(|pair| pair.0 == one)), expected);
            }
        }
    });
}

#[test]
fn egl_1_5_may_reject_its_own_attributes() {
    on_stand_in(|| {
        pretend("EGL_VERSION=1.5\nEGL_EXTENSIONS=");
        assert_eq!(granted(&asking_for_everything().build().unwrap()), [true, true, false]);
        let (attribute, error) = (EGL_CONTEXT_OPENGL_ROBUST_ACCESS, EGL_BAD_ATTRIBUTE);
        quirks(&[Quirk::RejectsAttribute { attribute, error }]);
        assert_eq!(granted(&asking_for_everything().build().unwrap()), [false, true, false]);
    });
}

#[test]
fn what_a_driver_lacks_or_ignores_is_not_claimed() {
    on_stand_in(|| {
        assert_eq!(granted(&asking_for_everything().build().unwrap()), [false, true, false]);
        pretend(ALL_REQUESTS);
        quirks(&[Quirk::IgnoresPriority]);
        assert_eq!(granted(&asking_for_everything().build().unwrap()), [true, true, false]);
    });
}

#[test]
fn limits_of_zero_are_named() {
    on_stand_in(|| {
        pretend("GL_MAX_COMPUTE_WORK_GROUP_COUNT=0 0 0");
        let reason = "reports 0 for GL_MAX_COMPUTE_WORK_GROUP_COUNT";
        assert_error(Context::new(), ErrorKind::Unavailable, &[reason]);
    });
}

#[test]
fn the_probe_keeps_no_context() {
    on_stand_in(|| {
        assert!(gles_compute::is_gles31_available());
        assert_eq!((count("eglCreateContext"), count("eglDestroyContext")), (1, 1));
    });
}
