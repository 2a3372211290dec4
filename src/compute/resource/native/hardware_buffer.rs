//! `HardwareBuffer`: a counted reference to Android's `AHardwareBuffer`.

use crate::compute::format::{Format, FormatInfo};
use crate::error::ErrorKind::{OutOfMemory, OutOfRange, Unsupported};
use crate::error::{Error, Result, ensure, error};
use crate::loader::{native_window, resolves};
use crate::sys::gl::{GL_R8, GL_RGBA8, GL_RGBA16F};
use crate::sys::nativewindow::*;
use crate::types::{Count, Whole};
use std::ffi::c_void;
use std::fmt;
use std::ops::BitOr;
use std::ptr::{self, NonNull};

/// What a [`HardwareBuffer`] may be used for: `AHARDWAREBUFFER_USAGE_*` bits, joined with `|`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Usage(pub u64);

impl Usage {
    /// Nothing.
    pub const NONE: Self = Self(0);
    /// The CPU often locks it to read.
    pub const CPU_READ_OFTEN: Self = Self(AHARDWAREBUFFER_USAGE_CPU_READ_OFTEN);
    /// The CPU often locks it to write.
    pub const CPU_WRITE_OFTEN: Self = Self(AHARDWAREBUFFER_USAGE_CPU_WRITE_OFTEN);
    /// The GPU samples it.
    pub const GPU_SAMPLED_IMAGE: Self = Self(AHARDWAREBUFFER_USAGE_GPU_SAMPLED_IMAGE);
    /// The GPU writes its pixels.
    pub const GPU_FRAMEBUFFER: Self = Self(AHARDWAREBUFFER_USAGE_GPU_FRAMEBUFFER);
    /// The GPU uses it as a storage or uniform buffer.
    pub const GPU_DATA_BUFFER: Self = Self(AHARDWAREBUFFER_USAGE_GPU_DATA_BUFFER);

    /// Whether every bit of `other` is set.
    pub fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}

impl BitOr for Usage {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// The NDK's `AHardwareBuffer_Desc`.
#[derive(Clone, Copy, Default)]
#[repr(C)]
struct Description {
    width: u32,
    height: u32,
    layers: u32,
    format: u32,
    usage: u64,
    stride: u32,
    reserved_0: u32,
    reserved_1: u64,
}

/// A reference to an `AHardwareBuffer`: memory that Android's camera, codecs, neural accelerators
/// and GPU can share. Clones refer to the same memory, which lives until the last reference goes.
///
/// It needs `libnativewindow.so`, which Android has from API level 26 and which is loaded on first
/// use. Without it, making one is an [`Unavailable`](crate::ErrorKind::Unavailable) error.
pub struct HardwareBuffer {
    raw: NonNull<c_void>,
    description: Description,
}

// SAFETY: the NDK counts references atomically, and nothing else is done through the pointer.
unsafe impl Send for HardwareBuffer {}
// SAFETY: as for `Send`.
unsafe impl Sync for HardwareBuffer {}

fn require_library() -> Result<()> {
    let why = "hardware buffers need libnativewindow.so, which Android has from API level 26";
    native_window().map_err(|cause| error!(Unavailable, "{why}: {cause}"))?;
    for name in ["allocate", "acquire", "release", "describe"] {
        let name = format!("AHardwareBuffer_{name}");
        ensure!(resolves(&name), Unavailable, "{why}: this one lacks {name}");
    }
    Ok(())
}

/// The `AHARDWAREBUFFER_FORMAT_*` that has the same pixels.
pub(super) fn hardware_format(format: &FormatInfo) -> Result<u32> {
    match format.internal {
        GL_R8 => Ok(AHARDWAREBUFFER_FORMAT_R8_UNORM),
        GL_RGBA8 => Ok(AHARDWAREBUFFER_FORMAT_R8G8B8A8_UNORM),
        GL_RGBA16F => Ok(AHARDWAREBUFFER_FORMAT_R16G16B16A16_FLOAT),
        _ => Err(error!(
            Unsupported,
            "a hardware buffer can be r8, rgba8 or rgba16f, but not {}", format.name
        )),
    }
}

impl HardwareBuffer {
    /// Allocates `[width, height]` pixels of `Rgba8`, `Rgba16f` or `R8`, with undefined contents.
    /// The GPU may sample them, and `usage` adds to that: [`Usage::GPU_FRAMEBUFFER`] lets it write.
    ///
    /// # Errors
    /// When the device has no memory for it, or does not allow the format, size and usage together.
    pub fn new_image<F: Format>(size: [impl Count; 2], usage: Usage) -> Result<Self> {
        let (size, usage) = (size.map(|len| len.whole()), usage | Usage::GPU_SAMPLED_IMAGE);
        Self::allocate(size, hardware_format(F::INFO)?, usage)
    }

