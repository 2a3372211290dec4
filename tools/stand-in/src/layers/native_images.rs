//! `EGLImage`s of dma-bufs and hardware buffers. Each is a Mesa texture with a copy of the pixels.
//!
//! Nothing is converted. NV12 shows Y, U and V in place of red, green and blue, so that a test can
//! tell which bytes were named, and a hardware buffer of an unknown format holds RGBA.

use super::hardware_buffers::{self as next, FORMAT_BLOB, USAGE_GPU_SAMPLED_IMAGE};
use crate::api::*;
use crate::faults::Quirk;
use crate::inspect::{bound_texture, integer};
use crate::mesa;
use crate::state::{self, CURRENT, Kind, egl_fails, has, quirk, refuse, violation};
pub use next::*;
use std::os::fd::BorrowedFd;
use std::os::unix::fs::FileExt;
use std::ptr::null_mut;

/// A format and a modifier that the driver imports.
#[derive(Clone, Copy, Debug)]
pub struct DmaBufLayout {
    pub fourcc: [u8; 4],
    pub modifier: u64,
    pub is_external_only: bool,
}

struct Pixels {
    size: [i32; 2],
    /// The internal format, and the format and type of an upload.
    format: [GLenum; 3],
    bytes: Vec<u8>,
    is_external_only: bool,
}

const R8: [GLenum; 3] = [GL_R8, GL_RED, GL_UNSIGNED_BYTE];
const RG8: [GLenum; 3] = [GL_RG8, GL_RG, GL_UNSIGNED_BYTE];
const RGBA8: [GLenum; 3] = [GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE];
const RGBA16F: [GLenum; 3] = [GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT];

type Attributes = [(EGLint, EGLint)];

fn attribute(list: &Attributes, name: EGLint) -> Result<EGLint, EGLint> {
    list.iter().find(|pair| pair.0 == name).map(|pair| pair.1).ok_or(EGL_BAD_PARAMETER)
}

/// The modifier of plane 0 or 1. Its halves come together, and only with their extension.
fn modifier(list: &Attributes, plane: i32) -> Result<Option<u64>, EGLint> {
    let low = EGL_DMA_BUF_PLANE0_MODIFIER_LO_EXT + 2 * plane;
    match [low, low + 1].map(|name| attribute(list, name).ok()) {
        [None, None] => Ok(None),
        [Some(low), Some(high)] if has("EGL_EXT_image_dma_buf_import_modifiers") => {
            Ok(Some(u64::from(high as u32) << 32 | u64::from(low as u32)))
        }
        _ => Err(EGL_BAD_PARAMETER),
    }
}

/// The rows of plane 0 or 1, with nothing between them.
unsafe fn rows(list: &Attributes, plane: i32, [len, count]: [i32; 2]) -> Result<Vec<u8>, EGLint> {
    let [fd, offset, stride] =
        [0, 1, 2].map(|index| attribute(list, EGL_DMA_BUF_PLANE0_FD_EXT + 3 * plane + index));
    let (offset, stride) = (offset? as u64, stride? as u64);
    if quirk(Quirk::AlignsPlanes) && (offset | stride) % 64 != 0 {
        return Err(EGL_BAD_ALLOC);
    }
    let file = std::fs::File::from(BorrowedFd::borrow_raw(fd?).try_clone_to_owned().unwrap());
    let mut bytes = vec![0; (len * count) as usize];
    for (row, y) in bytes.chunks_mut(len as usize).zip(0..) {
        if file.read_exact_at(row, offset + y * stride).is_err() {
            violation("the plane runs past its memory");
        }
    }
    Ok(bytes)
}

