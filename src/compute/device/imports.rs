//! Uses a host app's textures and `EGLImage`s as images.

use super::Gpu;
use crate::compute::format::formats::Rgba8;
use crate::compute::format::{Dimension, Format};
use crate::compute::resource::{Image, ImageView, import};
use crate::error::Result;
use crate::sys::egl::EGLImage;
use crate::types::Count;

impl Gpu {
    /// Uses a host app's texture, without owning or changing it. Only one with immutable
    /// storage can be bound to an image uniform; any can be sampled and read. The host app must
    /// leave a float or integer texture's own filters such that it is complete.
    ///
    /// # Safety
    /// While the result lives, the host app must not delete the texture, or change its storage, levels
    /// or swizzle.
    ///
    /// # Errors
    /// When `name` is not a texture of the share group with this dimension and format.
    pub unsafe fn wrap_texture<F: Format>(
        &self,
        name: u32,
        dimension: Dimension,
    ) -> Result<Image<F>> {
        self.device()
            .with_backend(|backend| import::wrap_texture(backend, name, dimension, F::INFO))
            .map(Image::new)
    }

    /// Uses a host app's external texture, such as a `SurfaceTexture`'s, without owning it. It
    /// is as [`import_external_image`](Self::import_external_image) describes.
    ///
    /// # Safety
    /// The host app must not delete the texture while the result lives.
    pub unsafe fn wrap_external_texture(
        &self,
        name: u32,
        size: [impl Count; 2],
    ) -> Result<Image<Rgba8>> {
        let shape = size.into();
        self.device()
            .with_backend(|backend| import::wrap_external(backend, name, shape))
            .map(Image::new)
    }

    /// Makes a 2D image that shares an `EGLImage`'s memory, such as another context's texture.
    /// The `EGLImage` may be destroyed afterwards. A dma-buf and an `AHardwareBuffer` have safe
    /// imports of their own.
    ///
    /// Binding it to an image uniform needs `GL_EXT_EGL_image_storage` and a driver other than
    /// ANGLE. It can always be sampled and read. Make the `EGLImage` with
    /// `EGL_IMAGE_PRESERVED_KHR`, or the pixels that it had are undefined.
    ///
    /// # Safety
    /// `image` is a live `EGLImage` of [this device's display](crate::Device::raw_display).
    ///
    /// # Errors
    /// When the driver cannot import it, or its format is not `F`.
    pub unsafe fn import_egl_image<F: Format>(&self, image: EGLImage) -> Result<Image<F>> {
        // SAFETY: the caller vouches for the image.
        self.device()
            .with_backend(|backend| unsafe { import::egl_image(backend, image, F::INFO) })
            .map(Image::new)
    }

    /// Like [`import_egl_image`](Self::import_egl_image), for formats that only the driver knows,
    /// such as a camera's YUV. A kernel samples it through a `samplerExternalOES`, and must enable
    /// `GL_OES_EGL_image_external_essl3`. GL cannot tell its size, so the caller does.
    ///
    /// The makers' drivers convert YUV to RGB. **Mesa does so only in fragment shaders**, and gives
    /// a kernel the raw values. Where the device has
    /// [`NoExternalYuv`](crate::info::Workaround::NoExternalYuv), import each plane instead.
    ///
    /// # Safety
    /// `image` is a live `EGLImage` of [this device's display](crate::Device::raw_display).
    pub unsafe fn import_external_image(
        &self,
        image: EGLImage,
        size: [impl Count; 2],
    ) -> Result<Image<Rgba8>> {
        let shape = size.into();
        // SAFETY: the caller vouches for the image.
        self.device()
            .with_backend(|backend| unsafe { import::external_egl_image(backend, image, shape) })
            .map(|texture| Image::new(ImageView::new(texture)))
    }
}
