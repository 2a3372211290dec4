//! The driver's messages reach `log`, and a logger may do anything with the crate.

use crate::support::{adder, assert_computes, assert_error, child, record_log, with_driver};
use crate::{device, is_free};
use gles_compute::{Device, ErrorKind, Gpu, Source, gl};
use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

static TALKATIVE: LazyLock<Device> =
    LazyLock::new(|| with_driver(Device::builder().debug(true).build()));

/// Mesa reports a compile error as a debug message too.
fn provoke(gpu: &Gpu) {
    assert_error(gpu.kernel("void main() { nonsense; }"), ErrorKind::Compile, &["nonsense"]);
}

#[test]
fn only_a_debug_device_sends_the_drivers_messages_to_the_log() {
    child("log").run(|| {
        let take = record_log(|| ());
        let about_it =
            || Vec::from_iter(take().into_iter().filter(|line| line.contains("nonsense")));
        provoke(&device().lock().unwrap());
        assert_eq!(about_it(), [""; 0]);
        provoke(&TALKATIVE.lock().unwrap());
        assert!(about_it()[0].starts_with("ERROR: "));
    });
}

#[test]
fn a_debug_device_names_each_kernel_that_it_builds() {
    child("log").run(|| {
        let take = record_log(|| ());
        let source = Source::new("layout(local_size_x = 1) in; void main() {}").name("idle");
        device().lock().unwrap().kernel(source.clone()).unwrap();
        TALKATIVE.lock().unwrap().kernel(source).unwrap();
        let about_it = Vec::from_iter(take().into_iter().filter(|line| line.contains("idle")));
        assert_eq!(about_it, ["DEBUG: built kernel idle"]);
    });
}

#[test]
fn a_logger_may_compute_on_the_same_device_and_make_it_speak_again() {
    static CALLS: AtomicU32 = AtomicU32::new(0);
    child("log").run(|| {
        let gpu = TALKATIVE.lock().unwrap();
        let _take = record_log(|| {
            let gpu = TALKATIVE.lock().unwrap();
            assert_computes(&gpu);
            if CALLS.fetch_add(1, Relaxed) < 1000 {
                provoke(&gpu);
            }
        });
        provoke(&gpu);
        assert!((1..10).contains(&CALLS.swap(1000, Relaxed)), "the logger must not recurse");
        assert_computes(&gpu);
    });
}

#[test]
fn a_logger_may_leave_another_device_active() {
    thread_local!(static KEPT: RefCell<Vec<Gpu>> = const { RefCell::new(Vec::new()) });
    child("log").run(|| {
        let gpu = TALKATIVE.lock().unwrap();
        let values = gpu.buffer(&[1]).unwrap();
        let mut add = adder(&gpu, &values, 1);
        let _take = record_log(|| {
            let other = device().lock().unwrap();
            KEPT.with_borrow_mut(|kept| kept.push(other));
        });
        provoke(&gpu);
        add.run(1).unwrap();
        // A skipped wrapper is logged too, here in the middle of a mapping.
        let before = KEPT.with_borrow(Vec::len);
        gpu.map_mut(&values, |items| (gl::flush(), items[0] *= 10)).unwrap();
        assert_eq!(gpu.read(&values).unwrap(), [20]);
        assert!(before > 0 && KEPT.take().len() > before);
    });
}

#[test]
fn a_logger_that_panics_leaves_the_device_sound_and_is_called_again() {
    child("log").run(|| {
        LazyLock::force(&TALKATIVE);
        let _take = record_log(|| panic!("on purpose"));
        for _ in 0..2 {
            let outcome = catch_unwind(AssertUnwindSafe(|| provoke(&TALKATIVE.lock().unwrap())));
            assert_eq!(outcome.unwrap_err().downcast_ref(), Some(&"on purpose"));
        }
        log::set_max_level(log::LevelFilter::Off);
        assert!(is_free(&TALKATIVE));
    });
}
