//! Keeps compiled kernels and tuning results on disk.

mod entry;
mod folder;
mod programs;

use super::Linked;
use crate::compute::backend::Backend;
use entry::Topic;
use std::fmt;
use std::panic::RefUnwindSafe;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A folder of compiled kernels and [tuning](crate::Tuner) results, for
/// [`DeviceBuilder::cache`](crate::DeviceBuilder::cache).
///
/// Entries are keyed on the driver's strings and the final source. Several devices and processes
/// may share a folder. An entry that is damaged, foreign or rejected, and a folder that is full or
/// read-only, cost a compile and nothing else.
///
/// The driver runs what it finds there, so use a folder that only the app can write to.
///
/// ```
/// use gles_compute::{Device, ProgramCache};
///
/// # let folder = tempfile::tempdir().unwrap();
/// let cache = ProgramCache::new(folder.path());
/// let gpu = Device::builder().cache(&cache).build()?.lock()?;
/// gpu.kernel("layout(local_size_x = 1) in; void main() {}")?;
/// println!("{:?}", cache.stats());
/// # Ok::<(), gles_compute::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct ProgramCache {
    folder: PathBuf,
    max_bytes: u64,
    counters: Arc<Counters>,
}

#[derive(Debug, Default)]
struct Counters {
    hits: AtomicU64,
    misses: AtomicU64,
    failed_writes: AtomicU64,
}

/// What a [`ProgramCache`] and its clones have done. All stay 0 on a driver whose binaries are not
/// cached.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CacheStats {
    /// Kernels that were reloaded.
    pub hits: u64,
    /// Kernels that had to be compiled.
    pub misses: u64,
    /// Entries that could not be stored.
    pub failed_writes: u64,
}

impl ProgramCache {
    /// A cache of at most 32 MiB in `folder`, which is made when first needed.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), max_bytes: 32 << 20, counters: Arc::default() }
    }

    /// Sets the most that the entries may hold. Those used longest ago go first.
    pub fn max_bytes(self, max_bytes: u64) -> Self {
        Self { max_bytes, ..self }
    }

    /// The counts so far.
    pub fn stats(&self) -> CacheStats {
        let Counters { hits, misses, failed_writes } = &*self.counters;
        let [hits, misses, failed_writes] =
            [hits, misses, failed_writes].map(|count| count.load(Relaxed));
        CacheStats { hits, misses, failed_writes }
    }
}

/// A [`ProgramCache`] behind a pointer, so that a program with no cache links no file code.
pub(crate) trait Store: fmt::Debug + Send + Sync + RefUnwindSafe {
    /// Whether this driver's binaries can be cached.
    fn holds_programs(&self, backend: &Backend) -> bool;
    fn load_program(&self, backend: &mut Backend, glsl: &str) -> Option<Linked>;
    fn store_program(&self, backend: &mut Backend, glsl: &str, linked: &Linked);
    fn load_tuning(&self, backend: &Backend, question: &str) -> Option<[u32; 3]>;
    fn store_tuning(&self, backend: &Backend, question: &str, local_size: [u32; 3]);
}

impl Store for ProgramCache {
    fn holds_programs(&self, backend: &Backend) -> bool {
        programs::can_be_cached(backend)
    }

    fn load_program(&self, backend: &mut Backend, glsl: &str) -> Option<Linked> {
        let key = entry::key(backend.info(), glsl);
        let linked = self.load(Topic::Program, &key, |payload| programs::reload(backend, payload));
        if linked.is_some() { &self.counters.hits } else { &self.counters.misses }
            .fetch_add(1, Relaxed);
        linked
    }

    fn store_program(&self, backend: &mut Backend, glsl: &str, linked: &Linked) {
        match programs::payload(backend, linked) {
            Some(payload) => {
                self.store(Topic::Program, &entry::key(backend.info(), glsl), &payload)
            }
            None => _ = self.counters.failed_writes.fetch_add(1, Relaxed),
        }
    }

    fn load_tuning(&self, backend: &Backend, question: &str) -> Option<[u32; 3]> {
        self.load(Topic::Tuning, &entry::key(backend.info(), question), |payload| {
            match payload.as_chunks() {
                (&[x, y, z], []) => Some([x, y, z].map(u32::from_le_bytes)),
                _ => None,
            }
        })
    }

    fn store_tuning(&self, backend: &Backend, question: &str, local_size: [u32; 3]) {
        let payload = local_size.map(u32::to_le_bytes);
        self.store(Topic::Tuning, &entry::key(backend.info(), question), payload.as_flattened());
    }
}
