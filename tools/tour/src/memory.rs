//! The buffers and images of a tour.

use gles_compute::image::Format;
use gles_compute::types::Element;
use gles_compute::{Buffer, Gpu, Image, Result};
use std::cell::RefCell;
use std::fmt;

type OnGpu<T> = Box<dyn Fn(&Gpu) -> Result<T>>;

/// One buffer or image.
struct Kept {
    read: OnGpu<Vec<u8>>,
    restore: OnGpu<()>,
}

/// Makes buffers and images as [`Gpu`] does, and keeps them so that two tours can be compared.
pub struct Memory<'a> {
    gpu: &'a Gpu,
    kept: RefCell<Vec<Kept>>,
}

impl<'a> Memory<'a> {
    pub fn new(gpu: &'a Gpu) -> Self {
        Self { gpu, kept: RefCell::default() }
    }

    pub fn gpu(&self) -> &Gpu {
        self.gpu
    }

    pub fn buffer<T: Element>(&self, data: &[T]) -> Result<Buffer<T>> {
        let buffer = self.gpu.buffer(data)?;
        let (bytes, kept, data) = (buffer.cast::<u8>()?, buffer.clone(), data.to_vec());
        self.kept.borrow_mut().push(Kept {
            read: Box::new(move |gpu| gpu.read(&bytes)),
            restore: Box::new(move |gpu| gpu.write(&kept, &data)),
        });
        Ok(buffer)
    }

    pub fn zeroed<T: Element>(&self, len: usize) -> Result<Buffer<T>> {
        self.buffer(&vec![0u8; len * size_of::<T>()])?.cast()
    }

    pub fn image<F: Format>(&self, size: [u32; 2], data: &[F::Channel]) -> Result<Image<F>> {
        let (image, data) = (self.gpu.image(size, data)?, data.to_vec());
        Ok(self.keep_image(image, move |_| Ok(data.clone())))
    }

    pub fn zeroed_image<F: Format>(&self, size: [u32; 2]) -> Result<Image<F>> {
        let zeros = move |gpu: &Gpu| gpu.read_image(gpu.zeroed_image::<F>(size)?);
        Ok(self.keep_image(self.gpu.zeroed_image(size)?, zeros))
    }

    /// The bytes of each buffer and image, in the order that they were made.
    pub fn contents(&self) -> Result<Vec<Vec<u8>>> {
        self.kept.borrow().iter().map(|kept| (kept.read)(self.gpu)).collect()
    }

    /// Gives each buffer and image the contents that it was made with.
    pub fn restore(&self) -> Result<()> {
        self.kept.borrow().iter().try_for_each(|kept| (kept.restore)(self.gpu))
    }

    fn keep_image<F: Format>(
        &self,
        image: Image<F>,
        first_contents: impl Fn(&Gpu) -> Result<Vec<F::Channel>> + 'static,
    ) -> Image<F> {
        let (read, restored) = (image.clone(), image.clone());
        self.kept.borrow_mut().push(Kept {
            read: Box::new(move |gpu| gpu.read(gpu.buffer(&gpu.read_image(&read)?)?.cast::<u8>()?)),
            restore: Box::new(move |gpu| gpu.write_image(&restored, &first_contents(gpu)?)),
        });
        image
    }
}

impl fmt::Debug for Memory<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Memory").finish_non_exhaustive()
    }
}
