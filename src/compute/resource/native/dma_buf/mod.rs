//! Makes images of dma-bufs, by `EGL_EXT_image_dma_buf_import`.

mod formats;
mod memory;
mod plane;

pub use formats::DmaBufFormat;
pub use plane::DmaBuf;

use super::egl::{NativeImage, require, require_yuv_conversion};
use crate::compute::backend::Backend;
use crate::compute::format::formats::{R8, Rg8};
use crate::compute::format::{Dimension, FormatInfo, Sealed};
use crate::compute::resource::{ImageView, Shape, import};
use crate::error::{Result, ensure, error};
use crate::sys::egl::*;
use crate::sys::gl::*;
use formats::{Fourcc, fourccs, require_modifiers, with_modifiers};
use std::os::fd::AsRawFd;

/// Two bytes, red first. DRM names the channels of a little-endian word from its top down.
const GR88: Fourcc = *b"GR88";
/// Two bytes, green first.
const RG88: Fourcc = *b"RG88";

/// The names of each plane's descriptor, offset, stride, and low and high halves of its modifier.
const PLANE_ATTRIBUTES: [[EGLint; 5]; 2] = [
    [
        EGL_DMA_BUF_PLANE0_FD_EXT,
        EGL_DMA_BUF_PLANE0_OFFSET_EXT,
        EGL_DMA_BUF_PLANE0_PITCH_EXT,
        EGL_DMA_BUF_PLANE0_MODIFIER_LO_EXT,
        EGL_DMA_BUF_PLANE0_MODIFIER_HI_EXT,
    ],
    [
        EGL_DMA_BUF_PLANE1_FD_EXT,
        EGL_DMA_BUF_PLANE1_OFFSET_EXT,
        EGL_DMA_BUF_PLANE1_PITCH_EXT,
        EGL_DMA_BUF_PLANE1_MODIFIER_LO_EXT,
        EGL_DMA_BUF_PLANE1_MODIFIER_HI_EXT,
    ],
];

/// How a frame's YUV stands for RGB. A driver takes it as a hint, and may convert in another way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum YuvHint {
    /// ITU-R BT.601 with luma from 16 to 235, as in standard-definition video.
    Bt601Limited,
    /// ITU-R BT.601 with luma from 0 to 255, as in JPEG.
    Bt601Full,
    /// ITU-R BT.709 with luma from 16 to 235, as in high-definition video.
    Bt709Limited,
    /// ITU-R BT.709 with luma from 0 to 255.
    Bt709Full,
}

impl YuvHint {
    fn attributes(self) -> [(EGLint, EGLint); 2] {
        let (matrix, range) = match self {
            Self::Bt601Limited => (EGL_ITU_REC601_EXT, EGL_YUV_NARROW_RANGE_EXT),
            Self::Bt601Full => (EGL_ITU_REC601_EXT, EGL_YUV_FULL_RANGE_EXT),
            Self::Bt709Limited => (EGL_ITU_REC709_EXT, EGL_YUV_NARROW_RANGE_EXT),
            Self::Bt709Full => (EGL_ITU_REC709_EXT, EGL_YUV_FULL_RANGE_EXT),
        };
        [(EGL_YUV_COLOR_SPACE_HINT_EXT, matrix), (EGL_SAMPLE_RANGE_HINT_EXT, range)]
    }
}

fn require_import(backend: &Backend) -> Result<()> {
    require(backend, "EGL_EXT_image_dma_buf_import", NativeImage::COMMANDS)
}

pub(crate) fn formats(backend: &Backend) -> Result<Vec<DmaBufFormat>> {
    require_import(backend)?;
    require_modifiers(backend)?;
    fourccs(backend)?.into_iter().map(|fourcc| with_modifiers(backend, fourcc)).collect()
}

/// A format that the driver takes, and whether it is told the modifier.
struct Agreed {
    fourcc: Fourcc,
    modifier: Option<u64>,
}

/// Picks the first of `choices` that the driver lists, and checks `modifier` against its list.
fn agree(
    backend: &Backend,
    choices: &[Fourcc],
    modifier: Option<u64>,
    dimension: Dimension,
) -> Result<Agreed> {
    if let Err(missing) = require_modifiers(backend) {
        // Such a driver can be asked nothing, and it takes a camera's memory as plain rows.
        return match modifier {
            None | Some(DmaBuf::LINEAR) => Ok(Agreed { fourcc: choices[0], modifier: None }),
            Some(_) => Err(missing),
        };
    }
    let listed = fourccs(backend)?;
    let fourcc = *choices.iter().find(|choice| listed.contains(choice)).ok_or_else(|| {
        error!(Unsupported, "the driver does not list the format \"{}\"", choices[0].escape_ascii())
    })?;
    if let Some(modifier) = modifier {
        let format = with_modifiers(backend, fourcc)?;
        let is_external_only = format.external_modifiers.contains(&modifier);
        ensure!(
            !is_external_only || dimension == Dimension::External,
            Unsupported,
            "the driver takes this format and modifier only as an external image"
        );
        if format.modifiers.is_empty() && modifier == DmaBuf::LINEAR && !is_external_only {
            return Ok(Agreed { fourcc, modifier: None });
        }
        ensure!(
            is_external_only || format.modifiers.contains(&modifier),
            Unsupported,
            "the driver does not list this modifier; it has {format:?}"
        );
    }
    Ok(Agreed { fourcc, modifier })
}

