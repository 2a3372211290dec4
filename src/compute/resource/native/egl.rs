//! What every import needs from EGL: its extensions, and a short-lived `EGLImage`.

use crate::compute::backend::Backend;
use crate::egl::{self, Display};
use crate::error::{Result, ensure, error};
use crate::info::Workaround;
use crate::loader::resolves;
use crate::sys::egl::*;
use crate::util::lists;

pub(super) fn display(backend: &Backend) -> EGLDisplay {
    backend.owner.context.raw_display()
}

/// Checks that the display lists an extension, and has the commands that are about to be called.
pub(super) fn require(backend: &Backend, extension: &str, commands: &[&str]) -> Result<()> {
    // SAFETY: the handle is the display of the crate's own context.
    let display = unsafe { Display::from_raw(display(backend)) };
    let listed = egl::query_string(display, EGL_EXTENSIONS).unwrap_or_default();
    ensure!(lists(&listed, extension), Unsupported, "the driver lacks {extension}");
    match commands.iter().find(|command| !resolves(command)) {
        Some(name) => Err(error!(Unsupported, "the driver lists {extension}, but lacks {name}")),
        None => Ok(()),
    }
}

pub(super) fn require_yuv_conversion(backend: &Backend) -> Result<()> {
    ensure!(
        !backend.has(Workaround::NoExternalYuv),
        Unsupported,
        "this driver converts YUV only in fragment shaders, so a kernel would get raw values from \
         an external image; import or upload each plane, and convert in the kernel"
    );
    Ok(())
}

/// An `EGLImage`. A texture that was made from it keeps the memory after it has been destroyed.
pub(super) struct NativeImage {
    display: EGLDisplay,
    pub raw: EGLImageKHR,
}

impl NativeImage {
    pub(super) const COMMANDS: &[&str] = &["eglCreateImageKHR", "eglDestroyImageKHR"];

    /// # Safety
    /// `buffer` and `attributes` name live memory, as the extension of `target` describes.
    pub(super) unsafe fn new(
        backend: &Backend,
        target: EGLenum,
        buffer: EGLClientBuffer,
        attributes: &[(EGLint, EGLint)],
    ) -> Result<Self> {
        // Without this, EGL may spoil the pixels that the memory already has.
        let keep_pixels = [(EGL_IMAGE_PRESERVED_KHR, EGL_TRUE as EGLint)];
        let (display, list) =
            (display(backend), egl::attribute_list(&[&keep_pixels, attributes].concat()));
        // SAFETY: the list ends, and the caller vouches for the memory.
        let raw =
            unsafe { eglCreateImageKHR(display, EGL_NO_CONTEXT, target, buffer, list.as_ptr()) };
        // Drivers give any code, or none, for a layout that they do not take.
        ensure!(
            !raw.is_null(),
            Unsupported,
            "eglCreateImageKHR refused it ({})",
            egl::last_error()
        );
        Ok(Self { display, raw })
    }
}

impl Drop for NativeImage {
    fn drop(&mut self) {
        // SAFETY: the image is live, and this is its one owner.
        unsafe { eglDestroyImageKHR(self.display, self.raw) };
    }
}
