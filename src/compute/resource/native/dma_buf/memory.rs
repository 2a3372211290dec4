//! Asks the kernel about the memory behind a descriptor.

use std::ffi::{c_int, c_void};
use std::fs::File;
use std::io::{self, Seek, SeekFrom};
use std::os::fd::{AsRawFd, BorrowedFd};

/// A dma-buf tells its size only by a seek to its end.
pub(super) fn len(fd: BorrowedFd<'_>) -> io::Result<u64> {
    let mut file = File::from(fd.try_clone_to_owned()?);
    // The duplicate shares the caller's position. A memfd has one, and a dma-buf refuses to tell.
    let position = file.stream_position().unwrap_or(0);
    let len = file.seek(SeekFrom::End(0))?;
    file.seek(SeekFrom::Start(position))?;
    Ok(len)
}

/// Checks that the memory can be mapped for reading and writing.
pub(super) fn check_mappable(fd: BorrowedFd<'_>) -> io::Result<()> {
    const PROT_READ_WRITE: c_int = 3;
    const MAP_SHARED: c_int = 1;
    unsafe extern "C" {
        #[cfg_attr(
            all(target_pointer_width = "32", any(target_env = "gnu", target_os = "android")),
            link_name = "mmap64"
        )]
        fn mmap(
            at: *mut c_void,
            len: usize,
            access: c_int,
            flags: c_int,
            fd: c_int,
            offset: i64,
        ) -> *mut c_void;
        fn munmap(at: *mut c_void, len: usize) -> c_int;
    }
    // SAFETY: the kernel chooses a free address, and nothing uses the mapping before it ends.
    unsafe {
        let start = mmap(std::ptr::null_mut(), 1, PROT_READ_WRITE, MAP_SHARED, fd.as_raw_fd(), 0);
        if start.addr() == usize::MAX {
            return Err(io::Error::last_os_error());
        }
        munmap(start, 1);
    }
    Ok(())
}
