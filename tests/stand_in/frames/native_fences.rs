//! Native fences, with their descriptors counted. On the stand-in a fence is a pipe.

use super::*;
use crate::support::memfd::open_descriptors;
use gles_compute::android::{HardwareBuffer, Usage};
use gles_compute::image::{R8, Rgba8};
use gles_compute::sys::egl::EGL_BAD_ALLOC;
use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::OwnedFd;

const SAMPLE: &str = "layout(local_size_x = 1) in;
    uniform sampler2D frame;
    layout(std430) buffer Out { float seen; };
    void main() { seen = texelFetch(frame, ivec2(0), 0).r; }";

fn unsignalled_fence() -> OwnedFd {
    std::io::pipe().unwrap().0.into()
}

fn first_byte(fence: OwnedFd) -> u8 {
    let mut byte = [0];
    File::from(fence).read_exact(&mut byte).unwrap();
    byte[0]
}

#[track_caller]
fn assert_in_order(calls: &[&str], due: &[&str]) {
    let mut rest = calls.iter();
    assert!(due.iter().all(|name| rest.any(|call| call == name)), "{due:?} is not in {calls:?}");
}

#[test]
fn a_frame_is_awaited_on_the_gpu_bound_afresh_and_handed_back_with_a_fence() {
    on_android(|| {
        let gpu = gpu_like(PHONE);
        let frame = HardwareBuffer::new_image::<R8>([1, 1], Usage::NONE).unwrap();
        let mut launch = gpu.launch(&gpu.kernel(SAMPLE).unwrap());
        launch.bind("frame", gpu.import_hardware_image::<R8>(&frame).unwrap());
        launch.bind("Out", gpu.zeroed::<f32>(1).unwrap()).run(1).unwrap();
        driver().stalls.clear();

        let before = open_descriptors();
        let (acquire, mut camera) = std::io::pipe().unwrap();
        let mut release = None;
        let calls = calls_during(|| {
            gpu.wait_on_native_fence(OwnedFd::from(acquire)).unwrap();
            launch.run(1).unwrap();
            release = Some(gpu.native_fence().unwrap());
        });
        let due = [
            "eglWaitSyncKHR",
            "glBindTexture",
            "glDispatchCompute",
            "glMemoryBarrier",
            "eglCreateSyncKHR",
            "glFlush",
            "eglDupNativeFenceFDANDROID",
        ];
        assert_in_order(&calls, &due);
        assert_eq!(driver().stalls, [""; 0]);

        // The CPU has got this far before the camera signals.
        camera.write_all(&[7]).unwrap();
        assert_eq!(first_byte(driver().awaited_fence.take().unwrap()), 7);
        assert_eq!(first_byte(release.unwrap()), 1);
        drop(camera);
        assert_eq!(open_descriptors(), before);
    });
}

#[test]
fn a_stream_of_frames_copies_no_pixels_never_stalls_and_leaks_nothing() {
    on_android(|| {
        let (gpu, mut counts) = (gpu_like(PHONE), Vec::new());
        let mut launch = gpu.launch(&gpu.kernel(SAMPLE).unwrap());
        let seen = gpu.zeroed::<f32>(1).unwrap();
        driver().calls.clear();
        driver().stalls.clear();
        for frame in 0..200 {
            let raw = produce([1, 1], RGBA, SAMPLED, &[255 * (frame % 2), 0, 0, 0]);
            // SAFETY: the producer has its reference.
            let buffer = unsafe { HardwareBuffer::from_raw(raw) }.unwrap();
            driver().release_hardware_buffer(raw);
            gpu.wait_on_native_fence(unsignalled_fence()).unwrap();
            launch.bind("frame", gpu.import_hardware_image::<Rgba8>(&buffer).unwrap());
            launch.bind("Out", &seen).run(1).unwrap();
            let pending = gpu.start_read(&seen).unwrap();
            drop((buffer, gpu.native_fence().unwrap()));
            assert_eq!(pending.wait().unwrap(), [f32::from(frame % 2)]);
            let live = driver().live();
            counts.push((live, open_descriptors()));
        }
        assert!(counts[2..].iter().all(|count| *count == counts[2]), "{counts:?}");
        assert_eq!(count("glTexSubImage*") + count("glTexImage*") + count("glCopyImage*"), 0);
        assert_eq!(driver().stalls, [""; 0]);
    });
}

#[test]
fn reads_and_writes_of_a_blob_do_not_overtake_the_fence_before_them() {
    on_android(|| {
        let gpu = gpu_like(PHONE);
        let blob = HardwareBuffer::new_blob(8, Usage::NONE).unwrap();
        let values = gpu.import_hardware_buffer::<u32>(&blob).unwrap();
        gpu.wait_on_native_fence(unsignalled_fence()).unwrap();
        gpu.fill(&values, 1).unwrap();
        gpu.finish().unwrap();
        gpu.wait_on_native_fence(unsignalled_fence()).unwrap();
        gpu.write(values.slice(1..), &[2]).unwrap();
        assert_eq!(gpu.read(&values).unwrap(), [1, 2]);
        assert_eq!(gpu.read(values.slice(1..)).unwrap(), [2]);
    });
}

#[test]
fn a_native_fence_cannot_be_recorded() {
    on_stand_in(|| {
        let gpu = gpu_like(PHONE);
        let before = open_descriptors();
        for fence in [Some(unsignalled_fence()), None] {
            assert_error(gpu.record(|| gpu.wait_on_native_fence(fence)), Recording, &["fence"]);
        }
        assert_error(gpu.record(|| gpu.native_fence().map(drop)), Recording, &["native fence"]);
        assert_eq!((open_descriptors(), count("eglCreateSyncKHR")), (before, 0));
    });
}

#[test]
fn a_fence_that_has_already_signalled_makes_no_new_one() {
    on_stand_in(|| {
        gpu_like(PHONE).wait_on_native_fence(None).unwrap();
        gpu_like("").wait_on_native_fence(None).unwrap();
        assert_eq!(count("eglCreateSyncKHR"), 0);
    });
}

#[test]
fn a_failure_names_its_cause_and_closes_the_descriptor() {
    on_stand_in(|| {
        let gpu = gpu_like(PHONE);
        let before = open_descriptors();
        for command in ["eglCreateSyncKHR", "eglWaitSyncKHR"] {
            fail_once(command, EGL_BAD_ALLOC as u32);
            let waited = gpu.wait_on_native_fence(unsignalled_fence());
            assert_error(waited, Driver, &[command, "EGL_BAD_ALLOC"]);
        }
        for command in ["eglCreateSyncKHR", "eglDupNativeFenceFDANDROID"] {
            fail_once(command, EGL_BAD_ALLOC as u32);
            assert_error(gpu.native_fence(), Driver, &[command, "EGL_BAD_ALLOC"]);
        }
        for extension in ["EGL_KHR_wait_sync", "EGL_ANDROID_native_fence_sync"] {
            pretend(&phone_without(extension));
            assert_error(gpu.wait_on_native_fence(unsignalled_fence()), Unsupported, &[extension]);
        }
        assert_error(gpu.native_fence(), Unsupported, &["EGL_ANDROID_native_fence_sync"]);
        assert_eq!(open_descriptors(), before);
    });
}
