//! Copies from one resource to another on the GPU, and fills.

use super::fill::{fill_buffer, fill_image};
use super::upload::{BAND_LEN, UploadBuffer};
use crate::compute::backend::{Backend, BufferTarget};
use crate::compute::format::Dimension;
use crate::compute::resource::{BufferView, ImageView, Rows};
use crate::compute::track::Usage;
use crate::error::{Result, ensure};
use crate::sys::gl::*;

#[derive(Clone)]
pub(crate) enum Transfer {
    /// The two views are equally long, and do not overlap.
    BufferToBuffer {
        from: BufferView,
        to: BufferView,
    },
    /// The buffer has exactly the image's pixels, with nothing between the rows.
    BufferToImage {
        from: BufferView,
        to: ImageView,
    },
    /// The view is a whole number of elements.
    FillBuffer {
        element: Box<[u8]>,
        to: BufferView,
    },
    FillImage {
        pixel: Box<[u8]>,
        to: ImageView,
    },
}

impl Transfer {
    /// Copies all of `from` to the start of `to`, which must have room for it.
    pub(crate) fn between_buffers(from: &BufferView, to: &BufferView) -> Result<Self> {
        let (from, to) = (from.part(0, from.len), to.part(0, from.len));
        ensure!(
            !from.overlaps(&to),
            OutOfRange,
            "cannot copy {} bytes from byte {} to byte {} of one buffer: the ranges overlap",
            from.len,
            from.offset,
            to.offset
        );
        Ok(Self::BufferToBuffer { from, to })
    }

    pub(super) fn send(&self, backend: &mut Backend, fresh: &mut UploadBuffer) -> Result<()> {
        backend.check_dispatches()?;
        match self {
            Self::BufferToBuffer { from, to } => copy_to_buffer(backend, from, to),
            Self::BufferToImage { from, to } => {
                Rows::tight(to)?.bands(to, BAND_LEN).try_for_each(|band| {
                    let from = from.part(band.bytes.start, band.bytes.len());
                    copy_to_image(backend, &from, &band.view, 0)
                })
            }
            Self::FillBuffer { element, to } => fill_buffer(backend, fresh, element, to),
            Self::FillImage { pixel, to } => fill_image(backend, fresh, pixel, to),
        }
    }
}

pub(super) fn copy_to_buffer(
    backend: &mut Backend,
    from: &BufferView,
    to: &BufferView,
) -> Result<()> {
    from.check_usable(&backend.owner)?;
    to.check_usable(&backend.owner)?;
    if from.len == 0 {
        return Ok(());
    }
    backend.tracker.copy_write(&to.allocation.history, Usage::BufferUpdate);
    backend.tracker.read(&from.allocation.history, Usage::BufferUpdate);
    backend.barrier_for_command();
    let source = backend.bindings.buffer(BufferTarget::CopyRead, from.allocation.object.name());
    let target = backend.bindings.buffer(BufferTarget::CopyWrite, to.allocation.object.name());
    // SAFETY: the call takes no pointer.
    unsafe { glCopyBufferSubData(source, target, from.offset as _, to.offset as _, from.len as _) };
    backend.check("glCopyBufferSubData")
}

/// Copies rows that start `row_length` pixels apart, or tight rows for 0.
pub(super) fn copy_to_image(
    backend: &mut Backend,
    from: &BufferView,
    to: &ImageView,
    row_length: GLint,
) -> Result<()> {
    from.check_usable(&backend.owner)?;
    if from.len == 0 {
        return Ok(());
    }
    backend.tracker.copy_write(to.texture.history(), Usage::TextureUpdate);
    backend.tracker.read(&from.allocation.history, Usage::PixelBuffer);
    backend.barrier_for_command();
    backend.bindings.unpack_rows(Some(&from.allocation.object), row_length);
    // SAFETY: a buffer is bound for unpacking, so the pointer is an offset into it.
    unsafe { write_pixels(backend, to, std::ptr::without_provenance(from.offset)) }
}

/// Writes all pixels of a view.
///
/// # Safety
/// `pixels` leads to them, as the context's unpack state describes them. If the view has several
/// layers, there is no padding between their rows.
pub(super) unsafe fn write_pixels(
    backend: &mut Backend,
    to: &ImageView,
    pixels: *const u8,
) -> Result<()> {
    let (dimension, [format, kind]) = (to.texture.dimension, to.texture.format.upload);
    let [[x, y, z], [width, height, depth]] =
        [to.origin, to.size].map(|all| all.map(|one| one as GLint));
    let (target, level) = (dimension.target(), to.level as GLint);
    backend.bindings.edit_texture(0, dimension, &to.texture.object);
    if dimension.has_layers() && dimension != Dimension::Cube {
        let pixels = pixels.cast();
        // SAFETY: the caller vouches for the pixels.
        unsafe {
            glTexSubImage3D(target, level, x, y, z, width, height, depth, format, kind, pixels)
        }
    } else {
        // GL takes a cube one face at a time, and a 2D image is like a single face.
        let face_len = width as usize * height as usize * to.texture.format.pixel_size();
        for face in 0..to.size[2] {
            let target = dimension.face_target(to.origin[2] + face);
            let pixels = pixels.wrapping_add(face as usize * face_len).cast();
            // SAFETY: the caller vouches for the pixels, in which one face follows another.
            unsafe { glTexSubImage2D(target, level, x, y, width, height, format, kind, pixels) }
        }
    }
    backend.check("glTexSubImage")
}
