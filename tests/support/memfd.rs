//! Memory with a descriptor, which software drivers take for a dma-buf.

use rustix::fs::{MemfdFlags, memfd_create};
use std::fs::File;
use std::os::unix::fs::FileExt;

pub fn memfd(bytes: &[u8]) -> File {
    let file = File::from(memfd_create("frame", MemfdFlags::CLOEXEC).unwrap());
    file.write_all_at(bytes, 0).unwrap();
    file
}

/// Only a test that has its process to itself gets a steady count.
pub fn open_descriptors() -> usize {
    std::fs::read_dir("/proc/self/fd").unwrap().count()
}
