//! Converts between Rust's slices and strings and C's.

use crate::loader::{SkipReason, skip};
use std::ffi::{CStr, CString, c_char};

/// How many whole groups `len` items make, if a C integer can say so.
pub(crate) fn count<T: TryFrom<usize>>(len: usize, group: usize) -> Option<T> {
    T::try_from(len / group).ok().filter(|_| len.is_multiple_of(group))
}

pub(crate) fn c_string(text: &str) -> Option<CString> {
    CString::new(text).ok()
}

/// # Safety
/// `text` is null or a C string.
pub(crate) unsafe fn driver_string(text: *const c_char) -> Option<String> {
    // SAFETY: the pointer is not null, so it is a C string.
    (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned())
}

#[cold]
pub(crate) fn refuse(command: &'static str) {
    skip(command, SkipReason::BadArgument);
}

/// Passes `allowed` on, and records `command` as skipped if it is false.
pub(crate) fn permits(command: &'static str, allowed: bool) -> bool {
    or_refuse(command, allowed.then_some(())).is_some()
}

/// Passes `value` on, and records `command` as skipped if there is none.
pub(crate) fn or_refuse<T>(command: &'static str, value: Option<T>) -> Option<T> {
    if value.is_none() {
        refuse(command);
    }
    value
}
