//! Finds where an image's rows lie in a slice on the Rust side.

use super::ImageView;
use crate::compute::format::FormatInfo;
use crate::error::{Result, ensure, error};
use crate::types::Whole;
use std::ops::Range;

/// The rows of all of a view's layers, one after another. `len` and `stride` are in bytes.
#[derive(Clone, Copy)]
pub(crate) struct Rows {
    pub count: usize,
    pub len: usize,
    pub stride: usize,
}

impl Rows {
    /// The number of channels in a view. It is an error if they could not fit in a slice.
    pub(crate) fn channels(view: &ImageView) -> Result<usize> {
        Self::channels_in(view.size, view.texture.format)
    }

    fn channels_in(size: [u32; 3], format: &FormatInfo) -> Result<usize> {
        let [width, height, depth] = size;
        let sides = size.map(|len| len as usize);
        let bytes = sides.into_iter().try_fold(format.pixel_size(), usize::checked_mul);
        let bytes = bytes.filter(|bytes| isize::try_from(*bytes).is_ok());
        bytes.map(|bytes| bytes / format.channel_size).ok_or_else(|| {
            error!(OutOfRange, "the size of {width} x {height} x {depth} pixels overflows")
        })
    }

    /// Checks that a slice of `given` channels holds the view's rows. Without a stride its length
    /// must be exact, and with one it may be longer.
    pub(crate) fn new(view: &ImageView, given: usize, stride: Option<Whole>) -> Result<Self> {
        Self::of_size(view.size, view.texture.format, given, stride)
    }

    /// Like `new`, for an image that does not exist yet.
    pub(crate) fn of_size(
        size: [u32; 3],
        format: &FormatInfo,
        given: usize,
        stride: Option<Whole>,
    ) -> Result<Self> {
        let [width, height, depth] = size;
        let (tight, name) = (Self::channels_in(size, format)?, format.name);
        let len = width as usize * format.channels;
        let count = tight.checked_div(len).unwrap_or(0);
        let stride = match stride {
            None => {
                let looks_padded = given > tight && given.is_multiple_of(count);
                let advice = match looks_padded {
                    true => "; padded rows need write_image_rows or read_image_rows",
                    false => "",
                };
                ensure!(
                    given == tight,
                    Mismatch,
                    "{width} x {height} x {depth} pixels of {name} are {tight} values, and the slice has {given}{advice}"
                );
                len
            }
            Some(stride) => {
                ensure!(
                    stride >= len as Whole,
                    Mismatch,
                    "a row has {len} values, and the stride is only {stride}; a stride counts the slice's elements, not pixels"
                );
                let needed =
                    (count as Whole - 1).saturating_mul(stride).saturating_add(len as Whole);
                ensure!(
                    needed <= given as Whole,
                    Mismatch,
                    "{count} rows of {len} values with a stride of {stride} need {needed}, and the slice has {given}"
                );
                // With two rows or more, the stride is within the slice, and so cannot overflow.
                if count > 1 { stride as usize } else { len }
            }
        };
        Ok(Self { count, len: len * format.channel_size, stride: stride * format.channel_size })
    }
}

/// Whole rows of one layer of a view: the unit in which pixels are moved.
pub(crate) struct Band {
    pub view: ImageView,
    /// Where its rows lie in the slice, from the start of the first to the end of the last.
    pub bytes: Range<usize>,
}

impl Rows {
    /// The rows of a view in a slice that has no padding between them.
    pub(crate) fn tight(view: &ImageView) -> Result<Self> {
        Self::new(view, Self::channels(view)?, None)
    }

    /// Cuts `view`, which these rows describe, into bands of at most `most_bytes`. A row that is
    /// longer than that is a band of its own.
    pub(crate) fn bands(self, view: &ImageView, most_bytes: usize) -> impl Iterator<Item = Band> {
        let [width, height, depth] = if self.count == 0 { [0; 3] } else { view.size };
        let most_rows = (most_bytes / self.stride.max(1)).clamp(1, height.max(1) as usize);
        let tops = move |z| (0..height).step_by(most_rows).map(move |y| (y, z));
        (0..depth).flat_map(tops).map(move |(y, z)| {
            let rows = (height - y).min(most_rows as u32);
            let start = (z as usize * height as usize + y as usize) * self.stride;
            let mut view = view.clone();
            view.origin = [view.origin[0], view.origin[1] + y, view.origin[2] + z];
            view.size = [width, rows, 1];
            Band { view, bytes: start..start + (rows as usize - 1) * self.stride + self.len }
        })
    }
}
