//! The buffers and images of a tour.

use gles_compute::image::Format;
use gles_compute::types::Element;
use gles_compute::{Buffer, Gpu, Image, Result};
use std::cell::RefCell;
use std::fmt;

type Reader = Box<dyn Fn(&Gpu) -> Result<Vec<u8>>>;

/// Makes buffers and images as [`Gpu`] does, and keeps them so that two tours can be compared.
pub struct Memory<'a> {
    gpu: &'a Gpu,
    readers: RefCell<Vec<Reader>>,
}

impl<'a> Memory<'a> {
    pub fn new(gpu: &'a Gpu) -> Self {
        Self { gpu, readers: RefCell::default() }
    }

    pub fn buffer<T: Element>(&self, data: &[T]) -> Result<Buffer<T>> {
        self.keep_buffer(self.gpu.buffer(data)?)
    }

    pub fn zeroed<T: Element>(&self, len: usize) -> Result<Buffer<T>> {
        self.keep_buffer(self.gpu.zeroed(len)?)
    }

    pub fn image<F: Format>(&self, size: [u32; 2], data: &[F::Channel]) -> Result<Image<F>> {
        Ok(self.keep_image(self.gpu.image(size, data)?))
    }

    pub fn zeroed_image<F: Format>(&self, size: [u32; 2]) -> Result<Image<F>> {
        Ok(self.keep_image(self.gpu.zeroed_image(size)?))
    }

    /// The bytes of each buffer and image, in the order that they were made.
    pub fn contents(&self) -> Result<Vec<Vec<u8>>> {
        self.readers.borrow().iter().map(|read| read(self.gpu)).collect()
    }

    fn keep_buffer<T: Element>(&self, buffer: Buffer<T>) -> Result<Buffer<T>> {
        let bytes = buffer.cast::<u8>()?;
        self.readers.borrow_mut().push(Box::new(move |gpu| gpu.read(&bytes)));
        Ok(buffer)
    }

    fn keep_image<F: Format>(&self, image: Image<F>) -> Image<F> {
        let kept = image.clone();
        let read = move |gpu: &Gpu| gpu.read(gpu.buffer(&gpu.read_image(&kept)?)?.cast::<u8>()?);
        self.readers.borrow_mut().push(Box::new(read));
        image
    }
}

impl fmt::Debug for Memory<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Memory").finish_non_exhaustive()
    }
}