unsafe fn dma_buf(list: &Attributes) -> Result<Pixels, EGLint> {
    let size @ [width, height] = [attribute(list, EGL_WIDTH)?, attribute(list, EGL_HEIGHT)?];
    let fourcc = attribute(list, EGL_LINUX_DRM_FOURCC_EXT)?.to_le_bytes();
    let given = modifier(list, 0)?;
    let layouts = state::lock().dma_buf_layouts.clone();
    let fits =
        |one: &&DmaBufLayout| one.fourcc == fourcc && given.is_none_or(|id| id == one.modifier);
    let is_external_only = layouts.iter().find(fits).ok_or(EGL_BAD_MATCH)?.is_external_only;
    let first_plane = |pixel_size: i32| rows(list, 0, [width * pixel_size, height]);
    let (format, bytes) = match &fourcc {
        b"R8  " => (R8, first_plane(1)?),
        b"GR88" => (RG8, first_plane(2)?),
        b"RG88" => (RG8, first_plane(2)?.chunks(2).flat_map(|gr| [gr[1], gr[0]]).collect()),
        b"AB24" => (RGBA8, first_plane(4)?),
        b"NV12" if modifier(list, 1)? == given => {
            let (luma, row_len) = (first_plane(1)?, (width + 1) / 2 * 2);
            let chroma = rows(list, 1, [row_len, (height + 1) / 2])?;
            let pixel = |at: i32| {
                let uv = &chroma[(at / width / 2 * row_len + at % width / 2 * 2) as usize..];
                [luma[at as usize], uv[0], uv[1], 255]
            };
            (RGBA8, (0..width * height).flat_map(pixel).collect())
        }
        _ => return Err(EGL_BAD_MATCH),
    };
    Ok(Pixels { size, format, bytes, is_external_only })
}

fn hardware_buffer(client: EGLClientBuffer) -> Result<Pixels, EGLint> {
    let buffer = state::lock().of_client_buffer(client).cloned().ok_or(EGL_BAD_PARAMETER)?;
    let (description, bytes) = (buffer.description, buffer.bytes);
    if description.format == FORMAT_BLOB || description.usage & USAGE_GPU_SAMPLED_IMAGE == 0 {
        violation("the process may have ended: the buffer is not one that the GPU may sample");
        return Err(EGL_BAD_PARAMETER);
    }
    let (format, is_external_only) = match description.format {
        0x01 => (RGBA8, false),
        0x16 => (RGBA16F, false),
        0x38 => (R8, false),
        _ => (RGBA8, true),
    };
    let size = [description.width, description.height].map(|len| len as i32);
    Ok(Pixels { size, format, bytes, is_external_only })
}

/// Uses the current context, and leaves its state as it was.
unsafe fn mesa_image(display: EGLDisplay, pixels: &Pixels) -> EGLImageKHR {
    let ([width, height], [internal, format, kind]) = (pixels.size, pixels.format);
    let unpack = [(GL_UNPACK_ALIGNMENT, 1), (GL_UNPACK_ROW_LENGTH, 0)];
    let unpack_before = unpack.map(|(name, _)| (name, integer(name) as GLint));
    let buffer_before = integer(GL_PIXEL_UNPACK_BUFFER_BINDING) as GLuint;
    let (texture_before, mut texture) = (bound_texture(GL_TEXTURE_2D), 0);
    let set_state = |texture, buffer, unpack: [(GLenum, GLint); 2]| {
        mesa::glBindTexture(GL_TEXTURE_2D, texture);
        mesa::glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
        unpack.into_iter().for_each(|(name, value)| mesa::glPixelStorei(name, value));
    };
    mesa::glGenTextures(1, &mut texture);
    set_state(texture, 0, unpack);
    mesa::glTexStorage2D(GL_TEXTURE_2D, 1, internal, width, height);
    let bytes = pixels.bytes.as_ptr().cast();
    mesa::glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width, height, format, kind, bytes);
    let (context, source) = (CURRENT.get().context as EGLContext, texture as usize as _);
    let image = mesa::eglCreateImageKHR(display, context, EGL_GL_TEXTURE_2D_KHR, source, &EGL_NONE);
    set_state(texture_before, buffer_before, unpack_before);
    mesa::glDeleteTextures(1, &texture);
    image
}

