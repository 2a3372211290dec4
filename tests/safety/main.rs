//! What safe code cannot break: the compute layer under leaks, panics, threads, loggers and forks.

#[path = "../support/mod.rs"]
mod support;

#[cfg(target_os = "linux")]
mod extremes;
#[cfg(unix)]
mod fork;
#[forbid(unsafe_code)]
mod guards;
#[forbid(unsafe_code)]
mod loggers;
#[forbid(unsafe_code)]
mod mappings;
mod thread_exit;
#[forbid(unsafe_code)]
mod threads;
#[forbid(unsafe_code)]
mod wrappers;

use gles_compute::Device;

fn device() -> Device {
    support::with_driver(Device::new())
}

fn on_another_thread<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| scope.spawn(work).join().unwrap())
}

/// Whether another thread can lock the device now. If it can, the device must work there.
fn is_free(device: &Device) -> bool {
    on_another_thread(|| device.try_lock().unwrap().inspect(support::assert_computes).is_some())
}
