//! Reads that do not wait, with and without persistent mapping.

use crate::devices::RICH;
use crate::harness::*;
use crate::support::{adder, assert_error, block_on};
use gles_compute::image::R32ui;
use gles_compute::{ErrorKind, Gpu};
use stand_in::{Effect, Fault, Quirk, driver};
use std::collections::VecDeque;
use std::time::{Duration, Instant};

/// Runs `body` on a device that has `GL_EXT_buffer_storage` and on one that does not.
fn with_and_without_storage(body: impl Fn(Gpu, bool)) {
    for (name, lines) in [("persistent", "GL_EXTENSIONS+=GL_EXT_buffer_storage"), ("plain", "")] {
        case(name, || body(gpu_like(&format!("{RICH}\n{lines}")), !lines.is_empty()));
    }
}

#[test]
fn frames_in_flight_reuse_their_staging_memory_and_never_drain_the_gpu() {
    with_and_without_storage(|gpu, is_persistent| {
        let (values, image) =
            (gpu.zeroed::<u32>(4).unwrap(), gpu.zeroed_image::<R32ui>([2, 2]).unwrap());
        let (mut add, mut in_flight) = (adder(&gpu, &values, 1), VecDeque::new());
        let mut frame = |number: u32| {
            gpu.write(&values, &[number; 4]).unwrap();
            add.run(4).unwrap();
            gpu.copy_buffer_to_image(&values, &image).unwrap();
            in_flight.push_back((number, gpu.start_read_image(&image).unwrap()));
            if in_flight.len() > 2 {
                let (number, read) = in_flight.pop_front().unwrap();
                assert_eq!(read.wait().unwrap(), [number + 1; 4]);
            }
        };
        (0..4).for_each(&mut frame);
        let stalls = driver().stalls.len();
        let calls = calls_during(|| (4..24).for_each(frame));
        let made = |name| calls.iter().filter(|call| **call == name).count();
        assert_eq!(
            [made("glGenBuffers"), made("glFinish"), driver().stalls.len() - stalls],
            [0; 3]
        );
        assert_eq!(made("glMapBufferRange"), if is_persistent { 0 } else { 20 });
    });
}

#[test]
fn a_burst_of_reads_leaves_few_staging_buffers_behind() {
    with_and_without_storage(|gpu, _| {
        let values = gpu.zeroed::<u32>(4).unwrap();
        drop(Vec::from_iter((0..50).map(|_| gpu.start_read(&values).unwrap())));
        gpu.start_read(&values).unwrap().wait().unwrap();
        assert_eq!(count("glDeleteBuffers"), 50 - 9);
    });
}

#[test]
fn a_thread_that_waits_leaves_the_device_to_others() {
    on_stand_in(|| {
        let gpu = gpu_like("");
        let (device, values) = (gpu.device().clone(), gpu.buffer(&[1u32]).unwrap());
        quirks(&[Quirk::DeadFences]);
        let [waited, awaited] = [(); 2].map(|()| gpu.start_read(&values).unwrap());
        let (start, timeout) = (Instant::now(), Duration::from_millis(20));
        assert!(!waited.wait_timeout(timeout) && start.elapsed() >= timeout);
        drop(gpu);

        let polls = count("glClientWaitSync");
        let readers =
            [std::thread::spawn(|| waited.wait()), std::thread::spawn(|| block_on(awaited))];
        while count("glClientWaitSync") < polls + 10 {
            std::thread::sleep(Duration::from_millis(1));
        }
        // The fences signal only after this upload, so it cannot have waited for them.
        device.lock().unwrap().write(&values, &[2]).unwrap();
        quirks(&[]);
        assert_eq!(readers.map(|reader| reader.join().unwrap().unwrap()), [[1]; 2]);
    });
}

#[test]
fn a_lost_device_ends_the_wait_with_an_error() {
    with_and_without_storage(|gpu, _| {
        let values = gpu.zeroed::<u32>(1).unwrap();
        let [seen, waited, awaited] = [(); 3].map(|()| gpu.start_read(&values).unwrap());
        assert!(seen.wait_timeout(Duration::MAX));
        quirks(&[Quirk::DeadFences]);
        driver().faults.push(Fault::once("glClientWaitSync", 2, Effect::LoseContext));
        assert_error(waited.wait(), ErrorKind::DeviceLost, &[]);
        assert_error(block_on(awaited), ErrorKind::DeviceLost, &[]);
        assert_error(seen.wait(), ErrorKind::DeviceLost, &[]);
    });
}
