//! Small helpers that several layers share.

use crate::error::{Result, error};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Locks a mutex whose data stays consistent through a panic.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Whether a list separated by white space holds exactly `name`.
pub(crate) fn lists(list: &str, name: &str) -> bool {
    list.split_ascii_whitespace().any(|item| item == name)
}

/// Splits `text` after its leading digits, and parses them.
pub(crate) fn leading_number(text: &str) -> Option<(u32, &str)> {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    Some((digits.parse().ok()?, rest))
}

/// An empty `Vec` with room for `len` elements, or an error in place of an abort.
pub(crate) fn room_for<T>(len: usize) -> Result<Vec<T>> {
    let mut items = Vec::new();
    let reserved = items.try_reserve_exact(len);
    reserved.map_err(|_| error!(OutOfMemory, "the CPU has no memory for {len} elements"))?;
    Ok(items)
}
