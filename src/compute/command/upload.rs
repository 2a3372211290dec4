//! Copies from CPU memory to a buffer or an image.
//!
//! Writing straight into a resource that the GPU is still using makes many drivers wait. So the data
//! for such a resource goes into fresh storage first, and the GPU copies it over in its turn.

use super::transfer::{copy_to_buffer, copy_to_image, write_pixels};
use crate::compute::backend::{Backend, BufferTarget};
use crate::compute::resource::{BufferView, ImageView, Rows};
use crate::compute::track::Usage;
use crate::error::Result;
use crate::sys::gl::*;

/// The most bytes in fresh storage, or in one texture call, at a time. Drivers work out a row's
/// address in 32 bits, so rows that lie gigabytes apart must not share a call.
pub(crate) const BAND_LEN: usize = 8 << 20;

pub(crate) enum Upload<'a> {
    /// The view is as long as the data.
    ToBuffer { data: &'a [u8], to: &'a BufferView },
    /// `rows` says where the view's rows are in the data.
    ToImage { data: &'a [u8], rows: Rows, to: &'a ImageView },
}

/// The buffer that holds data for a busy resource.
#[derive(Default)]
pub(super) struct UploadBuffer(Option<BufferView>);

impl UploadBuffer {
    /// Gives the buffer new storage with `data`. The driver keeps the old for the copies that still
    /// need it, and recycles it afterwards.
    fn holding(&mut self, backend: &mut Backend, data: &[u8]) -> Result<BufferView> {
        let buffer = match &mut self.0 {
            Some(buffer) => buffer,
            missing => missing.insert(BufferView::uninitialized(backend, 1)?),
        };
        let target =
            backend.bindings.buffer(BufferTarget::CopyWrite, buffer.allocation.object.name());
        // SAFETY: the pointer has the given length.
        unsafe { glBufferData(target, data.len() as _, data.as_ptr().cast(), GL_STREAM_DRAW) };
        backend.check("glBufferData").map(|()| buffer.part(0, data.len()))
    }
}

impl Upload<'_> {
    pub(super) fn send(&self, backend: &mut Backend, fresh: &mut UploadBuffer) -> Result<()> {
        backend.check_dispatches()?;
        match *self {
            Self::ToBuffer { data, to } => to_buffer(backend, fresh, data, to),
            Self::ToImage { data, rows, to } => to_image(backend, fresh, data, rows, to),
        }
    }
}

fn to_buffer(
    backend: &mut Backend,
    fresh: &mut UploadBuffer,
    data: &[u8],
    to: &BufferView,
) -> Result<()> {
    to.check_usable(&backend.owner)?;
    let history = &to.allocation.history;
    if data.is_empty() || backend.tracker.may_be_busy(history) {
        return data.chunks(BAND_LEN).enumerate().try_for_each(|(index, band)| {
            let from = fresh.holding(backend, band)?;
            copy_to_buffer(backend, &from, &to.part(index * BAND_LEN, band.len()))
        });
    }
    let bits = backend.tracker.before_cpu_access(history, Usage::BufferUpdate);
    backend.barrier(bits);
    let target = backend.bindings.buffer(BufferTarget::CopyWrite, to.allocation.object.name());
    // SAFETY: the pointer has the given length.
    unsafe { glBufferSubData(target, to.offset as _, data.len() as _, data.as_ptr().cast()) };
    backend.check("glBufferSubData")
}

fn to_image(
    backend: &mut Backend,
    fresh: &mut UploadBuffer,
    data: &[u8],
    rows: Rows,
    to: &ImageView,
) -> Result<()> {
    let (history, pixel_size) = (to.texture.history(), to.texture.format.pixel_size());
    let is_busy = backend.tracker.may_be_busy(history);
    // GL counts a stride in whole pixels, so rows with any other stride go one at a time.
    let band_len = if rows.stride.is_multiple_of(pixel_size) { BAND_LEN } else { 0 };
    for band in rows.bands(to, band_len) {
        let row_length =
            if band.view.size[1] > 1 { (rows.stride / pixel_size) as GLint } else { 0 };
        let pixels = &data[band.bytes];
        if is_busy {
            let from = fresh.holding(backend, pixels)?;
            copy_to_image(backend, &from, &band.view, row_length)?;
        } else {
            let bits = backend.tracker.before_cpu_access(history, Usage::TextureUpdate);
            backend.barrier(bits);
            backend.bindings.unpack_rows(None, row_length);
            // SAFETY: `pixels` holds the band's rows, at the stride that GL has just been given.
            unsafe { write_pixels(backend, &band.view, pixels.as_ptr()) }?;
        }
    }
    Ok(())
}
