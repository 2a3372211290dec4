//! The front door: `Device`, `Gpu`, and the handles that run work on them.
//!
//! Methods here check their arguments and hand the work to the modules below.

mod buffers;
mod builder;
mod completion;
mod copies;
mod fences;
mod gpu;
mod images;
mod imports;
mod kernels;
mod launch;
mod mapping;
#[cfg(unix)]
mod native;
mod pending;
mod sequence;
mod timing;

pub use builder::DeviceBuilder;
pub use gpu::Gpu;
pub use launch::Launch;
pub use pending::Pending;
pub use sequence::Sequence;
pub use timing::PendingTiming;

use super::backend::{Backend, ObjectOwner, log_messages};
use super::command::Command;
use super::queue::Queue;
use super::resource::{Buffer, Image};
use crate::context::{Context, Granted};
use crate::error::{Result, error};
use crate::info::{DeviceInfo, Workarounds};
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
    queue: RefCell<Queue>,
    debug: bool,
    /// After `queue`, so that the queue's objects have been dropped when this drops.
    owner: OrphanOnDrop,
}

// SAFETY: only `Device::borrow_queue` touches the cell, and only on the thread that holds the
// context's lock. The lock orders one thread's accesses before the next's.
unsafe impl Sync for Shared {}

// A user's code runs only between commands, so its panic leaves the queue whole.
impl RefUnwindSafe for Shared {}

/// Tells the owner that the device has gone, though resources may keep the owner alive.
struct OrphanOnDrop(Arc<ObjectOwner>);

impl Drop for OrphanOnDrop {
    fn drop(&mut self) {
        self.0.orphan();
    }
}

impl Device {
    /// Opens the best GPU, or a software driver if there is none.
    ///
    /// # Errors
    /// When no display gives OpenGL ES 3.1. The message lists each attempt.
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
        self.owner().check_not_lost()?;
        let guard = self.context().lock(false).map_err(|error| self.owner().note(error))?;
        Ok(Gpu::new(self.clone(), guard))
    }

    /// Like [`lock`](Self::lock), but gives `None` in place of waiting.
    pub fn try_lock(&self) -> Result<Option<Gpu>> {
        self.owner().check_not_lost()?;
        let guard = self.context().try_lock(false).map_err(|error| self.owner().note(error))?;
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
        self.owner().check_not_lost().is_err()
    }

    /// Checks that this device can use a buffer now. A library calls it on each argument before
    /// its first launch, so that a mistake changes nothing.
    ///
    /// # Errors
    /// When the buffer is another device's, is mapped, or is a slice that was out of range.
    pub fn check_buffer<T>(&self, buffer: &Buffer<T>) -> Result<()> {
        buffer.view.check_usable(self.owner())
    }

    /// Like [`check_buffer`](Self::check_buffer), for an image.
    pub fn check_image<F>(&self, image: &Image<F>) -> Result<()> {
        image.view.check(self.owner())
    }

    /// The `EGLDisplay`, for making an `EGLImage`. Do not terminate it.
    pub fn raw_display(&self) -> EGLDisplay {
        self.context().raw_display()
    }

    /// The `EGLContext`, for making a context that shares with it. Do not destroy it.
    pub fn raw_context(&self) -> EGLContext {
        self.context().raw_context()
    }

    fn from_queue(queue: Queue, debug: bool) -> Self {
        let owner = OrphanOnDrop(queue.backend.owner.clone());
        Self(Arc::new(Shared { queue: RefCell::new(queue), debug, owner }))
    }

    fn owner(&self) -> &Arc<ObjectOwner> {
        &self.0.owner.0
    }

    fn context(&self) -> &Context {
        &self.owner().context
    }

    /// Makes the context current. If this thread has no guard of the device, it gives one.
    #[cold]
    fn activate(&self) -> Result<Option<Gpu>> {
        match self.context().activate_if_held() {
            Some(activated) => activated.map(|()| None).map_err(|error| self.owner().note(error)),
            None => self.lock().map(Some),
        }
    }

    /// Lends the queue with the context current, even if the device is lost.
    fn borrow_queue<T>(&self, work: impl FnOnce(&mut Queue) -> Result<T>) -> Result<T> {
        let _guard = if self.context().is_active() { None } else { self.activate()? };
        let result = match self.0.queue.try_borrow_mut() {
            Ok(mut queue) => work(&mut queue),
            Err(_) => Err(error!(
                Context,
                "the device cannot be used inside its own with_raw_gl or inspector"
            )),
        };
        if self.0.debug {
            log_messages();
        }
        result
    }

    /// Gives the device one command.
    #[inline]
    fn submit(&self, command: Command<'_>) -> Result<()> {
        self.borrow_queue(|queue| {
            queue.backend.enter()?;
            queue.submit(command)
        })
    }

    /// Lends the queue for anything but a command. Errors that earlier dispatches raised are taken
    /// first, so that `work` is not blamed for them.
    pub(super) fn with_queue<T>(&self, work: impl FnOnce(&mut Queue) -> Result<T>) -> Result<T> {
        self.borrow_queue(|queue| {
            queue.backend.enter()?;
            queue.backend.check_dispatches()?;
            work(queue)
        })
    }

    fn with_backend<T>(&self, work: impl FnOnce(&mut Backend) -> Result<T>) -> Result<T> {
        self.with_queue(|queue| work(&mut queue.backend))
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Device");
        fields.field("renderer", &self.info().renderer).field("lost", &self.is_lost());
        fields.finish_non_exhaustive()
    }
}
