//! Works out which bytes a pixel transfer reaches, from its size, its format and the pixel-store
//! state (OpenGL ES 3.1, sections 8.4.2 and 16.1.2).

use super::get_integerv;
use crate::sys::gl::*;
use std::ops::Range;

/// Drivers keep strides and offsets in signed 32-bit integers.
const MAX_DRIVER_OFFSET: u128 = i32::MAX as u128;

/// The kinds of transfer, which differ in the pixel-store state that applies to them.
#[derive(Clone, Copy)]
pub(super) enum Transfer {
    Read,
    Write2d,
    Write3d,
}

impl Transfer {
    /// The names of its state: alignment, row length, skipped pixels, skipped rows, and for a 3D
    /// transfer, image height and skipped images.
    fn state_names(self) -> &'static [GLenum] {
        const PACK: [GLenum; 4] =
            [GL_PACK_ALIGNMENT, GL_PACK_ROW_LENGTH, GL_PACK_SKIP_PIXELS, GL_PACK_SKIP_ROWS];
        const UNPACK: [GLenum; 6] = [
            GL_UNPACK_ALIGNMENT,
            GL_UNPACK_ROW_LENGTH,
            GL_UNPACK_SKIP_PIXELS,
            GL_UNPACK_SKIP_ROWS,
            GL_UNPACK_IMAGE_HEIGHT,
            GL_UNPACK_SKIP_IMAGES,
        ];
        match self {
            Self::Read => &PACK,
            Self::Write2d => &UNPACK[..4],
            Self::Write3d => &UNPACK,
        }
    }

    /// Whether a pixel buffer is bound, which turns the transfer's pointer into an offset.
    pub(super) fn uses_buffer(self) -> bool {
        get_integerv(match self {
            Self::Read => GL_PIXEL_PACK_BUFFER_BINDING,
            Self::Write2d | Self::Write3d => GL_PIXEL_UNPACK_BUFFER_BINDING,
        }) != [0]
    }
}

/// The bytes in the largest pixel of any format.
pub(super) const MAX_PIXEL_SIZE: u64 = 16;

/// The bytes in one pixel, if the format and the type are core.
pub(super) fn pixel_size(format: GLenum, ty: GLenum) -> Option<u64> {
    let channels = match format {
        GL_RED | GL_RED_INTEGER | GL_ALPHA | GL_LUMINANCE => 1,
        GL_DEPTH_COMPONENT | GL_STENCIL_INDEX => 1,
        GL_RG | GL_RG_INTEGER | GL_LUMINANCE_ALPHA | GL_DEPTH_STENCIL => 2,
        GL_RGB | GL_RGB_INTEGER => 3,
        GL_RGBA | GL_RGBA_INTEGER | GL_BGRA_EXT => 4,
        _ => return None,
    };
    Some(match ty {
        GL_UNSIGNED_BYTE | GL_BYTE => channels,
        GL_UNSIGNED_SHORT | GL_SHORT | GL_HALF_FLOAT => 2 * channels,
        GL_UNSIGNED_INT | GL_INT | GL_FLOAT => 4 * channels,
        GL_UNSIGNED_SHORT_5_6_5 | GL_UNSIGNED_SHORT_4_4_4_4 | GL_UNSIGNED_SHORT_5_5_5_1 => 2,
        GL_UNSIGNED_INT_2_10_10_10_REV | GL_UNSIGNED_INT_10F_11F_11F_REV => 4,
        GL_UNSIGNED_INT_5_9_9_9_REV | GL_UNSIGNED_INT_24_8 => 4,
        GL_FLOAT_32_UNSIGNED_INT_24_8_REV => 8,
        _ => return None,
    })
}

/// Where a transfer's rows lie, in bytes from its pointer. No product of arguments overflows `u128`.
pub(super) struct PixelLayout {
    transfer: Transfer,
    /// The values of the transfer's [`state_names`](Transfer::state_names), and then zeros.
    state: [GLint; 6],
    start: u128,
    row_len: u128,
    row_stride: u128,
    image_stride: u128,
    height: u128,
    depth: u128,
}

impl PixelLayout {
    /// The layout under the current pixel-store state, or `None` if no driver gave that state.
    pub(super) fn query(transfer: Transfer, size: [GLsizei; 3], pixel_size: u64) -> Option<Self> {
        let mut state = [0; 6];
        for (value, pname) in state.iter_mut().zip(transfer.state_names()) {
            [*value] = get_integerv(*pname);
        }
        let widen = |value: GLint| value.max(0) as u128;
        let [alignment, row_length, skip_pixels, skip_rows, image_height, skip_images] =
            state.map(widen);
        let ([width, height, depth], pixel_size) = (size.map(widen), u128::from(pixel_size));
        let row_pixels = if row_length > 0 { row_length } else { width };
        let row_stride = (row_pixels * pixel_size).checked_next_multiple_of(alignment)?;
        let image_stride = if image_height > 0 { image_height } else { height } * row_stride;
        let start = skip_images * image_stride + skip_rows * row_stride + skip_pixels * pixel_size;
        let row_len = width * pixel_size;
        Some(Self { transfer, state, start, row_len, row_stride, image_stride, height, depth })
    }

    /// The bytes in the pixels themselves.
    fn packed_len(&self) -> u128 {
        self.row_len * self.height * self.depth
    }

    /// How far past its pointer the transfer reaches.
    pub(super) fn reach(&self) -> u128 {
        if self.packed_len() == 0 {
            return 0;
        }
        let last_row = (self.depth - 1) * self.image_stride + (self.height - 1) * self.row_stride;
        self.start + last_row + self.row_len
    }

    /// Whether a driver can follow the layout without overflow.
    pub(super) fn suits_driver(&self) -> bool {
        self.packed_len() == 0 || self.reach().max(self.row_stride) <= MAX_DRIVER_OFFSET
    }

    /// Each row's bytes. The layout must [`reach`](Self::reach) no further than a slice can.
    fn rows(&self) -> impl Iterator<Item = Range<usize>> {
        (0..self.depth * self.height).map(|row| {
            let (image, row) = (row / self.height, row % self.height);
            let start = self.start + image * self.image_stride + row * self.row_stride;
            start as usize..(start + self.row_len) as usize
        })
    }

    /// Copies the rows out of `pixels` with no gaps between them, if a driver can take that many.
    pub(super) fn pack(&self, pixels: &[u8]) -> Option<Vec<u8>> {
        let len = Some(self.packed_len()).filter(|len| *len <= MAX_DRIVER_OFFSET)?;
        let mut packed = Vec::new();
        packed.try_reserve_exact(len as usize).ok()?;
        self.rows().for_each(|row| packed.extend_from_slice(&pixels[row]));
        Some(packed)
    }

    /// The reverse of [`pack`](Self::pack).
    pub(super) fn unpack(&self, packed: &[u8], pixels: &mut [u8]) {
        for (row, bytes) in self.rows().zip(packed.chunks(self.row_len as usize)) {
            pixels[row].copy_from_slice(bytes);
        }
    }

    /// Runs `call` with the pixel-store state that describes packed rows.
    pub(super) fn with_packed_state(&self, call: impl FnOnce()) {
        let set = |values: [GLint; 6]| {
            for (pname, value) in self.transfer.state_names().iter().zip(values) {
                // SAFETY: this takes no pointer, and the user's state is put back below.
                unsafe { glPixelStorei(*pname, value) }
            }
        };
        set([1, 0, 0, 0, 0, 0]);
        call();
        set(self.state);
    }
}
