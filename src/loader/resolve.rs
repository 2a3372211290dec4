//! Turns a command's name into an address.

use super::report::{self, Route};
use super::{SkipReason, libraries, native_window, skip};
use std::ffi::{CStr, CString, c_char, c_void};
use std::ptr::{self, NonNull};
use std::sync::atomic::{AtomicBool, AtomicPtr, Ordering};

/// One command's entry in the table, resolved on its first call.
struct Slot {
    address: AtomicPtr<c_void>,
    missing: AtomicBool,
}

/// A slot for each command of one API. It starts as zeros, so it takes no room in the program's file.
pub(crate) struct Table<const LEN: usize>([Slot; LEN]);

impl<const LEN: usize> Table<LEN> {
    pub(crate) const fn new() -> Self {
        Self([const { Slot::unresolved() }; LEN])
    }

    /// `names` is the command's name, then its aliases, separated by spaces.
    #[inline]
    pub(crate) fn address(&self, index: usize, names: &'static str) -> Option<NonNull<c_void>> {
        let slot = &self.0[index];
        match NonNull::new(slot.address.load(Ordering::Acquire)) {
            Some(address) => Some(address),
            None => slot.resolve(names),
        }
    }
}

impl Slot {
    const fn unresolved() -> Self {
        Self { address: AtomicPtr::new(ptr::null_mut()), missing: AtomicBool::new(false) }
    }

    // Threads that race here find the same address, so none has to wait.
    #[cold]
    fn resolve(&self, names: &'static str) -> Option<NonNull<c_void>> {
        if !self.missing.load(Ordering::Relaxed) {
            if let Some(address) = look_up(names) {
                self.address.store(address.as_ptr(), Ordering::Release);
                return Some(address);
            }
            self.missing.store(true, Ordering::Relaxed);
        }
        skip(first(names), SkipReason::Missing);
        None
    }
}

fn first(names: &str) -> &str {
    names.split_ascii_whitespace().next().unwrap_or(names)
}

fn find(name: &CStr) -> Option<(NonNull<c_void>, Route)> {
    if name.to_bytes().starts_with(b"AHardwareBuffer_") {
        return Some((native_window().ok()?.symbol(name)?, Route::NativeWindowLibrary));
    }
    let libraries = libraries();
    let egl = libraries.egl.as_ref()?;
    let (library, route) = match name.to_bytes().starts_with(b"egl") {
        true => (Some(egl), Route::EglLibrary),
        false => (libraries.gles.as_ref(), Route::GlesLibrary),
    };
    if let Some(address) = library.and_then(|library| library.symbol(name)) {
        return Some((address, route));
    }
    type GetProcAddress = unsafe extern "system" fn(*const c_char) -> *mut c_void;
    let entry = egl.symbol(c"eglGetProcAddress")?;
    // SAFETY: this is the signature of eglGetProcAddress, and the name is a C string.
    let address =
        unsafe { std::mem::transmute::<NonNull<c_void>, GetProcAddress>(entry)(name.as_ptr()) };
    Some((NonNull::new(address)?, Route::GetProcAddress))
}

fn look_up(names: &str) -> Option<NonNull<c_void>> {
    let found = names.split_ascii_whitespace().find_map(|name| {
        let (address, route) = find(&CString::new(name).ok()?)?;
        Some((address, route, name))
    });
    report::record(first(names), found.map(|(_, route, name)| (route, name)));
    found.map(|(address, ..)| address)
}

/// Whether `name` itself has an address.
pub(crate) fn resolves(name: &str) -> bool {
    CString::new(name).is_ok_and(|name| find(&name).is_some())
}

/// The address of an EGL or GL command, or null, by the routes that the crate itself uses.
///
/// This is the loader function that other bindings ask for, as in
/// `glow::Context::from_loader_function(get_proc_address)`. An address proves nothing, since
/// libglvnd has a stub for every `gl*` name: ask the context for its version and extensions.
pub fn get_proc_address(name: &str) -> *const c_void {
    const ALIASES: &str = include_str!(concat!(env!("OUT_DIR"), "/aliases.txt"));
    if name.contains(char::is_whitespace) {
        return ptr::null();
    }
    let names = ALIASES.lines().find(|names| first(names) == name).unwrap_or(name);
    look_up(names).map_or(ptr::null(), |address| address.as_ptr())
}
