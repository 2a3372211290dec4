//! Fences and timers.

use crate::devices::{RICH, adreno};
use crate::harness::*;
use crate::host::as_host;
use crate::workload::{ADD, adder};
use gles_compute::{Clock, Device, Gpu, Timing, Tuner};
use stand_in::Quirk;
use std::time::{Duration, Instant};

#[test]
fn polling_alone_reaches_a_fence() {
    on_stand_in(|| {
        let gpu = gpu_like("");
        adder(&gpu, ADD, 4).unwrap().0.run(4).unwrap();
        let (fence, start) = (gpu.fence().unwrap(), Instant::now());
        while !gpu.poll(&fence).unwrap() {
            assert!(start.elapsed() < Duration::from_secs(10), "the fence was never flushed");
            std::thread::sleep(Duration::from_millis(1));
        }
    });
}

#[test]
fn a_fence_that_never_signals_costs_only_the_timeout() {
    on_stand_in(|| {
        let gpu = gpu_like("");
        quirks(&[Quirk::DeadFences]);
        let (fence, timeout) = (gpu.fence().unwrap(), Duration::from_millis(250));
        let start = Instant::now();
        assert!(!gpu.poll(&fence).unwrap() && !gpu.wait(&fence, timeout).unwrap());
        assert!(start.elapsed() >= timeout);
        let waits = stand_in::driver().calls_of("glClientWaitSync");
        assert!(
            waits.iter().map(|wait| u128::from(wait.args[2])).sum::<u128>() <= timeout.as_nanos()
        );
    });
}

#[test]
fn a_reset_ends_a_wait_that_has_no_limit() {
    on_stand_in(|| {
        let gpu = gpu_like(RICH);
        quirks(&[Quirk::DeadFences]);
        let fence = gpu.fence().unwrap();
        let reset = stand_in::Fault::once("glClientWaitSync", 2, stand_in::Effect::LoseContext);
        stand_in::driver().faults.push(reset);
        assert!(gpu.wait(&fence, Duration::MAX).is_err() && gpu.device().is_lost());
    });
}

#[test]
fn a_fence_is_flushed_before_another_context_waits_for_it() {
    on_stand_in(|| {
        as_host(|| {
            // SAFETY: the host does nothing meanwhile.
            let share = || unsafe { Device::builder().share_with_current() }.unwrap();
            let (maker, waiter) = (share(), share());
            let maker = maker.lock().unwrap();
            let fence = maker.fence().unwrap();
            // On a thread of its own, since switching contexts would flush.
            let waiting = std::thread::spawn(move || waiter.lock()?.wait_on_gpu(&fence));
            waiting.join().unwrap().unwrap();
            assert_eq!(count("glWaitSync"), 1);
        });
    });
}

fn timed(gpu: &Gpu) -> Timing {
    let (mut add, _values) = adder(gpu, ADD, 4).unwrap();
    gpu.time(|| add.run(4)).unwrap()
}

#[test]
fn the_gpus_timer_is_used_only_when_it_is_believable() {
    on_stand_in(|| {
        let sound = Quirk::TimerGives(1234);
        quirks(&[sound]);
        let timing = timed(&gpu_like(RICH));
        assert_eq!((timing.clock, timing.elapsed), (Clock::Gpu, Duration::from_nanos(1234)));

        let software = format!("{RICH}\nGL_RENDERER=llvmpipe");
        for (lines, faults) in [
            ("", &[sound][..]),
            (&software, &[sound]),
            (RICH, &[sound, Quirk::DisjointTimers]),
            (RICH, &[Quirk::TimerGives(1)]),
            (RICH, &[Quirk::TimerGives(u64::MAX)]),
        ] {
            quirks(faults);
            let timing = timed(&gpu_like(lines));
            assert_eq!((timing.clock, timing.elapsed), (Clock::Wall, timing.wall), "{faults:?}");
        }
    });
}

#[test]
fn no_timer_query_reaches_the_drivers_that_crash_or_mislead() {
    let mali = |model, release| {
        format!("GL_VENDOR=ARM\nGL_RENDERER=Mali-{model}\nGL_VERSION=OpenGL ES 3.2 v1.{release}")
    };
    on_stand_in(|| {
        quirks(&[Quirk::TimerGives(1234)]);
        for lines in
            [mali("G76", "r38p1"), mali("T880", "r46p0"), mali("G710", "unknown"), adreno(640)]
        {
            let gpu = gpu_like(&format!("{RICH}\n{lines}"));
            assert_eq!(timed(&gpu).clock, Clock::Wall, "{lines}");
            let (mut add, _values) = adder(&gpu, ADD, 4).unwrap();
            assert_eq!(gpu.profile(|| add.run(4)).unwrap().clock(), Clock::Wall);
            assert_eq!(
                gpu.start_timing(|| add.run(4)).unwrap().wait().unwrap().clock,
                Clock::Observed
            );
            Tuner::choose(&gpu, "", &[4], |len| add.run(*len)).unwrap();
        }
        assert_eq!(count("glGetQuery*") + count("glBeginQuery*"), 0);

        let gpu = gpu_like(&format!("{RICH}\n{}", mali("G710", "r46p0")));
        let mut calls = calls_during(|| assert_eq!(timed(&gpu).clock, Clock::Gpu));
        calls.retain(|name| ["glBindFramebuffer", "glBeginQueryEXT"].contains(name));
        assert_eq!(calls, ["glBindFramebuffer", "glBeginQueryEXT"]);
    });
}

#[test]
fn a_timer_call_that_fails_leaves_the_device_usable() {
    for command in ["glGetQueryivEXT", "glBeginQueryEXT", "glGetQueryObjectuivEXT"] {
        case(command, || {
            let gpu = gpu_like(RICH);
            quirks(&[Quirk::TimerGives(1234)]);
            let refusal = stand_in::Effect::Error(gles_compute::sys::gl::GL_INVALID_ENUM);
            stand_in::driver().faults.push(stand_in::Fault::once(command, 0, refusal));
            assert_eq!([timed(&gpu).clock, timed(&gpu).clock], [Clock::Wall, Clock::Gpu]);
        });
    }
}

#[test]
fn the_gpus_timer_serves_profiles_and_spans_that_do_not_wait() {
    on_stand_in(|| {
        quirks(&[Quirk::TimerGives(1234)]);
        let gpu = gpu_like(RICH);
        let (mut add, _values) = adder(&gpu, ADD, 4).unwrap();
        let span = gpu.start_timing(|| add.run(4)).unwrap();
        assert_eq!(count("glFinish") + count("glClientWaitSync") + count("glGetQueryObject*"), 0);
        let timing = span.wait().unwrap();
        assert_eq!((timing.clock, timing.elapsed.as_nanos()), (Clock::Gpu, 1234));
        let profile = gpu.profile(|| add.run(4).and(add.run(4))).unwrap();
        assert_eq!((profile.clock(), profile.total().as_nanos()), (Clock::Gpu, 2468));
    });
}
