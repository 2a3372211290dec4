//! Each workaround cures its fault on the GPU that has it, and the fault shows without it.

use crate::devices::{MALI, POWERVR, adreno};
use crate::harness::*;
use crate::support::assert_error;
use crate::workload::{ADD, adder, everything};
use gles_compute::info::Workaround;
use gles_compute::sys::gl::{GL_COLOR_WRITEMASK, GL_RASTERIZER_DISCARD, GL_SCISSOR_TEST};
use gles_compute::{Context, Device, ErrorKind, Gpu, gl};
use stand_in::{Quirk, driver};

fn without(workaround: Workaround) -> Gpu {
    Device::builder().workaround(workaround, false).build().unwrap().lock().unwrap()
}

#[track_caller]
fn assert_all_violations(what: &str) {
    let violations = take_violations();
    assert!(!violations.is_empty(), "the fault did not show");
    assert!(violations.iter().all(|one| one.contains(what)), "{violations:?}");
}

#[test]
fn mali_has_a_framebuffer_cleared_once_before_any_wait() {
    on_stand_in(|| {
        quirks(&[Quirk::WaitNeedsClear]);
        everything(&gpu_like(MALI)).unwrap();
        assert_eq!(count("glClear"), 1);
        assert_clean("with the workaround");
        everything(&without(Workaround::ClearFramebufferOnce)).unwrap();
        assert_all_violations("ended early");
    });
}

#[test]
fn a_hosts_settings_cannot_cancel_the_clear_and_are_put_back() {
    let filters = [GL_SCISSOR_TEST, GL_RASTERIZER_DISCARD];
    for (name, lines, mask_command) in [
        ("3.1", "", "glColorMask"),
        ("OES", "GL_EXTENSIONS=GL_OES_draw_buffers_indexed", "glColorMaskiOES"),
        ("EXT", "GL_EXTENSIONS=GL_EXT_draw_buffers_indexed", "glColorMaskiEXT"),
        ("3.2", MALI, "glColorMaski"),
    ] {
        case(name, || {
            pretend(lines);
            quirks(&[Quirk::WaitNeedsClear]);
            let _host = Context::new().unwrap().make_current().unwrap();
            filters.into_iter().for_each(gl::enable);
            gl::color_mask(false, false, false, false);

            let builder = Device::builder().workaround(Workaround::ClearFramebufferOnce, true);
            let mut calls = calls_during(|| {
                // SAFETY: the context outlives the device, and is left alone under its guard.
                unsafe { builder.adopt_current() }.unwrap().lock().unwrap().finish().unwrap();
            });
            calls.retain(|name| name.starts_with("glColorMask"));
            assert_eq!(calls, [mask_command; 2]);
            assert_eq!(filters.map(gl::is_enabled), [true; 2]);
            assert_eq!(gl::get_integerv(GL_COLOR_WRITEMASK), [0; 4]);
        });
    }
}

#[test]
fn powervr_has_a_surface_for_its_fences() {
    on_stand_in(|| {
        quirks(&[Quirk::FenceNeedsSurface]);
        gpu_like(POWERVR).fence().unwrap();
        assert_clean("with the workaround");
        without(Workaround::PbufferSurface).fence().unwrap();
        assert_all_violations("no surface");
    });
}

#[test]
fn mali_gets_blocks_without_readonly_when_it_refuses_them() {
    const TEXT: &str = "
        layout(local_size_x = 1) in;
        layout(std430, binding = 0) readonly buffer In { vec4 given; };
        layout(std430, binding = 1) buffer Out { vec4 sum; };
        layout(rgba8) readonly uniform image2D pixels;
        void main() { sum = given + imageLoad(pixels, ivec2(0)); }";
    on_stand_in(|| {
        let gpu = gpu_like(MALI);
        gpu.kernel(TEXT).unwrap();
        assert_eq!(count("glCompileShader"), 1);

        quirks(&[Quirk::RejectsReadonlyBlocks]);
        // An rgba8 image does not compile without its qualifier.
        gpu.kernel(TEXT).unwrap();
        everything(&gpu).unwrap();
        let mistaken = gpu.kernel(TEXT.replace("sum = given", "sum = nothing"));
        assert_error(mistaken, ErrorKind::Compile, &["nothing", "undeclared"]);
        let refused = without(Workaround::RetryWithoutReadonly).kernel(TEXT);
        assert_error(refused, ErrorKind::Compile, &["unexpected qualifier"]);
    });
}

