//! Threads that exit with a device locked, whatever the order in which their thread-locals end.
//!
//! Android keeps thread-locals in pthread keys, which end in the order of their first use in the
//! process. So each case has a process of its own. CI's `armv7` stage builds them in that way.

use crate::support::{adder, assert_computes, child};
use crate::{device, on_another_thread};
use gles_compute::sys::egl::*;
use gles_compute::{Buffer, Device, Gpu, egl, gl};
use std::cell::RefCell;
use std::mem::forget;
use std::sync::mpsc::{Sender, channel};

/// This locks on the test's own thread. A new thread may get the address of the one that has exited,
/// and Mesa would then take it for the context's owner.
fn assert_free(device: &Device) {
    assert_computes(&device.try_lock().unwrap().unwrap());
}

/// Makes a context current without a guard, as a host app does.
fn make_another_context_current() {
    let display = egl::get_surfaceless_display().or_else(egl::get_display).unwrap();
    egl::initialize(display).unwrap();
    let wanted = [(EGL_RENDERABLE_TYPE, EGL_OPENGL_ES3_BIT), (EGL_SURFACE_TYPE, 0)];
    let config = egl::choose_config(display, &wanted)[0];
    let context = egl::create_context(display, config, &[(EGL_CONTEXT_MAJOR_VERSION, 3)]).unwrap();
    egl::make_current(display, None, None, Some(&context));
}

#[test]
fn a_sharing_device_is_unlocked_when_its_thread_exits() {
    child("only").run(|| {
        make_another_context_current();
        // SAFETY: the other context touches nothing of the device's.
        let device = unsafe { Device::builder().share_with_current() }.unwrap();
        on_another_thread(|| forget(device.lock().unwrap()));
        assert_free(&device);
    });
}

/// Tries to switch contexts under a guard while its thread exits, and then computes.
struct Switcher {
    gpu: Gpu,
    values: Buffer<u32>,
    report: Sender<gles_compute::Result<Vec<u32>>>,
}

impl Drop for Switcher {
    fn drop(&mut self) {
        make_another_context_current();
        let added = adder(&self.gpu, &self.values, 1).run(1);
        _ = self.report.send(added.and_then(|()| self.gpu.read(&self.values)));
    }
}

thread_local! {
    static SWITCHER: RefCell<Option<Switcher>> = const { RefCell::new(None) };
}

#[test]
fn a_destructor_that_switches_contexts_does_not_misdirect_a_device() {
    child("only").run(|| {
        // This puts the switcher between the record of the active context and the stack of guards.
        gl::flush();
        SWITCHER.set(None);
        let (device, (report, reports)) = (device(), channel());
        on_another_thread(|| {
            let gpu = device.lock().unwrap();
            let values = gpu.buffer(&[1]).unwrap();
            SWITCHER.set(Some(Switcher { gpu, values, report }));
        });
        assert_eq!(reports.recv().unwrap().unwrap(), [2]);
        assert_free(&device);
    });
}
