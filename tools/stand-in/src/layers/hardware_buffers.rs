//! Android's libnativewindow, and `GL_EXT_external_buffer`. References are counted, and a use that
//! a buffer's description does not allow is a violation.

use super::contexts as next;
use crate::api::*;
use crate::inspect::bound_buffer;
use crate::mesa;
use crate::state::{self, Driver, Kind, Object, egl_fails, refuse, violation};
pub use next::*;
use std::ptr::null_mut;

// The values of the NDK's hardware_buffer.h, written out here so that they check the crate's.
pub(super) const FORMAT_BLOB: u32 = 0x21;
pub(super) const USAGE_GPU_SAMPLED_IMAGE: u64 = 1 << 8;
const USAGE_GPU_DATA_BUFFER: u64 = 1 << 24;
const ENOMEM: i32 = 12;
const EINVAL: i32 = 22;
/// A client buffer is not its hardware buffer, but lies this far into it.
const CLIENT_OFFSET: usize = 8;

/// The NDK's `AHardwareBuffer_Desc`.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Description {
    pub width: u32,
    pub height: u32,
    pub layers: u32,
    pub format: u32,
    pub usage: u64,
    pub stride: u32,
    pub rfu0: u32,
    pub rfu1: u64,
}

#[derive(Clone, Debug)]
pub(crate) struct HardwareBuffer {
    pub description: Description,
    /// What each import starts with, in tight rows.
    pub bytes: Vec<u8>,
    references: usize,
    /// The GL buffers that use it, or that were deleted since the GPU was last waited for.
    gl_buffers: Vec<Object>,
}

impl Driver {
    /// Makes a hardware buffer with one reference, as a camera would.
    pub fn new_hardware_buffer(&mut self, description: Description, bytes: &[u8]) -> *mut c_void {
        // Addresses are not reused, so a use after the last release is noticed.
        let address = 0x1000 + 16 * self.hardware_buffers.len();
        let description =
            Description { stride: description.width.next_multiple_of(64), ..description };
        let (bytes, gl_buffers) = (bytes.to_vec(), Vec::new());
        let buffer = HardwareBuffer { description, bytes, references: 1, gl_buffers };
        self.hardware_buffers.insert(address, buffer);
        self.objects.insert((0, Kind::HardwareBuffer, address as u64));
        address as _
    }

    /// The references that callers hold. An `EGLImage`'s own is not among them.
    pub fn references(&self, buffer: *mut c_void) -> usize {
        self.hardware_buffers[&buffer.addr()].references
    }

    /// Does what `AHardwareBuffer_release` does.
    pub fn release_hardware_buffer(&mut self, raw: *mut c_void) {
        let Some(buffer) = self.live_hardware_buffer(raw.addr()) else { return };
        buffer.references -= 1;
        if buffer.references > 0 {
            return;
        }
        let users = std::mem::take(&mut buffer.gl_buffers);
        let has_context = |user: &Object| self.contexts.values().any(|one| one.group == user.0);
        if users.iter().any(has_context) {
            self.violations.push("a hardware buffer was freed while GL may use it".into());
        }
        self.objects.remove(&(0, Kind::HardwareBuffer, raw as u64));
    }

    fn live_hardware_buffer(&mut self, address: usize) -> Option<&mut HardwareBuffer> {
        let found = self.hardware_buffers.get_mut(&address).filter(|one| one.references > 0);
        if found.is_none() {
            self.violations.push(format!("{address:#x} is not a live hardware buffer"));
        }
        found
    }