    /// Allocates plain bytes, with undefined contents. The GPU may use them as a buffer, and
    /// `usage` adds to that.
    pub fn new_blob(bytes: impl Count, usage: Usage) -> Result<Self> {
        let usage = usage | Usage::GPU_DATA_BUFFER;
        Self::allocate([bytes.whole(), 1], AHARDWAREBUFFER_FORMAT_BLOB, usage)
    }

    fn allocate(size: [Whole; 2], format: u32, Usage(usage): Usage) -> Result<Self> {
        let fault = |kind, why: fmt::Arguments<'_>| {
            let [width, height] = size;
            Error::formatted(kind, why).about(format_args!(
                "a hardware buffer of {width} x {height} with format {format:#x} and usage {usage:#x}"
            ))
        };
        if !size.iter().all(|len| (1..=i32::MAX.into()).contains(len)) {
            return Err(fault(OutOfRange, format_args!("each side is from 1 to {}", i32::MAX)));
        }
        require_library()?;
        let [width, height] = size.map(|len| len as u32);
        let wanted = Description { width, height, layers: 1, format, usage, ..Default::default() };
        let mut raw = ptr::null_mut();
        // SAFETY: the description has the NDK's layout, and there is room for the one pointer.
        let status = unsafe { AHardwareBuffer_allocate((&raw const wanted).cast(), &mut raw) };
        let Some(raw) = NonNull::new(raw).filter(|_| status == 0) else {
            let cause = std::io::Error::from_raw_os_error(status.saturating_abs());
            let is_full = cause.kind() == std::io::ErrorKind::OutOfMemory;
            let kind = if is_full { OutOfMemory } else { Unsupported };
            return Err(fault(kind, format_args!("AHardwareBuffer_allocate failed: {cause}")));
        };
        // SAFETY: a new buffer has one reference, which is ours.
        Ok(unsafe { Self::owning(raw) })
    }

    /// Takes a new reference to a buffer, such as `AImage_getHardwareBuffer` or
    /// `AHardwareBuffer_fromHardwareBuffer` gives. The caller keeps any that it had.
    ///
    /// # Safety
    /// `raw` is null, which is an error, or an `AHardwareBuffer` that is alive during the call.
    pub unsafe fn from_raw(raw: *mut c_void) -> Result<Self> {
        let raw =
            NonNull::new(raw).ok_or_else(|| error!(Missing, "the hardware buffer is null"))?;
        require_library()?;
        // SAFETY: the caller vouches for the buffer, and the new reference is ours.
        unsafe {
            AHardwareBuffer_acquire(raw.as_ptr());
            Ok(Self::owning(raw))
        }
    }

    /// # Safety
    /// The caller hands over one reference to a live buffer.
    unsafe fn owning(raw: NonNull<c_void>) -> Self {
        let mut description = Description::default();
        // SAFETY: the buffer is live, and the description has the NDK's layout.
        unsafe { AHardwareBuffer_describe(raw.as_ptr(), (&raw mut description).cast()) };
        Self { raw, description }
    }

    /// The `AHardwareBuffer`, which lives at least as long as `self`.
    pub fn as_raw(&self) -> *mut c_void {
        self.raw.as_ptr()
    }

    /// The width and height in pixels. A blob's width is its bytes, and its height is 1.
    pub fn size(&self) -> [u32; 2] {
        [self.description.width, self.description.height]
    }

    /// The pixels, not the bytes, from the start of one row to the start of the next.
    pub fn stride(&self) -> u32 {
        self.description.stride
    }

    /// Its `AHARDWAREBUFFER_FORMAT_*`. A camera may give one that the NDK does not list.
    pub fn format(&self) -> u32 {
        self.description.format
    }

    /// What it may be used for.
    pub fn usage(&self) -> Usage {
        Usage(self.description.usage)
    }

    pub(super) fn layers(&self) -> u32 {
        self.description.layers
    }
}

impl Clone for HardwareBuffer {
    fn clone(&self) -> Self {
        // SAFETY: our reference keeps the buffer alive.
        unsafe { AHardwareBuffer_acquire(self.as_raw()) };
        Self { raw: self.raw, description: self.description }
    }
}

impl Drop for HardwareBuffer {
    fn drop(&mut self) {
        // SAFETY: this reference is ours to end.
        unsafe { AHardwareBuffer_release(self.as_raw()) }
    }
}

impl fmt::Debug for HardwareBuffer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("HardwareBuffer");
        fields.field("size", &self.size()).field("format", &format_args!("{:#x}", self.format()));
        fields.field("usage", &format_args!("{:#x}", self.usage().0)).finish_non_exhaustive()
    }
}
