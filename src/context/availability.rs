//! Finds out, once, whether this machine can compute.

use super::Context;
use crate::error::{Result, error};
use crate::info::DeviceInfo;
use crate::wrap::fork;
use once_cell::sync::OnceCell;
use std::{sync::Arc, thread};

/// What an attempt to make a context found.
struct Probe {
    usable: Result<Arc<DeviceInfo>>,
    first_seen: Option<Arc<DeviceInfo>>,
}

fn run() -> Probe {
    let _muted = crate::loader::mute_this_thread();
    let mut first_seen = None;
    let usable = Context::builder().search(&mut first_seen).map(|context| context.info);
    crate::egl::release_thread();
    Probe { usable, first_seen }
}

/// Runs the probe once. It has a thread of its own, which leaves the caller's context, API and errors alone.
fn probe() -> Result<&'static Probe> {
    static PROBE: OnceCell<Probe> = OnceCell::new();
    fork::refuse_in_child()?;
    PROBE.get_or_try_init(|| {
        let thread = thread::Builder::new().spawn(run);
        let thread =
            thread.map_err(|cause| error!(Unavailable, "cannot start the probe: {cause}"))?;
        thread.join().map_err(|_| error!(Unavailable, "the probe panicked"))
    })
}

/// Whether an OpenGL ES 3.1 context can really be made, with the commands that compute needs.
///
/// The answer is computed once. It prints nothing, never panics, and leaves the calling thread's
/// context as it was. [`availability`] says why not.
///
/// It makes a context and destroys it. A program that wants a [`Device`](crate::Device) at once can
/// save that time by making the device, which fails for the same reasons.
pub fn is_gles31_available() -> bool {
    probe().is_ok_and(|probe| probe.usable.is_ok())
}

/// The driver that [`is_gles31_available`] found.
///
/// # Errors
/// When there is none. The message gives the reason for each library, display and context tried.
pub fn availability() -> Result<DeviceInfo> {
    probe()?.usable.clone().map(Arc::unwrap_or_clone)
}

/// The driver that the probe reached, even an ES 2.0 or 3.0 one that cannot compute.
pub fn driver_info() -> Option<DeviceInfo> {
    let probe = probe().ok()?;
    probe.usable.as_deref().ok().or(probe.first_seen.as_deref()).cloned()
}
