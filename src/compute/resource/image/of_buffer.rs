//! Textures that show a buffer's memory as a row of pixels.

use super::allocate::new_texture;
use super::{Memory, Texture};
use crate::compute::backend::Backend;
use crate::compute::format::{Dimension, Encoding, FormatInfo, Provider};
use crate::compute::resource::BufferView;
use crate::error::{Result, ensure};
use crate::gl;
use crate::sys::gl::*;

/// The number of pixels in `buffer`, if this device can make a texture of them.
fn count_pixels(backend: &Backend, buffer: &BufferView, format: &FormatInfo) -> Result<u32> {
    let (name, pixel_size) = (format.name, format.pixel_size());
    let BufferView { offset, len, .. } = *buffer;
    ensure!(
        format.encoding != Encoding::Snorm && !format.is_depth(),
        Mismatch,
        "a buffer image cannot have the format {name}"
    );
    ensure!(
        len > 0,
        OutOfRange,
        "a buffer image needs at least one pixel, and the buffer is empty"
    );
    ensure!(
        len.is_multiple_of(pixel_size),
        Mismatch,
        "the buffer has {len} bytes, which is no whole number of {name} pixels of {pixel_size} bytes"
    );
    let [[most], [alignment]] =
        [GL_MAX_TEXTURE_BUFFER_SIZE, GL_TEXTURE_BUFFER_OFFSET_ALIGNMENT].map(gl::get_integerv);
    let pixels = len / pixel_size;
    ensure!(
        pixels <= most.max(0) as usize,
        Limit,
        "the buffer has {pixels} pixels, and this device's limit for a buffer image is {most}; \
         use a slice"
    );
    // The storage alignment counts too, so that a device held to a phone's limits is as strict.
    let alignment = backend.info().limits.storage_offset_alignment.max(alignment.max(1) as u32);
    ensure!(
        offset.is_multiple_of(alignment as usize),
        Misaligned,
        "the slice starts at byte {offset}, and this device needs a multiple of {alignment} \
         (256 suits every device)"
    );
    Ok(pixels as u32)
}

impl Texture {
    /// Makes a texture whose pixels are the bytes of `buffer`.
    pub(crate) fn of_buffer(
        backend: &mut Backend,
        format: &'static FormatInfo,
        buffer: &BufferView,
    ) -> Result<Self> {
        let dimension = Dimension::Buffer;
        let attach = match dimension.provider(backend.info())? {
            Provider::Extension("GL_OES_texture_buffer") => glTexBufferRangeOES,
            Provider::Extension(_) => glTexBufferRangeEXT,
            Provider::Es31 | Provider::Es32 => glTexBufferRange,
        };
        buffer.check_usable(&backend.owner)?;
        let pixels = count_pixels(backend, buffer, format).map_err(|error| buffer.blame(error))?;
        let object = new_texture(backend, dimension)?;
        let (name, offset, len) = (buffer.allocation.object.name(), buffer.offset, buffer.len);
        // SAFETY: the call takes no pointer.
        unsafe { attach(dimension.target(), format.internal, name, offset as _, len as _) };
        backend.check("glTexBufferRange")?;
        Ok(Self {
            object,
            memory: Memory::Buffer(buffer.part(0, len)),
            format,
            dimension,
            size: [pixels, 1, 1],
            levels: 1,
            samples: 1,
            only_sampled: None,
            is_read_only: false,
        })
    }
}
