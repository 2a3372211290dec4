//! Fills a buffer or an image with one value. OpenGL ES has no call for that, so a short run of the
//! value is uploaded, and then repeated.

use super::transfer::copy_to_buffer;
use super::{Upload, UploadBuffer};
use crate::compute::backend::Backend;
use crate::compute::resource::{BufferView, ImageView, Rows};
use crate::error::Result;
use crate::types::bytes_of;

/// The run that is uploaded has about this many bytes.
const RUN_LEN: usize = 256 << 10;

pub(super) fn fill_buffer(
    backend: &mut Backend,
    fresh: &mut UploadBuffer,
    element: &[u8],
    to: &BufferView,
) -> Result<()> {
    let run = element.repeat(to.len.min(RUN_LEN).div_ceil(element.len()));
    Upload::ToBuffer { data: &run, to: &to.part(0, run.len()) }.send(backend, fresh)?;
    // Each copy doubles the part that is filled.
    let mut filled = run.len();
    while filled < to.len {
        let len = filled.min(to.len - filled);
        copy_to_buffer(backend, &to.part(0, len), &to.part(filled, len))?;
        filled += len;
    }
    Ok(())
}

pub(super) fn fill_image(
    backend: &mut Backend,
    fresh: &mut UploadBuffer,
    pixel: &[u8],
    to: &ImageView,
) -> Result<()> {
    let rows = Rows::tight(to)?;
    // The run is made of words, since a driver may read channels at their own alignment. Sixteen
    // bytes are a whole number of pixels in every format.
    let sixteen: [u32; 4] = std::array::from_fn(|word| {
        u32::from_ne_bytes(std::array::from_fn(|byte| pixel[(4 * word + byte) % pixel.len()]))
    });
    let run = sixteen.repeat(RUN_LEN.min(rows.count * rows.len).max(rows.len).div_ceil(16));
    rows.bands(to, RUN_LEN).try_for_each(|band| {
        let (rows, to) = (Rows::tight(&band.view)?, &band.view);
        Upload::ToImage { data: bytes_of(&run), rows, to }.send(backend, fresh)
    })
}
