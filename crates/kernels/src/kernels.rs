//! `Kernels`, and what it keeps between operations. The operations are beside their kernels.

use crate::Sizes;
use crate::variant::VariantKey;
use gles_compute::{Buffer, Device, Kernel};
use std::collections::{HashMap, HashSet};
use std::fmt;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The ready-made operations of one device.
///
/// Each operation takes buffers or slices that start at any element, overwrites its outputs, and
/// does not wait for the GPU. It locks the device if this thread has not. A wrong length, or an
/// output that overlaps another argument, is an error, and nothing is changed then.
///
/// Keep one for as long as the device: it holds the compiled kernels and the scratch memory. It
/// can be shared between threads.
pub struct Kernels {
    device: Device,
    kept: Mutex<Kept>,
}

/// What one operation leaves for the next.
#[derive(Default)]
pub(crate) struct Kept {
    pub compiled: HashMap<VariantKey, Kernel>,
    /// An operation's first request for scratch memory gets the first of these, and so on.
    pub scratch: Vec<Buffer<u32>>,
    /// The sizes that replace the defaults, by the name of the tunable.
    pub sizes: HashMap<&'static str, Sizes>,
    /// The tunables that operations have asked for, which shows the tuner what its work depends on.
    pub tunables_used: HashSet<&'static str>,
}

impl Kernels {
    /// The operations of `device`. Each kernel is compiled when it is first needed.
    pub fn new(device: &Device) -> Self {
        Self { device: device.clone(), kept: Mutex::default() }
    }

    /// The device that the operations run on.
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// The bytes of GPU memory that are kept for the operations' intermediate results. It grows to
    /// what the largest operation so far has needed.
    pub fn scratch_bytes(&self) -> usize {
        self.kept().scratch.iter().map(|words| words.len() * size_of::<u32>()).sum()
    }

    /// Frees the scratch memory. A recorded sequence keeps the part that it uses.
    pub fn release_scratch(&self) {
        let scratch = std::mem::take(&mut self.kept().scratch);
        drop(scratch);
    }

    /// Hold this only briefly, and never while locking the device.
    pub(crate) fn kept(&self) -> MutexGuard<'_, Kept> {
        // Each change is one insertion, so a panic leaves nothing half done.
        self.kept.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Kernels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Kernels").field("device", &self.device).finish_non_exhaustive()
    }
}
