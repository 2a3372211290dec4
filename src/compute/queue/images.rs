//! The jobs on images that take several commands.

use super::Queue;
use crate::compute::builtin::ReadBand;
use crate::compute::command::{Command, Contents, Upload};
use crate::compute::format::FormatInfo;
use crate::compute::resource::{ImageView, Rows, Shape, Texture};
use crate::error::Result;
use crate::types::bytes_of;

/// A new image's zeros are sent in bands of about this many bytes.
const ZERO_BAND_LEN: usize = 256 << 10;

impl Queue {
    /// Makes an image with `data` in its first level, and with zeros wherever there is none.
    pub(crate) fn new_image(
        &mut self,
        format: &'static FormatInfo,
        shape: Shape,
        data: Option<&[u8]>,
    ) -> Result<ImageView> {
        if let Some(data) = data {
            // A mistake is reported before any memory is asked for.
            let (size, _) = shape.check(&self.backend.info().limits)?;
            Rows::of_size(size, format, data.len() / format.channel_size, None)?;
        }
        let view = ImageView::new(Texture::uninitialized(&mut self.backend, format, shape)?);
        for level in 0..view.texture.levels {
            let to = &view.level(level.into())?;
            match data.filter(|_| level == 0) {
                Some(data) => self.upload_tight(data, to)?,
                None => self.upload_zeros(to)?,
            }
        }
        Ok(view)
    }

    fn upload_tight(&mut self, data: &[u8], to: &ImageView) -> Result<()> {
        self.execute(Command::Upload(&Upload::ToImage { data, rows: Rows::tight(to)?, to }))
    }

    fn upload_zeros(&mut self, to: &ImageView) -> Result<()> {
        let rows = Rows::tight(to)?;
        // Words, since a driver may read channels at their own alignment.
        let zeros = vec![0u32; ZERO_BAND_LEN.min(rows.count * rows.len).max(rows.len).div_ceil(4)];
        rows.bands(to, ZERO_BAND_LEN)
            .try_for_each(|band| self.upload_tight(bytes_of(&zeros), &band.view))
    }

    /// Waits for the work that writes an image, and copies its pixels to `out`.
    ///
    /// # Safety
    /// `out` has room for `rows`, which describe `view`.
    pub(crate) unsafe fn read_image(
        &mut self,
        view: &ImageView,
        rows: Rows,
        out: *mut u8,
    ) -> Result<()> {
        let fresh = self.executor.check_not_stale(&mut self.backend, Contents::of_image(view));
        fresh.map_err(|error| view.blame(error))?;
        self.download(view, &mut |row, bytes| {
            // SAFETY: the row is one of `rows`, and `bytes` is as long as a row.
            unsafe { out.add(row * rows.stride).copy_from_nonoverlapping(bytes.as_ptr(), rows.len) }
        })
    }

    /// Lends each row of an image, with its number, to `reader`.
    pub(super) fn download(
        &mut self,
        view: &ImageView,
        reader: &mut dyn FnMut(usize, &[u8]),
    ) -> Result<()> {
        let row_len = Rows::tight(view)?.len;
        for ReadBand { dispatch, pixels, first_row } in
            self.builtins.read_image(&mut self.backend, view)?
        {
            self.execute(Command::Dispatch(&dispatch))?;
            pixels.read(&mut self.backend, &mut |band| {
                (first_row..)
                    .zip(band.chunks_exact(row_len))
                    .for_each(|(row, bytes)| reader(row, bytes));
            })?;
        }
        Ok(())
    }
}
