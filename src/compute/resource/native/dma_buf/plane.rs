//! `DmaBuf`: where one plane of pixels lies in a dma-buf, and the check that it fits there.

use super::memory;
use crate::compute::format::FormatInfo;
use crate::error::{Result, ensure, error};
use crate::types::{Count, Whole};
use std::os::fd::BorrowedFd;

/// `DRM_FORMAT_MOD_INVALID`, which producers give when they have no modifier.
const NO_MODIFIER: u64 = (1 << 56) - 1;

/// One plane of pixels in a dma-buf, for [`Gpu::import_dma_buf`](crate::Gpu::import_dma_buf).
///
/// It borrows the descriptor. Unless changed, the plane starts at byte 0, has nothing between its
/// rows, and has no modifier.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct DmaBuf<'fd> {
    pub(super) fd: BorrowedFd<'fd>,
    pub(super) size: [Whole; 2],
    stride: Option<Whole>,
    offset: Whole,
    pub(super) modifier: Option<u64>,
}

/// A plane's place in bytes, once it is known to lie within its memory.
pub(super) struct Placement {
    pub offset: i32,
    pub stride: i32,
}

impl<'fd> DmaBuf<'fd> {
    /// `DRM_FORMAT_MOD_LINEAR`, the modifier of plain rows.
    pub const LINEAR: u64 = 0;

    /// A plane of `[width, height]` pixels.
    pub fn new(fd: BorrowedFd<'fd>, size: [impl Count; 2]) -> Self {
        Self { fd, size: size.map(|len| len.whole()), stride: None, offset: 0, modifier: None }
    }

    /// Sets the bytes from the start of one row to the start of the next.
    pub fn stride(self, bytes: impl Count) -> Self {
        Self { stride: Some(bytes.whole()), ..self }
    }

    /// Sets the byte at which the first row starts.
    pub fn offset(self, bytes: impl Count) -> Self {
        Self { offset: bytes.whole(), ..self }
    }

    /// Sets the layout, by its number in `drm_fourcc.h`. Without one the driver assumes the layout
    /// that it would have chosen, which need not be [`LINEAR`](Self::LINEAR).
    pub fn modifier(self, modifier: u64) -> Self {
        Self { modifier: Some(modifier).filter(|given| *given != NO_MODIFIER), ..self }
    }

    /// The chroma plane of an NV12 or NV21 frame whose luma plane this is: half the size, rounded
    /// up, with the same stride and modifier. It starts right after the luma's last row. If the
    /// producer gives another [`offset`](Self::offset), set that.
    pub fn nv12_chroma(self) -> Self {
        let [width, height] = self.size;
        let luma_len = self.stride.unwrap_or(width).saturating_mul(height);
        let size = self.size.map(|len| len.saturating_add(1) / 2);
        Self { size, offset: self.offset.saturating_add(luma_len), ..self }
    }

    /// Checks that the plane lies within its memory, which drivers do not.
    pub(super) fn place(&self, format: &FormatInfo) -> Result<Placement> {
        let ([width, height], offset) = (self.size.map(i128::from), i128::from(self.offset));
        let row_len = width * format.pixel_size() as i128;
        let stride = self.stride.map_or(row_len, i128::from);
        ensure!(offset >= 0 && stride >= 0, OutOfRange, "the offset or the stride is negative");
        // Only the driver knows how much room a tiled or compressed layout takes.
        let is_in_rows = self.modifier.is_none_or(|modifier| modifier == Self::LINEAR);
        ensure!(
            !is_in_rows || stride >= row_len,
            Mismatch,
            "a row has {row_len} bytes, and the stride is only {stride}"
        );
        let end = offset + if is_in_rows { stride * (height - 1) + row_len } else { 1 };
        let len = memory::len(self.fd)
            .map_err(|cause| error!(Mismatch, "the descriptor is not a dma-buf: {cause}"))?;
        ensure!(
            end <= len.into(),
            OutOfRange,
            "the plane runs past its memory: it ends at byte {end}, and the dma-buf has {len}"
        );
        ensure!(
            end.max(stride) <= i32::MAX.into(),
            OutOfRange,
            "drivers work out a pixel's address in 32 bits, so a plane must lie in the first 2 GiB"
        );
        Ok(Placement { offset: offset as i32, stride: stride as i32 })
    }

    /// The whole layout, for errors: a driver does not say which part it refuses.
    pub(super) fn describe(&self, format: &FormatInfo) -> String {
        let Self { size: [width, height], offset, .. } = *self;
        let stride = self.stride.unwrap_or(width.saturating_mul(format.pixel_size() as Whole));
        let modifier = self.modifier.map_or("no modifier".into(), |id| format!("modifier {id:#x}"));
        let name = format.name;
        format!("{width} x {height} {name} with offset {offset}, stride {stride} and {modifier}")
    }
}
