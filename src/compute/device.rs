//! `Device` and its builder.

use super::cache::Store;
use super::launch::Stamp;
use super::state::{Home, State, log_messages};
use super::{Gpu, ProgramCache};
use crate::context::{Adapter, Context, ContextBuilder, Granted};
use crate::error::{Result, error};
use crate::info::{DeviceInfo, Workaround, Workarounds};
use crate::sys::egl::{EGLContext, EGLDisplay};
use std::cell::RefCell;
use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

/// A GPU to compute on. All work goes through the guard that [`lock`](Self::lock) gives.
///
/// Clones are the same device. It can be sent to and shared between threads, which take turns.
#[derive(Clone)]
pub struct Device(Arc<Shared>);

struct Shared {
    state: RefCell<State>,
    debug: bool,
    /// After `state`, so that the state's objects are in the queue when this drops.
    home: Owner,
}

// SAFETY: only `Device::borrow_state` touches the cell, and only on the thread that holds the
// context's lock. The lock orders one thread's accesses before the next's.
unsafe impl Sync for Shared {}

// A user's code runs only between operations, so its panic leaves the state whole.
impl RefUnwindSafe for Shared {}

struct Owner(Arc<Home>);

impl Drop for Owner {
    fn drop(&mut self) {
        self.0.orphan();
    }
}

impl Device {
    /// Opens the best GPU, or a software driver if there is none.
    ///
    /// # Errors
    /// When no route gives OpenGL ES 3.1. The message lists each attempt.
    pub fn new() -> Result<Self> {
        Self::builder().build()
    }

    /// Starts to describe a device.
    pub fn builder() -> DeviceBuilder {
        DeviceBuilder::default()
    }

    /// Takes the device for this thread, waiting while another has it. Locking it again on the same
    /// thread succeeds. Threads that hold several devices at once must lock them in one order.
    ///
    /// # Errors
    /// When the device is lost, when EGL refuses, as it does while a GLX context is current, and in
    /// a forked child.
    pub fn lock(&self) -> Result<Gpu> {
        self.check_not_lost()?;
        let guard = self.context().lock(false).map_err(|error| self.home().note(error))?;
        Ok(Gpu::new(self.clone(), guard))
    }

    /// Like [`lock`](Self::lock), but gives `None` in place of waiting.
    pub fn try_lock(&self) -> Result<Option<Gpu>> {
        self.check_not_lost()?;
        let guard = self.context().try_lock(false).map_err(|error| self.home().note(error))?;
        Ok(guard.map(|guard| Gpu::new(self.clone(), guard)))
    }

    /// The driver's description.
    pub fn info(&self) -> &DeviceInfo {
        self.context().info()
    }

    /// Which of the builder's optional requests the driver accepted.
    pub fn granted(&self) -> Granted {
        self.context().granted()
    }

    /// The workarounds in force.
    pub fn workarounds(&self) -> Workarounds {
        self.context().workarounds()
    }

    /// Whether an operation has found the context lost. A lost device stays lost, with everything
    /// made from it; make a new one.
    pub fn is_lost(&self) -> bool {
        self.home().lost.get().is_some()
    }

    /// Checks that this device can use a buffer now. A library calls it on each argument before
    /// its first launch, so that a mistake changes nothing.
    ///
    /// # Errors
    /// When the buffer is another device's, is mapped, or is a slice that was out of range.
    pub fn check_buffer<T>(&self, buffer: &super::Buffer<T>) -> Result<()> {
        buffer.bytes.check_free(self.home())
    }

    /// Like [`check_buffer`](Self::check_buffer), for an image.
    pub fn check_image<F>(&self, image: &super::Image<F>) -> Result<()> {
        image.view.check(self.home())
    }

    /// The `EGLDisplay`, for making an `EGLImage`. Do not terminate it.
    pub fn raw_display(&self) -> EGLDisplay {
        self.context().raw_display()
    }

    /// The `EGLContext`, for making a context that shares with it. Do not destroy it.
    pub fn raw_context(&self) -> EGLContext {
        self.context().raw_context()
    }

