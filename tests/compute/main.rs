//! The compute layer on a real driver. These tests run on any driver that executes.

#[path = "../support/mod.rs"]
mod support;

mod advice;
mod binding;
mod buffers;
mod cache;
mod cache_format;
mod copies;
mod costs;
mod devices;
#[cfg(any(target_os = "linux", target_os = "android"))]
mod frames;
mod gc_kernel;
mod held_limits;
mod images;
mod indirect;
mod inspectors;
mod interop;
mod launches;
mod layouts;
mod lengths;
mod packed;
mod parameter_errors;
mod parameters;
mod pending;
mod preprocessing;
mod profiles;
mod random_layouts;
mod reflection;
mod self_test;
mod sequences;
mod shared_bindings;
mod shared_memory;
mod slices;
mod sources;
mod splitting;
mod timer;
mod tuner;

use gles_compute::info::Limits;
use gles_compute::{Device, Gpu};

/// A locked device of the test's own.
fn gpu() -> Gpu {
    support::with_driver(Device::new().and_then(|device| device.lock()))
}

fn held_to(limits: Limits) -> Gpu {
    support::with_driver(Device::builder().limits(limits).build().and_then(|device| device.lock()))
}
