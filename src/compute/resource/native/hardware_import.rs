//! Makes images and buffers of hardware buffers.
//!
//! A use that a buffer's description does not allow may end the process, so each is checked first.

use super::egl::{NativeImage, require, require_yuv_conversion};
use super::hardware_buffer::{HardwareBuffer, Usage, hardware_format};
use crate::compute::backend::{Backend, BufferTarget, ObjectKind};
use crate::compute::format::FormatInfo;
use crate::compute::resource::{BufferView, ImageView, Shape, Texture, import};
use crate::compute::track::History;
use crate::error::{Result, ensure};
use crate::sys::egl::*;
use crate::sys::gl::*;
use crate::sys::nativewindow::*;

/// The formats that need no conversion. Any other may be a maker's own YUV.
const RGB_FORMATS: [u32; 7] = [
    AHARDWAREBUFFER_FORMAT_R8G8B8A8_UNORM,
    AHARDWAREBUFFER_FORMAT_R8G8B8X8_UNORM,
    AHARDWAREBUFFER_FORMAT_R8G8B8_UNORM,
    AHARDWAREBUFFER_FORMAT_R5G6B5_UNORM,
    AHARDWAREBUFFER_FORMAT_R16G16B16A16_FLOAT,
    AHARDWAREBUFFER_FORMAT_R10G10B10A2_UNORM,
    AHARDWAREBUFFER_FORMAT_R8_UNORM,
];

fn client_buffer(backend: &Backend, buffer: &HardwareBuffer) -> Result<EGLClientBuffer> {
    ensure!(
        !buffer.usage().contains(Usage(AHARDWAREBUFFER_USAGE_PROTECTED_CONTENT)),
        Unsupported,
        "it is protected content, which kernels cannot read"
    );
    require(backend, "EGL_ANDROID_get_native_client_buffer", &["eglGetNativeClientBufferANDROID"])?;
    // SAFETY: the buffer is live.
    let client = unsafe { eglGetNativeClientBufferANDROID(buffer.as_raw()) };
    ensure!(!client.is_null(), Driver, "eglGetNativeClientBufferANDROID gave null");
    Ok(client)
}

fn native_image(backend: &Backend, buffer: &HardwareBuffer) -> Result<NativeImage> {
    ensure!(
        buffer.format() != AHARDWAREBUFFER_FORMAT_BLOB,
        Mismatch,
        "a blob has no pixels; use import_hardware_buffer"
    );
    ensure!(
        buffer.usage().contains(Usage::GPU_SAMPLED_IMAGE),
        Mismatch,
        "its usage lacks GPU_SAMPLED_IMAGE; ask its producer for that"
    );
    ensure!(buffer.layers() == 1, Unsupported, "it has {} layers, not 1", buffer.layers());
    require(backend, "EGL_ANDROID_image_native_buffer", NativeImage::COMMANDS)?;
    let client = client_buffer(backend, buffer)?;
    // SAFETY: the client buffer lives as long as `buffer`.
    unsafe { NativeImage::new(backend, EGL_NATIVE_BUFFER_ANDROID, client, &[]) }
}

/// EGL promises a texture the pixels, but not the `AHardwareBuffer` itself. An app finds its
/// imports by that address, which a new buffer must not take while the image lives.
fn keeping(buffer: &HardwareBuffer, mut texture: Texture) -> ImageView {
    texture.object.external_memory = Some(Box::new(buffer.clone()));
    ImageView::new(texture)
}

pub(crate) fn image(
    backend: &mut Backend,
    buffer: &HardwareBuffer,
    format: &'static FormatInfo,
) -> Result<ImageView> {
    let (wanted, name) = (hardware_format(format)?, format.name);
    ensure!(
        [wanted, AHARDWAREBUFFER_FORMAT_BLOB].contains(&buffer.format()),
        Mismatch,
        "{name} is format {wanted:#x}; import_hardware_external takes any that the driver knows"
    );
    let (size, _) = Shape::from(buffer.size()).check(&backend.info().limits)?;
    let image = native_image(backend, buffer)?;
    // SAFETY: the image is live, and has this size and format.
    let texture = unsafe { import::known_egl_image(backend, image.raw, size, format) }?;
    let texture = match buffer.usage().contains(Usage::GPU_FRAMEBUFFER) {
        true => texture,
        false => texture.read_only("its hardware buffer's usage lacks GPU_FRAMEBUFFER"),
    };
    Ok(keeping(buffer, texture))
}

pub(crate) fn external(backend: &mut Backend, buffer: &HardwareBuffer) -> Result<ImageView> {
    let image = native_image(backend, buffer)?;
    if !RGB_FORMATS.contains(&buffer.format()) {
        require_yuv_conversion(backend)?;
    }
    // SAFETY: the image is live, and of this display.
    let texture = unsafe { import::external_egl_image(backend, image.raw, buffer.size().into()) }?;
    Ok(keeping(buffer, texture))
}

pub(crate) fn storage(backend: &mut Backend, buffer: &HardwareBuffer) -> Result<BufferView> {
    ensure!(
        buffer.format() == AHARDWAREBUFFER_FORMAT_BLOB
            && buffer.usage().contains(Usage::GPU_DATA_BUFFER),
        Mismatch,
        "a buffer needs the format BLOB and the usage GPU_DATA_BUFFER"
    );
    ensure!(
        import::has_command(backend, "GL_EXT_external_buffer", "glBufferStorageExternalEXT"),
        Unsupported,
        "the driver lacks GL_EXT_external_buffer"
    );
    let (client, len) = (client_buffer(backend, buffer)?, buffer.size()[0] as usize);
    let mut object = backend.generate(ObjectKind::Buffer, glGenBuffers, "glGenBuffers")?;
    // GL holds no reference to the memory of an external buffer.
    object.external_memory = Some(Box::new(buffer.clone()));
    let target = backend.bindings.buffer(BufferTarget::CopyWrite, object.name());
    let flags = GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_DYNAMIC_STORAGE_BIT_EXT;
    // SAFETY: the client buffer has `len` bytes, and the object keeps it alive.
    unsafe { glBufferStorageExternalEXT(target, 0, len as _, client, flags) };
    backend.check("glBufferStorageExternalEXT")?;
    Ok(BufferView::new(object, len, len, History::foreign()))
}