    #[inline]
    pub(super) fn home(&self) -> &Arc<Home> {
        &self.0.home.0
    }

    #[inline]
    pub(super) fn context(&self) -> &Context {
        &self.home().context
    }

    fn check_not_lost(&self) -> Result<()> {
        self.home().lost.get().cloned().map_or(Ok(()), Err)
    }

    /// Makes the context active, with a guard of its own if this thread has none.
    #[cold]
    fn activate(&self) -> Result<Option<Gpu>> {
        match self.context().activate_if_held() {
            Some(activated) => activated.map(|()| None).map_err(|error| self.home().note(error)),
            None => self.lock().map(Some),
        }
    }

    /// Lends the state with the context active, whatever the device's health.
    #[inline]
    pub(super) fn borrow_state<T>(&self, work: impl FnOnce(&mut State) -> Result<T>) -> Result<T> {
        let own_guard = if self.context().is_active() { None } else { self.activate()? };
        let result = match self.0.state.try_borrow_mut() {
            Ok(mut state) => work(&mut state),
            Err(_) => Err(error!(Context, "the device cannot be used inside its own with_raw_gl")),
        };
        if self.0.debug {
            log_messages();
        }
        // Dropping the option as a whole would be a call, even for `None`.
        if let Some(guard) = own_guard {
            drop(guard);
        }
        result
    }

    /// Lends the state for any operation but a launch.
    pub(super) fn with_state<T>(&self, work: impl FnOnce(&mut State) -> Result<T>) -> Result<T> {
        self.borrow_state(|state| {
            state.enter()?;
            state.last_launch = Stamp::NO_LAUNCH;
            state.check_launches()?;
            work(state)
        })
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Device");
        fields.field("renderer", &self.info().renderer).field("lost", &self.is_lost());
        fields.finish_non_exhaustive()
    }
}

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
    pub fn limits(self, limits: crate::info::Limits) -> Self {
        self.with(|context| context.limits(limits))
    }

    /// Keeps compiled kernels and tuning results in `cache`.
    #[inline]
    pub fn cache(self, cache: &ProgramCache) -> Self {
        Self { cache: Some(Arc::new(cache.clone())), ..self }
    }

    /// Makes a device with a context of its own, leaving the thread's as it was.
    ///
    /// # Errors
    /// When no route gives OpenGL ES 3.1. The message lists each attempt.
    pub fn build(&self) -> Result<Device> {
        self.start(self.context.build()?)
    }

    /// Makes a device whose context shares buffers, textures and fences with the one that is
    /// current on this thread. It can then work on any thread.
    ///
    /// # Safety
    /// Other contexts of the group must not delete, resize or map the device's objects, or change
    /// its programs. The host must not terminate the display while the device or a resource lives.
    ///
    /// # Errors
    /// When no context is current, or the driver gives no ES 3.1 context that shares with it.
    pub unsafe fn share_with_current(&self) -> Result<Device> {
        self.start(self.context.build_shared()?)
    }

    /// Makes a device that works in the context that is current on this thread, and does not own
    /// it. It can be locked wherever the host has that context current.
    ///
    /// When the thread's last guard drops, the host's bindings and pixel-store state are as it left
    /// them, and the kernels' writes are visible to it. GL errors that the host left unread are
    /// discarded.
    ///
    /// # Safety
    /// The context must outlive the device and its resources, and must not be a no-error context.
    /// While a guard is alive, other code may use it only inside [`Gpu::with_raw_gl`]. The host must
    /// not delete, resize or map the device's objects.
    ///
    /// # Errors
    /// When no context is current, or it is older than OpenGL ES 3.1.
    pub unsafe fn adopt_current(&self) -> Result<Device> {
        self.start(self.context.adopt()?)
    }

    fn start(&self, context: Context) -> Result<Device> {
        let (home, debug) = (Home::new(context), self.context.wants_debug());
        let state = RefCell::new(State::new(home.clone(), self.cache.clone(), debug));
        let device = Device(Arc::new(Shared { state, debug, home: Owner(home) }));
        device.with_state(|state| state.start(debug))?;
        Ok(device)
    }
}
