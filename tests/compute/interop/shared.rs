//! Working in a context that shares with the host's.

use super::*;
use crate::gpu;
use crate::support::assert_error;
use gles_compute::ErrorKind::WrongDevice;
use gles_compute::image::Rgba8;
use std::time::Duration;

#[test]
fn a_worker_thread_computes_between_two_fences() {
    let _host = host();
    let device = share();
    let buffer = host_buffer(GL_ARRAY_BUFFER, &[1, 2, 3]);
    let uploaded = gl::fence_sync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0).unwrap();
    gl::flush();
    let uploaded = uploaded.as_raw().expose_provenance();

    let worker = std::thread::spawn(move || {
        let gpu = device.lock().unwrap();
        // SAFETY: the fence is live and flushed, and the host leaves the buffer alone.
        let values = unsafe {
            gpu.wait_on_gpu_raw(std::ptr::with_exposed_provenance_mut(uploaded)).unwrap();
            gpu.wrap_buffer::<u32>(buffer).unwrap()
        };
        gpu.launch(&doubling(&gpu)).bind("Values", values).run(3).unwrap();
        let image = gpu.image::<Rgba8>([2, 1], &PIXELS).unwrap();
        paint(&gpu, &image).unwrap();
        (image, gpu.buffer(&[7u32, 8, 9]).unwrap().slice(1..), gpu.fence().unwrap())
    });
    let (image, slice, done) = worker.join().unwrap();
    // SAFETY: the fence is live.
    unsafe { glWaitSync(done.as_raw(), 0, GL_TIMEOUT_IGNORED) };
    assert_eq!(host_read(buffer, 0), [2, 4, 6]);
    assert_eq!(host_read(slice.as_raw(), slice.raw_offset()), [8, 9]);
    assert_eq!(host_pixels(image.as_raw()), PAINTED);

    // They outlived their device, and are in the host's share group until they go.
    let (own_buffer, own_texture) = (slice.as_raw(), image.as_raw());
    drop((image, slice, done));
    assert!(!gl::is_buffer(own_buffer) && !gl::is_texture(own_texture) && gl::is_buffer(buffer));
}

#[test]
fn one_device_waits_for_anothers_fence() {
    let first = gpu();
    let second = share().lock().unwrap();
    let values = first.buffer(&[1u32, 2]).unwrap();
    first.launch(&doubling(&first)).bind("Values", &values).run(2).unwrap();
    second.wait_on_gpu(&first.fence().unwrap()).unwrap();
    // SAFETY: `values` outlives the wrapper, and is not mapped while that is in use.
    let same = unsafe { second.wrap_buffer::<u32>(values.as_raw()) }.unwrap();
    second.launch(&doubling(&second)).bind("Values", same).run(2).unwrap();
    assert!(first.wait(&second.fence().unwrap(), Duration::MAX).unwrap());
    assert_eq!(first.read(&values).unwrap(), [4, 8]);

    let stranger = gpu().fence().unwrap();
    assert_error(first.wait_on_gpu(&stranger), WrongDevice, &["shares nothing"]);
    assert_error(first.poll(&stranger), WrongDevice, &["shares nothing"]);
}