/// The first plane gives the image's size, which must have been checked.
fn create(
    backend: &Backend,
    Agreed { fourcc, modifier }: Agreed,
    planes: &[(&DmaBuf<'_>, &FormatInfo)],
    hints: &[(EGLint, EGLint)],
) -> Result<NativeImage> {
    let [width, height] = planes[0].0.size.map(|len| len as EGLint);
    let code = EGLint::from_le_bytes(fourcc);
    let mut attributes =
        vec![(EGL_WIDTH, width), (EGL_HEIGHT, height), (EGL_LINUX_DRM_FOURCC_EXT, code)];
    for ((plane, format), [fd, offset, stride, low, high]) in planes.iter().zip(PLANE_ATTRIBUTES) {
        let place = plane.place(format)?;
        // If llvmpipe 25.0 cannot map the memory for writing, it reads at a stride of its own.
        if backend.info().identity.is_software {
            memory::check_mappable(plane.fd).map_err(|cause| {
                error!(Unsupported, "a software driver needs memory opened with O_RDWR: {cause}")
            })?;
        }
        attributes.push((fd, plane.fd.as_raw_fd()));
        attributes.extend([(offset, place.offset), (stride, place.stride)]);
        if let Some(modifier) = modifier {
            attributes.extend([(low, modifier as EGLint), (high, (modifier >> 32) as EGLint)]);
        }
    }
    attributes.extend(hints);
    let no_buffer = std::ptr::null_mut();
    // SAFETY: each descriptor is open, and its plane lies within its memory.
    let made = unsafe { NativeImage::new(backend, EGL_LINUX_DMA_BUF_EXT, no_buffer, &attributes) };
    made.map_err(|error| {
        error!(Unsupported, "{error}; many GPUs want the offset and stride in multiples of 64")
    })
}

fn fourccs_of(format: &FormatInfo) -> Result<&'static [Fourcc]> {
    match format.internal {
        GL_R8 => Ok(const { &[*b"R8  "] }),
        GL_RG8 => Ok(&[GR88, RG88]),
        GL_RGBA8 => Ok(const { &[*b"AB24"] }),
        GL_RGBA16F => Ok(const { &[*b"AB4H"] }),
        _ => Err(error!(Unsupported, "a dma-buf can be r8, rg8, rgba8 or rgba16f")),
    }
}

fn plane_image(
    backend: &mut Backend,
    plane: &DmaBuf<'_>,
    format: &'static FormatInfo,
) -> Result<ImageView> {
    require_import(backend)?;
    let (size, _) = Shape::plane(plane.size).check(&backend.info().limits)?;
    let agreed = agree(backend, fourccs_of(format)?, plane.modifier, Dimension::D2)?;
    let is_swapped = agreed.fourcc == RG88;
    let image = create(backend, agreed, &[(plane, format)], &[])?;
    // SAFETY: the image is live, and has this size and format.
    let texture = unsafe { import::known_egl_image(backend, image.raw, size, format) }?;
    if is_swapped {
        // SAFETY: the calls take no pointers.
        unsafe {
            glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_R, GL_GREEN as GLint);
            glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_G, GL_RED as GLint);
        }
    }
    Ok(ImageView::new(texture.read_only("it is a dma-buf, and drivers may drop writes to one")))
}

pub(crate) fn import_plane(
    backend: &mut Backend,
    plane: &DmaBuf<'_>,
    format: &'static FormatInfo,
) -> Result<ImageView> {
    plane_image(backend, plane, format).map_err(|error| {
        error.about(format_args!("cannot import a dma-buf of {}", plane.describe(format)))
    })
}

fn nv12_image(
    backend: &mut Backend,
    luma: &DmaBuf<'_>,
    chroma: &DmaBuf<'_>,
    hint: YuvHint,
) -> Result<ImageView> {
    require_import(backend)?;
    require_yuv_conversion(backend)?;
    let shape = Shape::plane(luma.size);
    shape.check(&backend.info().limits)?;
    ensure!(
        chroma.size == luma.nv12_chroma().size && chroma.modifier == luma.modifier,
        Mismatch,
        "the chroma plane must have half the luma's size, rounded up, and the same modifier"
    );
    let agreed = agree(backend, &[*b"NV12"], luma.modifier, Dimension::External)?;
    let planes = [(luma, R8::INFO), (chroma, Rg8::INFO)];
    let image = create(backend, agreed, &planes, &hint.attributes())?;
    // SAFETY: the image is live, and of this display.
    unsafe { import::external_egl_image(backend, image.raw, shape) }.map(ImageView::new)
}

pub(crate) fn import_nv12(
    backend: &mut Backend,
    luma: &DmaBuf<'_>,
    chroma: &DmaBuf<'_>,
    hint: YuvHint,
) -> Result<ImageView> {
    nv12_image(backend, luma, chroma, hint).map_err(|error| {
        let (luma, chroma) = (luma.describe(R8::INFO), chroma.describe(Rg8::INFO));
        error.about(format_args!("cannot import NV12 of {luma}, then {chroma}"))
    })
}
