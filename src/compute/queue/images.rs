//! The jobs on images that take several commands.

use super::Queue;
use crate::compute::builtin::{Builtins, ReadBand};
use crate::compute::command::{Command, Contents, Transfer, Upload};
use crate::compute::format::FormatInfo;
use crate::compute::resource::{BufferView, ImageView, Rows, Shape, Texture};
use crate::error::Result;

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
            shape.check_takes_data()?;
            Rows::of_size(size, format, data.len() / format.channel_size, None)?;
        }
        let view = ImageView::new(Texture::uninitialized(&mut self.backend, format, shape)?);
        let Texture { object, dimension, size, .. } = &*view.texture;
        if dimension.is_multisample() {
            return self.backend.render_zeros(object, *dimension, format, size[2]).map(|()| view);
        }
        for level in 0..view.texture.levels {
            let to = view.level(level.into())?;
            match data.filter(|_| level == 0) {
                Some(data) => {
                    let upload = Upload::ToImage { data, rows: Rows::tight(&to)?, to: &to };
                    self.execute(Command::Upload(&upload))?;
                }
                None => {
                    let pixel = vec![0; format.pixel_size()].into();
                    self.execute(Command::Transfer(&Transfer::FillImage { pixel, to }))?;
                }
            }
        }
        Ok(view)
    }

    /// Copies an image's pixels to the start of a buffer that has room for them.
    pub(crate) fn copy_image_to_buffer(&mut self, from: &ImageView, to: &BufferView) -> Result<()> {
        let row_len = Rows::tight(from)?.len;
        for ReadBand { dispatch, pixels, first_row } in
            self.builtins.read_image(&mut self.backend, from)?
        {
            self.submit(Command::Dispatch(&dispatch))?;
            let to = to.part(first_row * row_len, pixels.len);
            self.submit(Command::Transfer(&Transfer::BufferToBuffer { from: pixels, to }))?;
        }
        Ok(())
    }

    /// Copies between two images of one size and format. The pixels pass through a buffer, since
    /// OpenGL ES 3.1 has no call that copies every format.
    pub(crate) fn copy_image(&mut self, from: &ImageView, to: &ImageView) -> Result<()> {
        let (rows, band_len) = (Rows::tight(from)?, Builtins::band_len(&self.backend));
        for (from, to) in rows.bands(from, band_len).zip(rows.bands(to, band_len)) {
            // A band of this length is read in one dispatch.
            for ReadBand { dispatch, pixels, .. } in
                self.builtins.read_image(&mut self.backend, &from.view)?
            {
                self.submit(Command::Dispatch(&dispatch))?;
                let transfer = Transfer::BufferToImage { from: pixels, to: to.view.clone() };
                self.submit(Command::Transfer(&transfer))?;
            }
        }
        Ok(())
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
        self.check_not_recording("reading an image")?;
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