/// What 20 launches do, as a letter for each dispatch, barrier and flush.
fn rhythm(gpu: &Gpu) -> String {
    let (mut add, _values) = adder(gpu, ADD, 4).unwrap();
    letters(calls_during(|| (0..20).for_each(|_| add.run(4).unwrap())))
}

fn letters(calls: Vec<&str>) -> String {
    let letters = calls.into_iter().filter_map(|name| match name {
        "glDispatchCompute" => Some('D'),
        "glMemoryBarrier" => Some('b'),
        "glFlush" => Some('f'),
        _ => None,
    });
    letters.collect()
}

#[test]
fn adreno_is_flushed_as_often_as_its_model_needs() {
    on_stand_in(|| {
        let never = format!("D{}", "bD".repeat(19));
        let tenth = format!("D{}f{}f", "bD".repeat(9), "bD".repeat(10));
        let always = format!("Df{}", "bfDf".repeat(19));
        for (model, expected) in
            [(430, &always), (540, &always), (740, &always), (505, &tenth), (630, &tenth)]
        {
            assert_eq!(rhythm(&gpu_like(&adreno(model))), *expected, "Adreno {model}");
        }
        assert_eq!(rhythm(&without(Workaround::FlushPeriodically)), never);
        assert_eq!(rhythm(&gpu_like(MALI)), never);
        assert_eq!(
            rhythm(&gpu_like("GL_RENDERER=FD530\nGL_VERSION=OpenGL ES 3.1 Mesa 24.0")),
            never
        );
        let forced = Device::builder().workaround(Workaround::FlushEveryDispatch, true).build();
        assert_eq!(rhythm(&forced.unwrap().lock().unwrap()), always);
    });
}

#[test]
fn a_sliced_launch_flushes_after_each_short_dispatch() {
    on_stand_in(|| {
        let gpu = gpu_like("");
        let (mut add, values) = adder(&gpu, ADD, 40).unwrap();
        assert_eq!(letters(calls_during(|| add.flush_every(4).run(40).unwrap())), "DfbDfbDf");
        let dispatches = driver().calls_of("glDispatchCompute");
        assert_eq!(dispatches.iter().map(|call| call.args[0]).collect::<Vec<_>>(), [4, 4, 2]);
        assert_eq!(gpu.read(&values).unwrap(), [1; 40]);
    });
}

#[test]
fn debugging_takes_the_names_of_the_version_and_uses_no_groups() {
    let khr = "GL_EXTENSIONS=GL_KHR_debug";
    let cases = [
        ("3.1", khr, None, vec!["glDebugMessageCallbackKHR"]),
        ("3.2", MALI, None, vec!["glDebugMessageCallback"]),
        ("listed, but null", khr, Some("glDebugMessageCallbackKHR"), vec![]),
        ("not listed", "", None, vec![]),
    ];
    for (name, lines, hidden, expected) in cases {
        case(name, || {
            pretend(lines);
            quirks(&[Quirk::DebugGroupsCrash]);
            hidden.into_iter().for_each(|name| driver().hide(name));
            everything(&Device::builder().debug(true).build().unwrap().lock().unwrap()).unwrap();
            let calls = driver().calls_of("glDebugMessageCallback*");
            assert_eq!(calls.iter().map(|call| call.name).collect::<Vec<_>>(), expected);
        });
    }
}
