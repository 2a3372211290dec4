//! Pixel transfers, whose length depends on the format and on the pixel-store state.
//!
//! Each is skipped when its slice is too short, when its format or type is not core, and when a
//! pixel buffer is bound, which would turn the slice's address into an offset. Rows that lie
//! 2 GiB or more into their slice would overflow a driver's arithmetic, so they go through a copy.

use super::pixel_layout::{MAX_PIXEL_SIZE, PixelLayout, Transfer, pixel_size};
use super::{Plain, checks, may_change_state};
use crate::loader::watch_skips;
use crate::sys::gl::*;
use crate::wrap::convert;
use std::ffi::c_void;

/// Calls [`glPixelStorei`]. When missing or skipped, it does nothing. The names of extensions are
/// skipped, since they change which bytes a transfer reaches.
pub fn pixel_storei(pname: GLenum, param: GLint) {
    let is_core = matches!(
        pname,
        GL_PACK_ALIGNMENT
            | GL_PACK_ROW_LENGTH
            | GL_PACK_SKIP_PIXELS
            | GL_PACK_SKIP_ROWS
            | GL_UNPACK_ALIGNMENT
            | GL_UNPACK_ROW_LENGTH
            | GL_UNPACK_SKIP_PIXELS
            | GL_UNPACK_SKIP_ROWS
            | GL_UNPACK_IMAGE_HEIGHT
            | GL_UNPACK_SKIP_IMAGES
    );
    if may_change_state("glPixelStorei") && convert::permits("glPixelStorei", is_core) {
        // SAFETY: this takes no pointer, and `PixelLayout` allows for the state that it sets.
        unsafe { glPixelStorei(pname, param) }
    }
}

/// One transfer's arguments, apart from its pixels.
struct Request {
    command: &'static str,
    transfer: Transfer,
    origin: [GLint; 3],
    size: [GLsizei; 3],
    pixel_size: Option<u64>,
}

impl Request {
    /// The layout in a slice of `len` bytes, if the slice covers it and the region is sound.
    fn layout_within(&self, len: usize) -> Option<PixelLayout> {
        let layout = PixelLayout::query(self.transfer, self.size, self.pixel_size?)?;
        let is_sound = (0..3).all(|axis| checks::span_fits(self.origin[axis], self.size[axis]));
        (is_sound && !self.transfer.uses_buffer() && layout.reach() <= len as u128)
            .then_some(layout)
    }

    /// Lends `call` a pointer that covers the upload under the state at that moment, or skips it.
    fn upload(&self, pixels: Option<&[u8]>, call: impl FnOnce(*const c_void)) {
        let send = || {
            let Some(pixels) = pixels else {
                return self.may_pass_null().then(|| call(std::ptr::null()));
            };
            let layout = self.layout_within(pixels.len())?;
            if layout.suits_driver() {
                call(pixels.as_ptr().cast());
            } else {
                let packed = layout.pack(pixels)?;
                layout.with_packed_state(|| call(packed.as_ptr().cast()));
            }
            Some(())
        };
        if may_change_state(self.command) {
            convert::or_refuse(self.command, send());
        }
    }

    /// With a pixel buffer bound, null is offset 0 in it. The driver compares the layout with the
    /// buffer's size, which is right as long as its arithmetic does not overflow.
    fn may_pass_null(&self) -> bool {
        let pixel_size = self.pixel_size.unwrap_or(MAX_PIXEL_SIZE);
        !self.transfer.uses_buffer()
            || PixelLayout::query(self.transfer, self.size, pixel_size)
                .is_some_and(|layout| layout.suits_driver())
    }

    /// Lends `call` a pointer that covers the read under the state at that moment, or gives `None`.
    fn read(&self, pixels: &mut [u8], call: impl FnOnce(*mut c_void)) -> Option<()> {
        let layout = self.layout_within(pixels.len())?;
        if layout.suits_driver() {
            call(pixels.as_mut_ptr().cast());
        } else {
            // Pixels outside the framebuffer are not written, so the copy starts as the slice is.
            let mut packed = layout.pack(pixels)?;
            layout.with_packed_state(|| call(packed.as_mut_ptr().cast()));
            layout.unpack(&packed, pixels);
        }
        Some(())
    }
}

/// The bytes of `data`, for the transfers whose pixels are optional.
pub fn bytes_of<T: Plain>(data: &[T]) -> &[u8] {
    // SAFETY: a `Plain` type has no padding.
    unsafe { std::slice::from_raw_parts(data.as_ptr().cast(), size_of_val(data)) }
}

