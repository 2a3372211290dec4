//! Making contexts, and choosing where.

use crate::host::{Host, thread_state};
use crate::support::{assert_error, child, with_driver};
use crate::{context, without_library};
use gles_compute::info::{DeviceInfo, Workaround};
use gles_compute::sys::{egl::*, gl::*};
use gles_compute::{Adapter, Context, ErrorKind, Granted, adapters, egl, gl};

#[test]
fn a_new_context_is_not_current_and_describes_its_driver() {
    let context = context();
    assert!(egl::get_current_context().is_null());
    let _current = context.make_current().unwrap();
    assert_eq!(egl::get_current_display(), context.raw_display());
    assert_eq!(gl::get_error(), GL_NO_ERROR);
    assert_eq!(&DeviceInfo::of_current_context().unwrap(), context.info());
    assert_eq!(gl::get_string(GL_RENDERER).unwrap(), context.info().renderer);
    assert_eq!(gl::get_error(), GL_NO_ERROR, "a limit was asked for that this version lacks");
}

#[test]
fn the_limits_reach_the_minimums_of_the_specification() {
    let limits = context().info().limits.clone();
    assert!(limits.max_group_count.iter().all(|count| *count >= 65535), "{limits:?}");
    assert!(limits.max_local_size.iter().zip([128, 128, 64]).all(|(size, least)| *size >= least));
    assert!(limits.max_storage_block_size >= 1 << 27);
    assert!(limits.max_uniform_block_size >= 16384);
    assert!(limits.max_invocations >= 128 && limits.max_shared_memory_size >= 16384);
    assert!(limits.max_storage_blocks >= 4 && limits.max_images >= 4);
    assert!(limits.max_texture_size >= 2048 && limits.max_3d_texture_size >= 256);
    assert!((1..=256).contains(&limits.storage_offset_alignment));
}

#[test]
fn there_is_nothing_to_describe_without_a_current_context() {
    let _context = context();
    assert_error(DeviceInfo::of_current_context(), ErrorKind::Context, &["no context is current"]);
}

#[test]
fn what_was_granted_is_what_the_context_has() {
    for driver in ["llvmpipe", "softpipe"] {
        child(driver).env("GALLIUM_DRIVER", driver).run(|| {
            let plain = with_driver(Context::builder().robust_access(false).build());
            assert_eq!(plain.granted(), Granted::default());
            let asked = with_driver(Context::builder().debug(true).low_priority(true).build());
            assert!(asked.granted().debug);
            assert!(!asked.granted().low_priority, "Mesa's software drivers have no priorities");
            assert_eq!(asked.granted().robust_access, driver == "llvmpipe");
            for context in [plain, asked] {
                let _current = context.make_current().unwrap();
                assert_eq!(gl::is_enabled(GL_DEBUG_OUTPUT), context.granted().debug);
                let [strategy] = gl::get_integerv(GL_RESET_NOTIFICATION_STRATEGY);
                let reports_resets = strategy as GLenum == GL_LOSE_CONTEXT_ON_RESET;
                assert_eq!(reports_resets, context.granted().reset_reports);
            }
        });
    }
}

#[test]
fn the_pbuffer_workaround_gives_a_surface_of_one_pixel() {
    let builder = Context::builder().workaround(Workaround::PbufferSurface, true);
    let _current = with_driver(builder.build()).make_current().unwrap();
    let [draw, read] = thread_state().surfaces;
    assert!(!draw.is_null() && draw == read);
    for side in [EGL_WIDTH, EGL_HEIGHT] {
        let mut pixels = 0;
        // SAFETY: the surface is current, and the output is one integer.
        unsafe { eglQuerySurface(egl::get_current_display(), draw, side, &mut pixels) };
        assert_eq!(pixels, 1);
    }
}

#[test]
fn building_leaves_a_hosts_context_current() {
    for api in [EGL_OPENGL_ES_API, EGL_OPENGL_API] {
        let host = Host::new(api).enter();
        let before = thread_state();
        drop(context());
        assert_eq!(thread_state(), before);
        host.destroy();
    }
}

#[test]
fn building_under_a_guard_leaves_that_guard_active() {
    let first = context();
    let _current = first.make_current().unwrap();
    drop(context());
    assert_eq!(egl::get_current_context(), first.raw_context());
    assert_ne!(gl::create_program(), 0);
}

#[test]
fn the_last_owner_destroys_the_context_and_leaves_the_display() {
    // Alone in its process, so that no other test's context takes the freed address.
    child("alone").run(|| {
        let context = context();
        let (display, raw) = (context.raw_display(), context.raw_context());
        // SAFETY: EGL checks the handles, and the output is one integer.
        let exists = || unsafe { eglQueryContext(display, raw, EGL_CONFIG_ID, &mut 0) } == EGL_TRUE;
        let (clone, guard) = (context.clone(), context.make_current().unwrap());
        drop((context, clone));
        assert!(exists());
        drop(guard);
        assert!(!exists());
        assert_eq!(egl::get_error(), EGL_BAD_CONTEXT, "the display was terminated");
    });
}

#[test]
fn adapters_list_software_last_and_each_can_be_chosen() {
    let _driver = context();
    let all = adapters();
    assert!(all.is_sorted_by_key(Adapter::is_software), "{all:?}");
    assert!(all.iter().any(|adapter| adapter.to_string() == "default display"));
    let mut displays = Vec::new();
    for adapter in all {
        match Context::builder().adapter(adapter.clone()).build() {
            Ok(context) => {
                assert!(!adapter.is_software() || context.info().identity.is_software);
                assert!(!displays.contains(&context.raw_display()), "{adapter} was not used");
                displays.push(context.raw_display());
            }
            Err(error) => {
                assert!(error.to_string().contains(&format!("\n  {adapter}: ")), "{error}")
            }
        }
    }
    assert!(!displays.is_empty());
}

#[test]
fn no_library_has_no_adapters() {
    without_library("none").run(|| assert_eq!(adapters(), []));
}

#[cfg(unix)]
#[test]
fn a_render_node_that_does_not_open_is_named() {
    let built = Context::builder().adapter(Adapter::gbm("/nonexistent/renderD128")).build();
    let parts = ["GBM display on /nonexistent/renderD128: cannot open it"];
    assert_error(built, ErrorKind::Unavailable, &parts);
}

#[test]
fn software_can_be_refused() {
    child("software").run(|| {
        let software = adapters().into_iter().find(Adapter::is_software).expect("Mesa's device");
        let builder = Context::builder().adapter(software);
        let renderer = with_driver(builder.build()).info().renderer.clone();
        let reason = format!("{renderer} runs on the CPU, and software was refused");
        assert_error(builder.allow_software(false).build(), ErrorKind::Unavailable, &[&reason]);
        match Context::builder().allow_software(false).build() {
            Ok(context) => assert!(!context.info().identity.is_software),
            Err(error) => assert!(error.to_string().starts_with(&reason), "{error}"),
        }
    });
}
