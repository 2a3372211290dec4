//! `DeviceBuilder`: chooses a GPU and a kind of context.

use super::Device;
use crate::compute::backend::{Backend, ObjectOwner};
use crate::compute::inspect::Inspector;
use crate::compute::kernel::{ProgramCache, Store};
use crate::compute::queue::Queue;
use crate::context::{Adapter, Context, ContextBuilder};
use crate::error::Result;
use crate::info::{Limits, Workaround};
use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

/// Describes a [`Device`].
///
/// ```
/// let device = gles_compute::Device::builder().low_priority(true).build()?;
/// println!("{}", device.info().renderer);
/// # Ok::<(), gles_compute::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct DeviceBuilder {
    context: ContextBuilder,
    cache: Option<Arc<dyn Store>>,
    inspector: Option<SharedInspector>,
}

#[derive(Clone)]
struct SharedInspector(Arc<dyn Inspector>);

// An inspector is `Sync`, so it already guards its state against a panic on another thread.
impl RefUnwindSafe for SharedInspector {}
impl UnwindSafe for SharedInspector {}

impl fmt::Debug for SharedInspector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Inspector")
    }
}

impl DeviceBuilder {
    fn with(self, change: impl FnOnce(ContextBuilder) -> ContextBuilder) -> Self {
        Self { context: change(self.context), ..self }
    }

    /// Tries only this one of the [`adapters`](crate::adapters).
    pub fn adapter(self, adapter: Adapter) -> Self {
        self.with(|context| context.adapter(adapter))
    }

    /// Whether a driver that runs on the CPU will do when there is no GPU. By default it will.
    pub fn allow_software(self, allow: bool) -> Self {
        self.with(|context| context.allow_software(allow))
    }

    /// Whether to ask for robust access and reset reports. On by default.
    pub fn robust_access(self, robust: bool) -> Self {
        self.with(|context| context.robust_access(robust))
    }

    /// Whether to send the driver's messages to `log`, with the target `gles_compute::driver`, and
    /// to check for a GL error after each launch, as debug builds do.
    pub fn debug(self, debug: bool) -> Self {
        self.with(|context| context.debug(debug))
    }

    /// Whether to ask that other contexts' work, such as the UI's, go first.
    pub fn low_priority(self, low: bool) -> Self {
        self.with(|context| context.low_priority(low))
    }

    /// Turns a workaround on or off, whatever the GPU.
    pub fn workaround(self, workaround: Workaround, enabled: bool) -> Self {
        self.with(|context| context.workaround(workaround, enabled))
    }

    /// Holds the device to the stricter of its own limits and these, so that what would exceed a
    /// phone's limit fails here too. Each call adds to the earlier ones.
    ///
    /// ```
    /// use gles_compute::{Device, ErrorKind, info::Limits};
    ///
    /// let gpu = Device::builder().limits(Limits::portable()).build()?.lock()?;
    /// let too_wide = gpu.kernel("layout(local_size_x = 256) in; void main() {}");
    /// assert_eq!(too_wide.unwrap_err().kind(), ErrorKind::Limit);
    /// # Ok::<(), gles_compute::Error>(())
    /// ```
    pub fn limits(self, limits: Limits) -> Self {
        self.with(|context| context.limits(limits))
    }

    /// Keeps compiled kernels and tuning results in `cache`.
    pub fn cache(self, cache: &ProgramCache) -> Self {
        Self { cache: Some(Arc::new(cache.clone())), ..self }
    }

    /// Shows each launch to `inspector` before the driver sees it, in place of any earlier inspector.
    /// The `Checker` of `gles-compute-check` is one.
    pub fn inspector(self, inspector: impl Inspector) -> Self {
        Self { inspector: Some(SharedInspector(Arc::new(inspector))), ..self }
    }

    /// Makes a device with a context of its own, leaving the thread's as it was.
    ///
    /// # Errors
    /// When no display gives OpenGL ES 3.1. The message lists each attempt.
    pub fn build(&self) -> Result<Device> {
        self.start(self.context.build()?)
    }

    /// Makes a device whose context shares buffers, textures and fences with the one that is
    /// current on this thread. It can then work on any thread.
    ///
    /// # Safety
    /// Other contexts of the group must not delete, resize or map the device's objects, or change
    /// its programs. The host app must not terminate the display while the device or a resource lives.
    ///
    /// # Errors
    /// When no context is current, or the driver gives no ES 3.1 context that shares with it.
    pub unsafe fn share_with_current(&self) -> Result<Device> {
        self.start(self.context.build_shared()?)
    }

    /// Makes a device that works in the context that is current on this thread, and does not own
    /// it. It can be locked wherever the host app has that context current.
    ///
    /// When the thread's last guard drops, the host app's bindings and pixel-store state are as it left
    /// them, and the kernels' writes are visible to it. GL errors that the host app left unread are
    /// discarded.
    ///
    /// # Safety
    /// The context must outlive the device and its resources, and must not be a no-error context.
    /// While a guard is alive, other code may use it only inside [`Gpu::with_raw_gl`](super::Gpu::with_raw_gl). The host app must
    /// not delete, resize or map the device's objects.
    ///
    /// # Errors
    /// When no context is current, or it is older than OpenGL ES 3.1.
    pub unsafe fn adopt_current(&self) -> Result<Device> {
        self.start(self.context.adopt()?)
    }

    fn start(&self, context: Context) -> Result<Device> {
        let debug = self.context.wants_debug();
        let backend = Backend::new(ObjectOwner::new(context), debug);
        let inspector = self.inspector.clone().map(|shared| shared.0);
        let device = Device::from_queue(Queue::new(backend, self.cache.clone(), inspector), debug);
        device.with_backend(|backend| backend.start(debug))?;
        Ok(device)
    }
}
