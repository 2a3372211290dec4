//! Reads, writes and evicts the files of a cache's folder.

use super::ProgramCache;
use super::entry::{self, Topic};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::{Duration, SystemTime};

/// The extension of a file that is still being written.
const PARTIAL: &str = "glc-partial";
/// After this long, such a file's writer has died.
const ABANDONED: Duration = Duration::from_secs(600);

impl ProgramCache {
    pub(super) fn load<T>(
        &self,
        topic: Topic,
        key: &[u8],
        accept: impl FnOnce(&[u8]) -> Option<T>,
    ) -> Option<T> {
        let path = self.folder.join(entry::file_name(topic, key));
        // Opening anything but a file could block.
        let len = fs::metadata(&path)
            .ok()
            .filter(|found| found.is_file() && found.len() <= self.max_bytes)?
            .len();
        let mut file = File::open(&path).ok()?;
        let mut bytes = vec![0; len.try_into().ok()?];
        file.read_exact(&mut bytes).ok()?;
        let accepted = accept(entry::decode(&bytes, key)?)?;
        // Eviction goes by this time. A read-only folder refuses, and never evicts either.
        _ = file.set_modified(SystemTime::now());
        Some(accepted)
    }

    pub(super) fn store(&self, topic: Topic, key: &[u8], payload: &[u8]) {
        let bytes = entry::encode(key, payload);
        let path = self.folder.join(entry::file_name(topic, key));
        if bytes.len() as u64 > self.max_bytes || self.replace(&path, &bytes).is_err() {
            self.counters.failed_writes.fetch_add(1, Relaxed);
        }
        _ = self.evict(&path);
    }

    /// Writes beside `path` and renames, so that a reader sees the old file or the new.
    fn replace(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        static WRITES: AtomicU32 = AtomicU32::new(0);
        fs::create_dir_all(&self.folder)?;
        let writer = format!("{}-{}.{PARTIAL}", std::process::id(), WRITES.fetch_add(1, Relaxed));
        let partial = path.with_extension(writer);
        let written = File::create_new(&partial)?.write_all(bytes);
        written
            .and_then(|()| fs::rename(&partial, path))
            .inspect_err(|_| _ = fs::remove_file(&partial))
    }

    /// Removes entries, oldest first, until the rest fit. Files of any other kind are left alone.
    fn evict(&self, newest: &Path) -> io::Result<()> {
        let (mut entries, mut total) = (Vec::new(), 0u64);
        for item in fs::read_dir(&self.folder)?.flatten() {
            let path = item.path();
            let is = |extension: &str| path.extension().is_some_and(|found| found == extension);
            // Another process may have removed it since it was listed.
            let Ok((len, used)) =
                item.metadata().and_then(|found| Ok((found.len(), found.modified()?)))
            else {
                continue;
            };
            if is(PARTIAL) && used.elapsed().is_ok_and(|age| age > ABANDONED) {
                _ = fs::remove_file(path);
            } else if Topic::ALL.iter().any(|topic| is(topic.extension())) {
                total = total.saturating_add(len);
                entries.push((path == newest, used, len, path));
            }
        }
        if total > self.max_bytes {
            entries.sort_unstable();
            for (.., len, path) in entries {
                if total > self.max_bytes {
                    _ = fs::remove_file(path);
                    total = total.saturating_sub(len);
                }
            }
        }
        Ok(())
    }
}
