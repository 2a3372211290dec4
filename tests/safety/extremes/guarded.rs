//! Memory between two pages that cannot be touched, so that an overrun ends the process.

use std::ptr::null_mut;

/// Wider than any page, and than the rows by which a small transfer can miss its slice.
const GUARD: usize = 1 << 20;

/// Zeroed pages that cost nothing until they are touched.
pub struct Guarded {
    mapping: *mut u8,
    len: usize,
}

impl Guarded {
    pub fn new(at_least: usize) -> Self {
        let len = at_least.next_multiple_of(1 << 16);
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
        // SAFETY: this makes a new mapping, and opens only its middle.
        unsafe {
            let mapping = libc::mmap(null_mut(), len + 2 * GUARD, libc::PROT_NONE, flags, -1, 0);
            assert_ne!(mapping, libc::MAP_FAILED);
            let access = libc::PROT_READ | libc::PROT_WRITE;
            assert_eq!(libc::mprotect(mapping.add(GUARD), len, access), 0);
            Self { mapping: mapping.cast(), len }
        }
    }

    /// `count` numbers that touch the guard after them, or else the one before.
    pub fn slice<T: gles_compute::gl::Plain>(&mut self, count: usize, at_end: bool) -> &mut [T] {
        let spare = self.len.checked_sub(count * size_of::<T>()).expect("too long a slice");
        let offset = GUARD + if at_end { spare } else { 0 };
        // SAFETY: the range is in the open middle and aligned, and any bytes are a `Plain` value.
        unsafe { std::slice::from_raw_parts_mut(self.mapping.add(offset).cast(), count) }
    }
}

impl Drop for Guarded {
    fn drop(&mut self) {
        // SAFETY: no slice outlives its borrow of `self`.
        unsafe { libc::munmap(self.mapping.cast(), self.len + 2 * GUARD) };
    }
}
