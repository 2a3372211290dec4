//! Copies and fills on the GPU. None of them waits, and all can be recorded.

use super::Gpu;
use crate::compute::command::{Command, Transfer};
use crate::compute::format::Format;
use crate::compute::resource::{Buffer, Image, Rows};
use crate::error::{Result, ensure};
use crate::types::{Element, bytes_of};

impl Gpu {
    /// Copies all of `from` to the start of `to`, on the GPU.
    ///
    /// # Errors
    /// When `from` is longer than `to`, or overlaps it.
    pub fn copy<T: Element>(
        &self,
        from: impl AsRef<Buffer<T>>,
        to: impl AsRef<Buffer<T>>,
    ) -> Result<()> {
        let (from, to) = (from.as_ref(), to.as_ref());
        self.check_room(to, from.len())?;
        self.device().check_buffer(from)?;
        self.transfer(Transfer::between_buffers(&from.view, &to.view)?)
    }

    /// Sets every element of a buffer or slice to `value`.
    pub fn fill<T: Element>(&self, buffer: impl AsRef<Buffer<T>>, value: T) -> Result<()> {
        let buffer = buffer.as_ref();
        self.device().check_buffer(buffer)?;
        let (element, to) = (bytes_of(&[value]).into(), buffer.view.part(0, buffer.view.len));
        self.transfer(Transfer::FillBuffer { element, to })
    }

    /// Sets every pixel of an image, or of a level, layer or region, to the channels in `pixel`.
    ///
    /// ```
    /// # let gpu = gles_compute::Device::new()?.lock()?;
    /// let image = gpu.zeroed_image::<gles_compute::image::Rgba8>([2, 1])?;
    /// gpu.clear_image(image.region([1, 0], [1, 1]), &[255, 0, 0, 255])?;
    /// assert_eq!(gpu.read_image(&image)?, [0, 0, 0, 0, 255, 0, 0, 255]);
    /// # Ok::<(), gles_compute::Error>(())
    /// ```
    ///
    /// # Errors
    /// When `pixel` does not have exactly the format's channels.
    pub fn clear_image<F: Format>(
        &self,
        image: impl AsRef<Image<F>>,
        pixel: &[F::Channel],
    ) -> Result<()> {
        let image = image.as_ref();
        self.check_target(image)?;
        let (name, channels, given) = (F::INFO.name, F::CHANNELS, pixel.len());
        ensure!(
            given == channels,
            Mismatch,
            "an {name} pixel has {channels} channels, not {given}"
        );
        self.transfer(Transfer::FillImage { pixel: bytes_of(pixel).into(), to: image.view.clone() })
    }

    /// Copies pixels, bit for bit, between two images, levels, layers or regions of one size.
    ///
    /// # Errors
    /// When the two differ in size, or overlap.
    pub fn copy_image<F: Format>(
        &self,
        from: impl AsRef<Image<F>>,
        to: impl AsRef<Image<F>>,
    ) -> Result<()> {
        let (from, to) = (from.as_ref(), to.as_ref());
        self.check_source(from)?;
        self.check_target(to)?;
        let (size, room) = (from.size(), to.size());
        ensure!(
            size == room,
            Mismatch,
            "cannot copy {size:?} pixels to {room:?}; take a region of the larger image"
        );
        ensure!(!from.overlaps(to), OutOfRange, "cannot copy between regions that overlap");
        self.device().with_queue(|queue| queue.copy_image(&from.view, &to.view))
    }

    /// Copies an image's channels to a buffer, in the order of [`read_image`](Self::read_image).
    ///
    /// # Errors
    /// When the buffer does not have exactly that many elements.
    pub fn copy_image_to_buffer<F: Format>(
        &self,
        from: impl AsRef<Image<F>>,
        to: impl AsRef<Buffer<F::Channel>>,
    ) -> Result<()> {
        let (from, to) = (from.as_ref(), to.as_ref());
        self.check_same_channels(from, to)?;
        self.device().with_queue(|queue| queue.copy_image_to_buffer(&from.view, &to.view))
    }

    /// Copies a buffer to an image, as [`write_image`](Self::write_image) copies a slice.
    ///
    /// # Errors
    /// When the buffer does not have exactly the image's channels.
    pub fn copy_buffer_to_image<F: Format>(
        &self,
        from: impl AsRef<Buffer<F::Channel>>,
        to: impl AsRef<Image<F>>,
    ) -> Result<()> {
        let (from, to) = (from.as_ref(), to.as_ref());
        self.check_same_channels(to, from)?;
        self.check_target(to)?;
        self.transfer(Transfer::BufferToImage { from: from.view.clone(), to: to.view.clone() })
    }

    pub(super) fn check_source<F>(&self, image: &Image<F>) -> Result<()> {
        self.device().check_image(image)?;
        image.view.check_readable().map_err(|error| image.view.blame(error))
    }

    fn check_target<F>(&self, image: &Image<F>) -> Result<()> {
        self.device().check_image(image)?;
        image.view.check_writable().map_err(|error| image.view.blame(error))
    }

    fn check_same_channels<F: Format>(
        &self,
        image: &Image<F>,
        buffer: &Buffer<F::Channel>,
    ) -> Result<()> {
        self.check_source(image)?;
        self.device().check_buffer(buffer)?;
        let rows = Rows::new(&image.view, buffer.len(), None);
        rows.map(drop).map_err(|error| image.view.blame(buffer.view.blame(error)))
    }

    fn transfer(&self, transfer: Transfer) -> Result<()> {
        self.device().submit(Command::Transfer(&transfer))
    }
}