/// Calls [`glTexImage2D`]; [`bytes_of`] passes other numbers than bytes. When missing, or skipped
/// because the pixels do not cover the transfer, it does nothing.
#[allow(clippy::too_many_arguments)]
pub fn tex_image_2d(
    target: GLenum,
    level: GLint,
    internal_format: GLenum,
    width: GLsizei,
    height: GLsizei,
    border: GLint,
    format: GLenum,
    ty: GLenum,
    pixels: Option<&[u8]>,
) {
    let request = Request {
        command: "glTexImage2D",
        transfer: Transfer::Write2d,
        origin: [0; 3],
        size: [width, height, 1],
        pixel_size: pixel_size(format, ty),
    };
    let [width, height] = [width, height].map(checks::texture_side);
    // SAFETY: the pixels are null, or cover the transfer.
    request.upload(pixels, |pixels| unsafe {
        glTexImage2D(target, level, internal_format as _, width, height, border, format, ty, pixels)
    });
}

/// Calls [`glTexImage3D`]; [`bytes_of`] passes other numbers than bytes. When missing, or skipped
/// because the pixels do not cover the transfer, it does nothing.
#[allow(clippy::too_many_arguments)]
pub fn tex_image_3d(
    target: GLenum,
    level: GLint,
    internal_format: GLenum,
    width: GLsizei,
    height: GLsizei,
    depth: GLsizei,
    border: GLint,
    format: GLenum,
    ty: GLenum,
    pixels: Option<&[u8]>,
) {
    let request = Request {
        command: "glTexImage3D",
        transfer: Transfer::Write3d,
        origin: [0; 3],
        size: [width, height, depth],
        pixel_size: pixel_size(format, ty),
    };
    let internal = internal_format as _;
    let [width, height, depth] = [width, height, depth].map(checks::texture_side);
    // SAFETY: the pixels are null, or cover the transfer.
    request.upload(pixels, |pixels| unsafe {
        glTexImage3D(target, level, internal, width, height, depth, border, format, ty, pixels)
    });
}

/// Calls [`glTexSubImage2D`]. When missing, or skipped because the pixels do not cover the
/// transfer, it does nothing.
#[allow(clippy::too_many_arguments)]
pub fn tex_sub_image_2d<T: Plain>(
    target: GLenum,
    level: GLint,
    x: GLint,
    y: GLint,
    width: GLsizei,
    height: GLsizei,
    format: GLenum,
    ty: GLenum,
    pixels: &[T],
) {
    let request = Request {
        command: "glTexSubImage2D",
        transfer: Transfer::Write2d,
        origin: [x, y, 0],
        size: [width, height, 1],
        pixel_size: pixel_size(format, ty),
    };
    // SAFETY: the pixels cover the transfer.
    request.upload(Some(bytes_of(pixels)), |pixels| unsafe {
        glTexSubImage2D(target, level, x, y, width, height, format, ty, pixels)
    });
}

/// Calls [`glTexSubImage3D`]. When missing, or skipped because the pixels do not cover the
/// transfer, it does nothing.
#[allow(clippy::too_many_arguments)]
pub fn tex_sub_image_3d<T: Plain>(
    target: GLenum,
    level: GLint,
    x: GLint,
    y: GLint,
    z: GLint,
    width: GLsizei,
    height: GLsizei,
    depth: GLsizei,
    format: GLenum,
    ty: GLenum,
    pixels: &[T],
) {
    let request = Request {
        command: "glTexSubImage3D",
        transfer: Transfer::Write3d,
        origin: [x, y, z],
        size: [width, height, depth],
        pixel_size: pixel_size(format, ty),
    };
    // SAFETY: the pixels cover the transfer.
    request.upload(Some(bytes_of(pixels)), |pixels| unsafe {
        glTexSubImage3D(target, level, x, y, z, width, height, depth, format, ty, pixels)
    });
}

/// Calls [`glReadPixels`]. When missing, or skipped because the pixels do not cover the transfer,
/// it leaves them zeroed.
pub fn read_pixels<T: Plain>(
    x: GLint,
    y: GLint,
    width: GLsizei,
    height: GLsizei,
    format: GLenum,
    ty: GLenum,
    pixels: &mut [T],
) {
    let request = Request {
        command: "glReadPixels",
        transfer: Transfer::Read,
        origin: [x, y, 0],
        size: [width, height, 1],
        pixel_size: pixel_size(format, ty),
    };
    // SAFETY: a `Plain` type has no padding, and any bytes are a value of it.
    let bytes =
        unsafe { std::slice::from_raw_parts_mut(pixels.as_mut_ptr().cast(), size_of_val(pixels)) };
    // SAFETY: the pixels cover the transfer.
    let call = |pixels| unsafe { glReadPixels(x, y, width, height, format, ty, pixels) };
    let is_colour = !matches!(format, GL_DEPTH_COMPONENT | GL_STENCIL_INDEX | GL_DEPTH_STENCIL);
    let ((), skipped) = watch_skips(|| {
        if may_change_state(request.command)
            && (!is_colour || checks::colour_source(request.command))
        {
            convert::or_refuse(request.command, request.read(bytes, call));
        }
    });
    if skipped.is_some() {
        bytes.fill(0);
    }
}
