//! EGL's wrappers take numbers only as attributes, so those are what varies.

use super::on_each_driver;
use super::vary::extreme;
use crate::support::each_seed;
use fastrand::Rng;
use gles_compute::sys::{egl::*, gl::*};
use gles_compute::{egl, gl};

fn attribute_name(random: &mut Rng) -> EGLint {
    [random.i32(0x3020..0x3100), random.i32(0x3100..0x3500), extreme(random, 32) as i32]
        [random.usize(..3)]
}

/// The valid attributes, with a value changed or a pair added.
fn varied(random: &mut Rng, valid: &[(EGLint, EGLint)]) -> Vec<(EGLint, EGLint)> {
    let (mut list, value) = (valid.to_vec(), extreme(random, 32) as EGLint);
    match list.get_mut(random.usize(..=valid.len())) {
        Some(pair) => pair.1 = value,
        None => list.push((attribute_name(random), value)),
    }
    list
}

#[test]
fn egl_wrappers_survive_extreme_attributes() {
    on_each_driver("egl", |_| {
        let display = egl::get_surfaceless_display().unwrap();
        egl::initialize(display).unwrap();
        let wish = [(EGL_RENDERABLE_TYPE, EGL_OPENGL_ES3_BIT), (EGL_SURFACE_TYPE, EGL_PBUFFER_BIT)];
        let config = egl::choose_config(display, &wish)[0];
        let version = [(EGL_CONTEXT_MAJOR_VERSION, 3), (EGL_CONTEXT_MINOR_VERSION, 1)];
        let context = egl::create_context(display, config, &version).unwrap();
        let too_tall = [(EGL_WIDTH, 4), (EGL_HEIGHT, EGLint::MAX)];
        assert!(egl::create_pbuffer_surface(display, config, &too_tall).is_none());
        let mut drawn = 0;
        each_seed(200, |random| {
            egl::choose_config(display, &varied(random, &wish));
            egl::get_config_attrib(display, config, attribute_name(random));
            egl::query_context(display, &context, attribute_name(random));
            egl::query_string(Some(display), attribute_name(random));
            egl::get_current_surface(attribute_name(random));
            for device in egl::query_devices() {
                egl::query_device_string(device, attribute_name(random));
            }
            if let Some(other) = egl::create_context(display, config, &varied(random, &version)) {
                assert!(egl::destroy_context(display, other));
            }
            let size = varied(random, &[(EGL_WIDTH, 4), (EGL_HEIGHT, 4)]);
            println!("{size:?}");
            let Some(surface) = egl::create_pbuffer_surface(display, config, &size) else { return };
            egl::query_surface(display, &surface, attribute_name(random));
            if egl::make_current(display, Some(&surface), Some(&surface), Some(&context)) {
                gl::clear(GL_COLOR_BUFFER_BIT);
                gl::read_pixels(0, 0, 2, 2, GL_RGBA, GL_UNSIGNED_BYTE, &mut [0u32; 4]);
                drawn += 1;
            }
            assert!(egl::destroy_surface(display, surface));
        });
        assert!(drawn > 10, "only {drawn} surfaces were used");
    });
}