    pub(crate) fn of_client_buffer(&mut self, client: *mut c_void) -> Option<&mut HardwareBuffer> {
        self.live_hardware_buffer(client.addr().wrapping_sub(CLIENT_OFFSET))
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn AHardwareBuffer_allocate(wanted: &Description, out: *mut *mut c_void) -> i32 {
    let is_blob = wanted.format == FORMAT_BLOB;
    let is_valid = [wanted.width, wanted.height, wanted.layers].iter().all(|len| *len > 0)
        && (wanted.rfu0, wanted.rfu1) == (0, 0)
        && if is_blob { wanted.height == 1 } else { wanted.usage & USAGE_GPU_DATA_BUFFER == 0 };
    let len = u64::from(wanted.width) * u64::from(wanted.height);
    match (is_valid, len <= 1 << 24) {
        (false, _) => return -EINVAL,
        (_, false) => return -ENOMEM,
        _ => {}
    }
    let junk = vec![0xCD; len as usize * if is_blob { 1 } else { 8 }];
    *out = state::lock().new_hardware_buffer(*wanted, &junk);
    0
}

#[unsafe(no_mangle)]
extern "C" fn AHardwareBuffer_acquire(raw: *mut c_void) {
    if let Some(buffer) = state::lock().live_hardware_buffer(raw.addr()) {
        buffer.references += 1;
    }
}

#[unsafe(no_mangle)]
extern "C" fn AHardwareBuffer_release(raw: *mut c_void) {
    state::lock().release_hardware_buffer(raw);
}

#[unsafe(no_mangle)]
extern "C" fn AHardwareBuffer_describe(raw: *mut c_void, out: &mut Description) {
    if let Some(buffer) = state::lock().live_hardware_buffer(raw.addr()) {
        *out = buffer.description;
    }
}

pub unsafe fn eglGetNativeClientBufferANDROID(raw: *const c_void) -> EGLClientBuffer {
    match state::lock().live_hardware_buffer(raw.addr()) {
        Some(_) => (raw.addr() + CLIENT_OFFSET) as _,
        None => egl_fails(EGL_BAD_PARAMETER, null_mut()),
    }
}

pub unsafe fn glBufferStorageExternalEXT(
    target: GLenum,
    offset: GLintptr,
    size: GLsizeiptr,
    client: GLeglClientBufferEXT,
    flags: GLbitfield,
) {
    let name = bound_buffer(target);
    let mut driver = state::lock();
    let object = driver.object(Kind::Buffer, name);
    let Some(buffer) = driver.of_client_buffer(client) else { return };
    buffer.gl_buffers.push(object);
    let HardwareBuffer { description, bytes, .. } = buffer.clone();
    drop(driver);
    if description.format != FORMAT_BLOB || description.usage & USAGE_GPU_DATA_BUFFER == 0 {
        return violation("the process may have ended: the buffer is not a blob for the GPU");
    }
    if offset != 0 || size > description.width as isize {
        return refuse(GL_INVALID_VALUE, "the range is not the start of the client buffer");
    }
    // Mesa holds the caller to the flags.
    mesa::glBufferStorageEXT(target, size, bytes.as_ptr().cast(), flags);
}

/// GL has no work of its own on such a buffer to wait for, so the CPU would touch it at once.
unsafe fn check_cpu_access(target: GLenum) {
    let name = bound_buffer(target);
    let mut driver = state::lock();
    let object = driver.object(Kind::Buffer, name);
    let is_external = driver.hardware_buffers.values().any(|one| one.gl_buffers.contains(&object));
    if is_external && driver.awaited_fence.is_some() {
        driver
            .violations
            .push("the CPU has overtaken a native fence, in an external buffer".into());
    }
}

pub unsafe fn glBufferSubData(target: GLenum, at: GLintptr, size: GLsizeiptr, data: *const c_void) {
    check_cpu_access(target);
    next::glBufferSubData(target, at, size, data);
}

pub unsafe fn glMapBufferRange(
    target: GLenum,
    at: GLintptr,
    size: GLsizeiptr,
    flags: GLbitfield,
) -> *mut c_void {
    check_cpu_access(target);
    next::glMapBufferRange(target, at, size, flags)
}

pub unsafe fn glFinish() {
    next::glFinish();
    let mut driver = state::lock();
    let Driver { hardware_buffers, objects, .. } = &mut *driver;
    for buffer in hardware_buffers.values_mut() {
        buffer.gl_buffers.retain(|user| objects.contains(user));
    }
}
