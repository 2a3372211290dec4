//! Uses dma-bufs, hardware buffers and native fences, which a camera or a codec shares with the GPU.

use super::Gpu;
use crate::compute::backend::Backend;
use crate::compute::format::Format;
use crate::compute::format::formats::Rgba8;
use crate::compute::resource::native::dma_buf::{self, DmaBuf, DmaBufFormat, YuvHint};
use crate::compute::resource::native::hardware_buffer::HardwareBuffer;
use crate::compute::resource::native::{fence, hardware_import};
use crate::compute::resource::{Buffer, Image};
use crate::error::Result;
use crate::types::Element;
use std::os::fd::OwnedFd;

impl Gpu {
    /// Makes a 2D image that is sampled and read from a dma-buf's own memory, with no copy. The
    /// caller keeps its descriptor, and may close it. `F` is `R8`, `Rg8`, `Rgba8` or `Rgba16f`.
    ///
    /// Import each buffer of a camera's pool once: every launch sees what the buffer holds then.
    /// The producer must be done before the launch, and must not refill the buffer until the GPU
    /// is. Writing to the image is an error, since drivers may drop such writes.
    ///
    /// ```no_run
    /// use gles_compute::image::{DmaBuf, R8, Rg8};
    /// # use std::os::fd::AsFd;
    /// # let (gpu, fd) = (gles_compute::Device::new()?.lock()?, std::io::stdin());
    ///
    /// let plane = DmaBuf::new(fd.as_fd(), [1280, 720]).stride(1280).modifier(DmaBuf::LINEAR);
    /// let luma = gpu.import_dma_buf::<R8>(&plane)?;
    /// let chroma = gpu.import_dma_buf::<Rg8>(&plane.nv12_chroma())?;
    /// # Ok::<(), gles_compute::Error>(())
    /// ```
    ///
    /// # Errors
    /// When the plane runs past its memory. When the driver lacks `EGL_EXT_image_dma_buf_import` or
    /// refuses the layout, the kind is [`Unsupported`](crate::ErrorKind::Unsupported), and an upload
    /// will still work.
    pub fn import_dma_buf<F: Format>(&self, plane: &DmaBuf<'_>) -> Result<Image<F>> {
        let import = |backend: &mut _| dma_buf::import_plane(backend, plane, F::INFO);
        self.device().with_backend(import).map(Image::new)
    }

    /// Like [`import_dma_buf`](Self::import_dma_buf), for both planes of an NV12 frame as one
    /// [external image](Self::import_external_image), which the driver converts to RGB.
    ///
    /// # Errors
    /// Also [`Unsupported`](crate::ErrorKind::Unsupported) on Mesa, which would give a kernel the
    /// raw values. Import each plane there.
    pub fn import_nv12_external(
        &self,
        luma: &DmaBuf<'_>,
        chroma: &DmaBuf<'_>,
        hint: YuvHint,
    ) -> Result<Image<Rgba8>> {
        let import = |backend: &mut _| dma_buf::import_nv12(backend, luma, chroma, hint);
        self.device().with_backend(import).map(Image::new)
    }

    /// The formats and modifiers of dma-buf that the driver lists.
    ///
    /// # Errors
    /// When it lacks `EGL_EXT_image_dma_buf_import`, or `EGL_EXT_image_dma_buf_import_modifiers`.
    /// Without the second it may still import plain rows.
    pub fn dma_buf_formats(&self) -> Result<Vec<DmaBufFormat>> {
        self.device().with_backend(|backend| dma_buf::formats(backend))
    }

    fn import_hardware<T>(
        &self,
        buffer: &HardwareBuffer,
        import: impl FnOnce(&mut Backend, &HardwareBuffer) -> Result<T>,
    ) -> Result<T> {
        let imported = self.device().with_backend(|backend| import(backend, buffer));
        imported.map_err(|error| error.about(format_args!("cannot import {buffer:?}")))
    }

    /// Makes a 2D image that shares a hardware buffer's memory, and keeps it alive.
    ///
    /// It can be written only if the buffer's usage has `GPU_FRAMEBUFFER`. Binding it to an image
    /// uniform also needs `GL_EXT_EGL_image_storage`, and a driver other than ANGLE.
    ///
    /// # Errors
    /// When the buffer's format is not `F`, or its usage lacks `GPU_SAMPLED_IMAGE`.
    pub fn import_hardware_image<F: Format>(&self, buffer: &HardwareBuffer) -> Result<Image<F>> {
        let import = |backend: &mut _, buffer: &_| hardware_import::image(backend, buffer, F::INFO);
        self.import_hardware(buffer, import).map(Image::new)
    }

    /// Makes an [external image](Self::import_external_image) that shares a hardware buffer's
    /// memory, and keeps it alive. This is the way for a camera's YUV, which the driver converts.
    ///
    /// # Errors
    /// When the buffer's usage lacks `GPU_SAMPLED_IMAGE`. On Mesa, which would give a kernel the
    /// raw values, also when its format is not one of the NDK's RGB formats.
    pub fn import_hardware_external(&self, buffer: &HardwareBuffer) -> Result<Image<Rgba8>> {
        self.import_hardware(buffer, hardware_import::external).map(Image::new)
    }

    /// Makes a buffer of as many whole elements as a blob holds, which shares its memory.
    ///
    /// It cannot be [mapped](Self::map), since others may change the memory meanwhile. Reads and
    /// writes go through a copy on the GPU, so they keep their place among fences. After its last
    /// clone drops, the device waits once for the GPU and then releases the blob, so import each
    /// blob once and keep the buffer.
    ///
    /// # Errors
    /// When `buffer` is not a blob with the usage `GPU_DATA_BUFFER`, or the driver lacks
    /// `GL_EXT_external_buffer`.
    pub fn import_hardware_buffer<T: Element>(&self, buffer: &HardwareBuffer) -> Result<Buffer<T>> {
        let view = self.import_hardware(buffer, hardware_import::storage)?;
        Ok(Buffer::new(view.part(0, view.len - view.len % Buffer::<T>::STRIDE)))
    }

    /// Makes this device's later work wait for a native fence, such as the one that comes with a
    /// camera's frame. The CPU does not wait. The descriptor is closed, also after an error.
    ///
    /// `None` stands for Android's -1, a fence that has already signalled.
    ///
    /// # Errors
    /// When the driver lacks `EGL_ANDROID_native_fence_sync` or `EGL_KHR_wait_sync`, and inside
    /// [`record`](Self::record).
    pub fn wait_on_native_fence(&self, fence: impl Into<Option<OwnedFd>>) -> Result<()> {
        let fence = fence.into();
        self.device().with_queue(|queue| {
            queue.check_not_recording("a wait for a native fence")?;
            fence.map_or(Ok(()), |fence| fence::wait_on_gpu(&mut queue.backend, fence))?;
            // The producer's changes show only in objects that are bound again.
            queue.backend.end_turn()
        })
    }

    /// Marks the work so far, flushes it, and gives a descriptor that signals when it is done. A
    /// camera takes that with the buffer that it gets back, and `poll` can wait for it.
    ///
    /// # Errors
    /// When the driver lacks `EGL_ANDROID_native_fence_sync`, and inside [`record`](Self::record).
    pub fn native_fence(&self) -> Result<OwnedFd> {
        self.device().with_queue(|queue| {
            queue.check_not_recording("a native fence")?;
            fence::export(&mut queue.backend)
        })
    }
}
