//! The ladder of displays.

use crate::harness::*;
use crate::support::assert_error;
use gles_compute::{Context, ErrorKind, adapters, availability};
use stand_in::{Adapter, AdapterFault, Platform, driver};

fn broken(platform: Platform, fault: AdapterFault) -> Adapter {
    Adapter { fault: Some(fault), ..Adapter::new(platform) }
}

fn showing(platform: Platform, strings: &'static str) -> Adapter {
    Adapter { strings, ..Adapter::new(platform) }
}

const SOFTWARE: &str = "GL_RENDERER=llvmpipe (LLVM 15.0.6, 256 bits)";
const HARDWARE: &str = "GL_RENDERER=Mali-G52 r1 (Panfrost)";

#[test]
fn each_platform_serves_when_the_others_do_not_start() {
    on_stand_in(|| {
        let platforms = [Platform::Device, Platform::Surfaceless, Platform::Default];
        for working in 0..platforms.len() {
            driver().adapters = platforms.map(|one| broken(one, AdapterFault::DoesNotStart)).into();
            driver().adapters[working] = showing(platforms[working], HARDWARE);
            assert_eq!(Context::new().unwrap().info().renderer, "Mali-G52 r1 (Panfrost)");
        }
    });
}

#[test]
fn every_attempt_is_reported_with_its_own_reason() {
    on_stand_in(|| {
        driver().adapters = vec![
            showing(Platform::Device, "GL_VERSION=OpenGL ES 2.0"),
            broken(Platform::Surfaceless, AdapterFault::DoesNotStart),
            broken(Platform::Default, AdapterFault::NoDisplay),
        ];
        let attempts = [
            "device 0: this driver is OpenGL ES 2.0",
            "surfaceless display: eglInitialize failed with EGL_NOT_INITIALIZED",
            "default display: no display (EGL_SUCCESS)",
        ];
        assert_error(availability(), ErrorKind::Unavailable, &attempts);
    });
}

#[test]
fn a_gpu_wins_over_broken_and_software_devices_listed_before_it() {
    on_stand_in(|| {
        driver().adapters = vec![
            showing(Platform::SoftwareDevice, SOFTWARE),
            broken(Platform::Device, AdapterFault::DoesNotStart),
            // This one does not own up to being software.
            showing(Platform::Device, SOFTWARE),
            showing(Platform::Device, HARDWARE),
        ];
        assert!(Context::new().unwrap().info().renderer.starts_with("Mali"));

        let listed = adapters();
        let names: Vec<_> = listed.iter().map(ToString::to_string).collect();
        let order = ["device 1", "device 2", "device 3", "default display", "device 0 (software)"];
        assert_eq!(names, order);
        let chosen = Context::builder().adapter(listed[4].clone()).build().unwrap();
        assert!(chosen.info().renderer.starts_with("llvmpipe"));
    });
}

#[test]
fn software_is_a_last_resort_that_can_be_refused() {
    on_stand_in(|| {
        driver().adapters = vec![showing(Platform::SoftwareDevice, SOFTWARE)];
        assert!(Context::new().unwrap().info().identity.is_software);
        let refused = Context::builder().allow_software(false).build();
        assert_error(refused, ErrorKind::Unavailable, &["llvmpipe", "software was refused"]);
    });
}

#[test]
fn no_display_is_terminated_even_when_it_is_passed_over() {
    on_stand_in(|| {
        driver().adapters = vec![
            showing(Platform::Device, "GL_VERSION=OpenGL ES 3.0"),
            showing(Platform::Default, HARDWARE),
        ];
        availability().unwrap();
        drop(Context::new().unwrap());
        // The probe tries both displays, and so does the context.
        assert_eq!((count("eglInitialize"), count("eglTerminate")), (4, 0));
    });
}