pub unsafe fn eglCreateImageKHR(
    display: EGLDisplay,
    context: EGLContext,
    target: EGLenum,
    buffer: EGLClientBuffer,
    list: *const EGLint,
) -> EGLImageKHR {
    let list = pairs(list);
    let pixels = match target {
        _ if !context.is_null() => Err(EGL_BAD_CONTEXT),
        EGL_LINUX_DMA_BUF_EXT if has("EGL_EXT_image_dma_buf_import") && buffer.is_null() => {
            dma_buf(&list)
        }
        EGL_NATIVE_BUFFER_ANDROID if has("EGL_ANDROID_image_native_buffer") => {
            hardware_buffer(buffer)
        }
        _ => Err(EGL_BAD_PARAMETER),
    };
    let is_preserved = attribute(&list, EGL_IMAGE_PRESERVED_KHR) == Ok(1);
    state::lock().last_image_attributes = list;
    let mut pixels = match pixels {
        Ok(pixels) => pixels,
        Err(code) => return egl_fails(code, null_mut()),
    };
    if !is_preserved {
        pixels.bytes.fill(0xCD);
    }
    let image = mesa_image(display, &pixels);
    made(Kind::Image, image as u64);
    if pixels.is_external_only {
        state::lock().external_only_images.insert(image.addr());
    }
    image
}

pub unsafe fn eglDestroyImageKHR(display: EGLDisplay, image: EGLImageKHR) -> EGLBoolean {
    state::lock().external_only_images.remove(&image.addr());
    match destroyed(Kind::Image, image) {
        true => next::eglDestroyImageKHR(display, image),
        false => egl_fails(EGL_BAD_PARAMETER, EGL_FALSE),
    }
}

fn suits(target: GLenum, image: GLeglImageOES) -> bool {
    let is_external_only = state::lock().external_only_images.contains(&image.addr());
    let suits = !is_external_only || target == GL_TEXTURE_EXTERNAL_OES;
    if !suits {
        refuse(GL_INVALID_OPERATION, "the image can only be an external texture");
    }
    suits
}

pub unsafe fn glEGLImageTargetTexture2DOES(target: GLenum, image: GLeglImageOES) {
    if suits(target, image) {
        next::glEGLImageTargetTexture2DOES(target, image);
    }
}

pub unsafe fn glEGLImageTargetTexStorageEXT(
    target: GLenum,
    image: GLeglImageOES,
    list: *const i32,
) {
    if suits(target, image) {
        next::glEGLImageTargetTexStorageEXT(target, image, list);
    }
}

/// Writes at most `room` items, and gives their count. With no room, it gives the count of all.
unsafe fn list_into<T>(items: Vec<T>, room: EGLint, out: *mut T) -> EGLint {
    let len = items.len() as EGLint;
    items.into_iter().zip(0..room).for_each(|(item, at)| out.add(at as usize).write(item));
    if room == 0 { len } else { len.min(room) }
}

pub unsafe fn eglQueryDmaBufFormatsEXT(
    _display: EGLDisplay,
    room: EGLint,
    formats: *mut EGLint,
    count: *mut EGLint,
) -> EGLBoolean {
    let layouts = state::lock().dma_buf_layouts.clone();
    let mut codes = Vec::from_iter(layouts.iter().map(|one| EGLint::from_le_bytes(one.fourcc)));
    codes.dedup();
    *count = list_into(codes, room, formats);
    EGL_TRUE
}

pub unsafe fn eglQueryDmaBufModifiersEXT(
    _display: EGLDisplay,
    format: EGLint,
    room: EGLint,
    modifiers: *mut u64,
    external_only: *mut EGLBoolean,
    count: *mut EGLint,
) -> EGLBoolean {
    let mut layouts = state::lock().dma_buf_layouts.clone();
    layouts.retain(|one| one.fourcc == format.to_le_bytes());
    if layouts.is_empty() {
        return egl_fails(EGL_BAD_PARAMETER, EGL_FALSE);
    }
    list_into(layouts.iter().map(|one| one.is_external_only.into()).collect(), room, external_only);
    *count = list_into(layouts.iter().map(|one| one.modifier).collect(), room, modifiers);
    EGL_TRUE
}
