//! Whatever fails, the answer is right or is an error: no panic, hang, leak or wrong data.

use crate::devices::{POWERVR, RICH};
use crate::harness::*;
use crate::support::assert_error;
use crate::workload::{ADD, adder, buffers, everything};
use gles_compute::sys::egl::{EGL_BAD_ALLOC, EGL_CONTEXT_LOST};
use gles_compute::sys::gl::GL_OUT_OF_MEMORY;
use gles_compute::{Device, ErrorKind, ProgramCache, Result, is_gles31_available, loader};
use stand_in::{Adapter, Effect, Fault, Platform, Quirk, driver};
use std::collections::BTreeSet;
use std::time::Duration;

/// Runs `work` with one fault, which must strike.
fn with_fault<T>(fault: Fault, work: impl FnOnce() -> T) -> T {
    driver().faults = vec![fault];
    let outcome = work();
    let fault = driver().faults.pop().unwrap();
    assert_eq!(fault.times, 0, "{fault:?} did not strike");
    outcome
}

/// Each of `calls` as its name and its number among those of that name. Long runs repeat
/// themselves, so a call is left out if it has followed the same two before.
fn distinct(calls: &[&'static str]) -> Vec<(&'static str, usize)> {
    let mut seen = BTreeSet::new();
    let places = (0..calls.len()).filter(|&at| seen.insert(&calls[at.saturating_sub(2)..=at]));
    places.map(|at| (calls[at], calls[..at].iter().filter(|c| **c == calls[at]).count())).collect()
}

#[test]
fn each_egl_call_may_fail() {
    on_stand_in(|| {
        let work = || buffers(&Device::builder().low_priority(true).build()?.lock()?);
        for (lines, platform) in [(RICH, Platform::Device), (POWERVR, Platform::Default)] {
            pretend(lines);
            driver().adapters = vec![Adapter::new(platform)];
            work().unwrap();
            let calls = calls_during(|| work().unwrap());
            let mut errors = 0;
            for (at, name) in calls.iter().enumerate() {
                // A failed destroy leaks in the driver, and the rest have no way to fail.
                let exempt =
                    ["gl", "eglDestroy", "eglGetError", "eglGetProcAddress", "eglQueryAPI"];
                if exempt.iter().any(|prefix| name.starts_with(prefix)) {
                    continue;
                }
                let earlier = calls[..at].iter().filter(|other| *other == name).count();
                let fault = Fault::once(name, earlier, Effect::Error(EGL_BAD_ALLOC as u32));
                errors += usize::from(with_fault(fault, work).is_err());
                assert!(gles_compute::egl::get_current_context().is_null(), "{name} {earlier}");
                assert_clean(&format!("{name} {earlier}"));
            }
            assert!(errors >= 3, "only {errors} failures were reported");
        }
    });
}

#[test]
fn each_command_may_be_missing() {
    const HIDDEN: &str = "GLES_COMPUTE_TEST_HIDDEN";
    let work = || -> Result<()> {
        pretend(&format!("{RICH}\n{POWERVR}\nGL_RENDERER=Mali-G71"));
        driver().adapters = [Platform::Device, Platform::Default].map(Adapter::new).into();
        let folder = tempfile::tempdir().unwrap();
        let builder = Device::builder().debug(true).low_priority(true);
        let builder = builder.workaround(gles_compute::info::Workaround::PbufferSurface, true);
        let gpu = builder.cache(&ProgramCache::new(folder.path())).build()?.lock()?;
        everything(&gpu)?;
        // This time from the cache.
        buffers(&gpu)
    };
    let used = case("list", || {
        work().unwrap();
        loader::report().symbols.iter().for_each(|symbol| println!("{}", symbol.name));
    });
    // A child has no list, and takes its one name from the variable.
    let names: Vec<&str> = used.as_ref().map_or(vec![""], |used| used.lines().collect());
    assert!(used.is_none() || names.len() > 80, "{names:?}");
    for name in names {
        stand_in_child("hide").env(HIDDEN, name).run(|| {
            let name = std::env::var(HIDDEN).unwrap();
            println!("without {name}");
            // Or the loader would take an alias that the device does not have.
            ["", "EXT", "KHR", "OES", "APPLE"]
                .iter()
                .for_each(|end| driver().hide(&format!("{name}{end}")));
            match work() {
                Ok(()) => assert!(is_gles31_available()),
                // Nothing may be found missing once a device has been promised.
                Err(error) => {
                    assert_eq!(error.kind(), ErrorKind::Unavailable, "{error}");
                    assert!(name == "eglCreatePbufferSurface" || !is_gles31_available());
                }
            }
            assert_clean(&name);
        });
    }
}

#[test]
fn each_allocation_may_run_out_of_memory() {
    const ALLOCATING: &str = "glBufferData glBufferSubData glCompileShader glCopyBufferSubData \
        glCreate glDispatchCompute glFenceSync glGen glLinkProgram glMapBufferRange glTexStorage \
        glTexSubImage";
    on_stand_in(|| {
        let calls = calls_during(|| everything(&gpu_like(RICH)).unwrap());
        let mut places = distinct(&calls);
        places.retain(|(name, _)| ALLOCATING.split(' ').any(|prefix| name.starts_with(prefix)));
        assert!(places.len() > 30);
        for (name, earlier) in places {
            let gpu = gpu_like(RICH);
            let fault = Fault::once(name, earlier, Effect::Error(GL_OUT_OF_MEMORY));
            let Err(error) = with_fault(fault, || everything(&gpu)) else {
                panic!("the failure of {name} {earlier} was not reported");
            };
            println!("{name} {earlier}: {error}");
            assert!(error.to_string().contains("GL_OUT_OF_MEMORY"));
            // A launch that is not checked at once takes the device with it.
            if error.kind() == ErrorKind::DeviceLost {
                assert!(!cfg!(debug_assertions) && gpu.device().is_lost());
            } else {
                assert_eq!(error.kind(), ErrorKind::OutOfMemory);
                everything(&gpu).unwrap();
            }
            drop(gpu);
            assert_clean(name);
        }
    });
}

#[test]
fn the_context_may_be_lost_in_any_call() {
    on_stand_in(|| {
        for lines in ["", RICH] {
            let gpu = gpu_like(lines);
            let calls = calls_during(|| everything(&gpu).and_then(|()| gpu.finish()).unwrap());
            drop(gpu);
            let mut places = distinct(&calls);
            places.retain(|(name, _)| {
                name.starts_with("gl") && !name.contains("GetError") && !name.contains("Reset")
            });
            assert!(places.len() > 100);
            // Each device takes every other place.
            for (name, earlier) in places.into_iter().skip(lines.len().min(1)).step_by(2) {
                println!("{name} {earlier}");
                let gpu = gpu_like(lines);
                let fault = Fault::once(name, earlier, Effect::LoseContext);
                let outcome = with_fault(fault, || everything(&gpu).and_then(|()| gpu.finish()));
                assert_error(outcome, ErrorKind::DeviceLost, &["lost"]);
                assert!(gpu.device().is_lost());
                drop(gpu);
                assert_clean(name);
            }
        }
    });
}

#[test]
fn a_lost_device_stays_lost_and_a_new_one_works() {
    on_stand_in(|| {
        let gpu = gpu_like(RICH);
        let (mut add, values) = adder(&gpu, ADD, 4).unwrap();
        let fence = gpu.fence().unwrap();
        driver().reset_gpu();
        // The driver says that the fence was reached, so as to keep nobody waiting.
        assert_error(gpu.wait(&fence, Duration::MAX), ErrorKind::DeviceLost, &["make a new one"]);
        let calls = calls_during(|| {
            let outcomes = [
                add.run(4),
                gpu.read(&values).map(drop),
                gpu.write(&values, &[1]),
                gpu.kernel(ADD).map(drop),
                gpu.flush(),
                gpu.finish(),
                gpu.device().lock().map(drop),
            ];
            outcomes.into_iter().for_each(|one| _ = assert_error(one, ErrorKind::DeviceLost, &[]));
        });
        assert_eq!(calls, [""; 0]);
        everything(&gpu_like(RICH)).unwrap();
    });
}

#[test]
fn a_reset_that_fails_no_call_gives_no_stale_data() {
    on_stand_in(|| {
        for lines in [RICH, "GL_EXTENSIONS=GL_EXT_robustness", "GL_EXTENSIONS=GL_KHR_robustness"] {
            for is_lent in [false, true] {
                quirks(&[]);
                let gpu = gpu_like(lines);
                let (mut add, values) = adder(&gpu, ADD, 4).unwrap();
                quirks(&[Quirk::ExecutesNothing, Quirk::WasResetQuietly]);
                add.run(4).unwrap();
                let stale = match is_lent {
                    true => gpu.map(&values, |stale| panic!("{stale:?} was lent")),
                    false => gpu.read(&values),
                };
                assert_error(stale, ErrorKind::DeviceLost, &["reset"]);
            }
        }
    });
}

#[test]
fn a_reset_is_seen_when_the_first_listed_command_is_null() {
    on_stand_in(|| {
        driver().hide("glGetGraphicsResetStatusKHR");
        let gpu = gpu_like("GL_EXTENSIONS=GL_KHR_robustness GL_EXT_robustness");
        quirks(&[Quirk::WasResetQuietly]);
        assert_error(gpu.finish(), ErrorKind::DeviceLost, &["reset"]);
    });
}

#[test]
fn a_context_that_egl_reports_lost_loses_the_device() {
    on_stand_in(|| {
        let device = Device::new().unwrap();
        let fault = Fault::once("eglMakeCurrent", 0, Effect::Error(EGL_CONTEXT_LOST as u32));
        assert_error(with_fault(fault, || device.lock()), ErrorKind::DeviceLost, &[]);
        assert_error(device.lock(), ErrorKind::DeviceLost, &["make a new one"]);
    });
}
