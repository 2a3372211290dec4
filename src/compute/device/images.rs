//! Makes images, and moves pixels between them and the CPU.

use super::Gpu;
use crate::compute::command::{Command, Upload};
use crate::compute::format::Format;
use crate::compute::resource::{Buffer, Image, ImageView, Rows, Shape, Texture};
use crate::error::Result;
use crate::types::{Count, Whole, bytes_of};
use crate::util::room_for;

impl Gpu {
    /// Makes an image with a copy of `data` in its first level, and zeros in any others.
    ///
    /// # Errors
    /// When `data` does not have exactly that level's channels, the shape is empty or over the
    /// device's limit, or the driver has no memory for it.
    pub fn image<F: Format>(
        &self,
        shape: impl Into<Shape>,
        data: &[F::Channel],
    ) -> Result<Image<F>> {
        let (shape, data) = (shape.into(), Some(bytes_of(data)));
        self.device().with_queue(|queue| queue.new_image(F::INFO, shape, data)).map(Image::new)
    }

    /// Makes an image that is all zeros.
    pub fn zeroed_image<F: Format>(&self, shape: impl Into<Shape>) -> Result<Image<F>> {
        let shape = shape.into();
        self.device().with_queue(|queue| queue.new_image(F::INFO, shape, None)).map(Image::new)
    }

    /// Shows a buffer's memory as one row of pixels, for `samplerBuffer` and `imageBuffer` uniforms.
    /// Nothing is copied: read and write the pixels through the buffer.
    ///
    /// ```
    /// use gles_compute::image::Rgba8;
    ///
    /// # let gpu = gles_compute::Device::new()?.lock()?;
    /// let bytes = gpu.buffer(&[0u8; 400])?;
    /// assert_eq!(gpu.buffer_image::<Rgba8>(&bytes)?.width(), 100);
    /// # Ok::<(), gles_compute::Error>(())
    /// ```
    ///
    /// # Errors
    /// When the driver has none of OpenGL ES 3.2, `GL_OES_texture_buffer` and
    /// `GL_EXT_texture_buffer`; when the format is `Rgba8Snorm` or `Depth32f`; or when the buffer is
    /// empty, misaligned, not a whole number of pixels, or over the device's limit, which is at
    /// least 65,536 pixels.
    pub fn buffer_image<F: Format>(
        &self,
        buffer: impl AsRef<Buffer<F::Channel>>,
    ) -> Result<Image<F>> {
        let buffer = &buffer.as_ref().view;
        let texture =
            self.device().with_backend(|backend| Texture::of_buffer(backend, F::INFO, buffer))?;
        Ok(Image::new(ImageView::new(texture)))
    }

    /// Writes all pixels of an image, or of a level, layer or region.
    ///
    /// # Errors
    /// When `data` does not have exactly their channels.
    pub fn write_image<F: Format>(
        &self,
        image: impl AsRef<Image<F>>,
        data: &[F::Channel],
    ) -> Result<()> {
        self.write_rows(&image.as_ref().view, bytes_of(data), data.len(), None)
    }

    /// Like [`write_image`](Self::write_image), from rows that start `row_stride` elements of
    /// `data` apart. The last row needs no padding.
    pub fn write_image_rows<F: Format>(
        &self,
        image: impl AsRef<Image<F>>,
        data: &[F::Channel],
        row_stride: impl Count,
    ) -> Result<()> {
        self.write_rows(&image.as_ref().view, bytes_of(data), data.len(), Some(row_stride.whole()))
    }

    fn write_rows(
        &self,
        view: &ImageView,
        data: &[u8],
        channels: usize,
        stride: Option<Whole>,
    ) -> Result<()> {
        view.check(self.device().owner())?;
        view.check_writable().map_err(|error| view.blame(error))?;
        let rows = Rows::new(view, channels, stride).map_err(|error| view.blame(error))?;
        self.device().submit(Command::Upload(&Upload::ToImage { data, rows, to: view }))
    }

    /// Waits for the work that writes an image, and gives its channels, or those of a level, layer
    /// or region. They are exact, bit for bit, in every format.
    pub fn read_image<F: Format>(&self, image: impl AsRef<Image<F>>) -> Result<Vec<F::Channel>> {
        let view = &image.as_ref().view;
        let len = Rows::channels(view)?;
        let mut channels = room_for::<F::Channel>(len)?;
        // SAFETY: there is room for `len` channels, and tight rows fill them all.
        unsafe {
            self.read_rows(view, channels.as_mut_ptr().cast(), len, None)?;
            channels.set_len(len);
        }
        Ok(channels)
    }

    /// Like [`read_image`](Self::read_image), into `out`, which must have exactly that length.
    pub fn read_image_into<F: Format>(
        &self,
        image: impl AsRef<Image<F>>,
        out: &mut [F::Channel],
    ) -> Result<()> {
        // SAFETY: `out` has that many channels, and any bytes are channels.
        unsafe { self.read_rows(&image.as_ref().view, out.as_mut_ptr().cast(), out.len(), None) }
    }

    /// Like [`read_image`](Self::read_image), into rows that start `row_stride` elements of `out`
    /// apart. What lies between them is left as it is.
    pub fn read_image_rows<F: Format>(
        &self,
        image: impl AsRef<Image<F>>,
        out: &mut [F::Channel],
        row_stride: impl Count,
    ) -> Result<()> {
        let stride = Some(row_stride.whole());
        // SAFETY: `out` has that many channels, and any bytes are channels.
        unsafe { self.read_rows(&image.as_ref().view, out.as_mut_ptr().cast(), out.len(), stride) }
    }

    /// # Safety
    /// `out` has room for `channels` channels of the view's format.
    unsafe fn read_rows(
        &self,
        view: &ImageView,
        out: *mut u8,
        channels: usize,
        stride: Option<Whole>,
    ) -> Result<()> {
        view.check(self.device().owner())?;
        view.check_readable().map_err(|error| view.blame(error))?;
        let rows = Rows::new(view, channels, stride).map_err(|error| view.blame(error))?;
        // SAFETY: the rows were checked against the room.
        self.device().with_queue(|queue| unsafe { queue.read_image(view, rows, out) })
    }
}
