//! Uses a host app's textures and `EGLImage`s as images.

use super::allocate::new_texture;
use super::multisample::samples_of_bound;
use super::{ImageView, Memory, Shape, Texture};
use crate::compute::backend::{Backend, Object, ObjectKind};
use crate::compute::format::formats::Rgba8;
use crate::compute::format::{Dimension, Encoding, FormatInfo, Sealed};
use crate::compute::track::History;
use crate::error::{Result, ensure, error};
use crate::gl;
use crate::info::Workaround;
use crate::loader::resolves;
use crate::sys::egl::EGLImage;
use crate::sys::gl::*;
use crate::types::Scalar;

/// Says whether the internal format is `format` itself. An imported texture may report an unsized
/// or BGRA one with the same channels, which samples alike.
fn check_format(target: GLenum, format: &FormatInfo) -> Result<bool> {
    let ask = |name| gl::get_tex_level_parameteriv::<1>(target, 0, name)[0] as GLenum;
    let kind = match format.encoding {
        Encoding::Float => GL_FLOAT,
        Encoding::Unorm => GL_UNSIGNED_NORMALIZED,
        Encoding::Snorm => GL_SIGNED_NORMALIZED,
        Encoding::Int => GL_INT,
        Encoding::Uint => GL_UNSIGNED_INT,
    };
    let bits =
        |channel| if channel < format.channels { 8 * format.channel_size as GLenum } else { 0 };
    let sizes =
        [GL_TEXTURE_RED_SIZE, GL_TEXTURE_GREEN_SIZE, GL_TEXTURE_BLUE_SIZE, GL_TEXTURE_ALPHA_SIZE];
    let internal = ask(GL_TEXTURE_INTERNAL_FORMAT);
    let is_unsized_twin = matches!(internal, GL_RED | GL_RG | GL_RGBA | GL_BGRA_EXT | GL_BGRA8_EXT)
        && ask(GL_TEXTURE_RED_TYPE) == kind
        && sizes.map(ask) == [0, 1, 2, 3].map(bits);
    ensure!(
        internal == format.internal || is_unsized_twin,
        Mismatch,
        "the texture's internal format is {internal:#x}, and {} is {:#x}",
        format.name,
        format.internal
    );
    Ok(internal == format.internal)
}

/// Describes the texture that is bound, whose memory came from outside the crate.
fn describe_texture(
    backend: &mut Backend,
    object: Object,
    dimension: Dimension,
    format: &'static FormatInfo,
) -> Result<Texture> {
    let (target, first_face) = (dimension.target(), dimension.face_target(0));
    let ask = |name| gl::get_tex_parameteriv::<1>(target, name)[0] as GLenum;
    let size = [GL_TEXTURE_WIDTH, GL_TEXTURE_HEIGHT, GL_TEXTURE_DEPTH]
        .map(|name| gl::get_tex_level_parameteriv::<1>(first_face, 0, name)[0].max(0) as u32);
    ensure!(size[0] > 0 && size[1] > 0, Mismatch, "the texture has no pixels in level 0");
    ensure!(ask(GL_TEXTURE_BASE_LEVEL) == 0, Unsupported, "the texture's base level is not 0");
    let swizzle =
        [GL_TEXTURE_SWIZZLE_R, GL_TEXTURE_SWIZZLE_G, GL_TEXTURE_SWIZZLE_B, GL_TEXTURE_SWIZZLE_A];
    ensure!(
        swizzle.map(ask)[..format.channels]
            == [GL_RED, GL_GREEN, GL_BLUE, GL_ALPHA][..format.channels],
        Unsupported,
        "the texture's channels are swizzled"
    );
    let is_exact = check_format(first_face, format)?;

    let is_nearest = ask(GL_TEXTURE_MAG_FILTER) == GL_NEAREST
        && matches!(ask(GL_TEXTURE_MIN_FILTER), GL_NEAREST | GL_NEAREST_MIPMAP_NEAREST);
    let is_filterable = format.scalar() == Scalar::Float
        && (format.channel_size < 4 || backend.info().features.float_linear_filtering);
    let only_sampled = match (ask(GL_TEXTURE_IMMUTABLE_FORMAT) != 0, is_nearest || is_filterable) {
        _ if !is_exact => Some("its internal format is unsized or BGRA"),
        (false, _) => Some("its storage is not immutable; make it with glTexStorage"),
        (_, false) => Some("its own filters leave it incomplete; set them to GL_NEAREST"),
        _ => None,
    };
    let levels =
        ask(GL_TEXTURE_IMMUTABLE_LEVELS).min(ask(GL_TEXTURE_MAX_LEVEL).saturating_add(1)).max(1);
    let samples = samples_of_bound(dimension);
    backend.check("asking about the texture")?;
    let layers = match dimension {
        Dimension::Cube => 6,
        _ if dimension.has_layers() => size[2],
        _ => 1,
    };
    let (size, memory) = ([size[0], size[1], layers], Memory::Own(History::foreign()));
    Ok(Texture {
        object,
        memory,
        format,
        dimension,
        size,
        levels,
        samples,
        only_sampled,
        is_read_only: false,
    })
}

/// Uses a host app's texture, without owning it.
pub(crate) fn wrap_texture(
    backend: &mut Backend,
    name: GLuint,
    dimension: Dimension,
    format: &'static FormatInfo,
) -> Result<ImageView> {
    ensure!(gl::is_texture(name), UnknownName, "{name} is not a texture of this share group");
    ensure!(
        dimension != Dimension::External,
        Unsupported,
        "an external texture does not tell its size; use wrap_external_texture"
    );
    ensure!(
        dimension != Dimension::Buffer,
        Unsupported,
        "a buffer texture cannot be wrapped; wrap its buffer, and give that to buffer_image"
    );
    dimension.provider(backend.info())?;
    let object = Object::new(&backend.owner, ObjectKind::Borrowed, name);
    bind_foreign(backend, &object, dimension)?;
    describe_texture(backend, object, dimension, format).map(ImageView::new)
}

fn bind_foreign(backend: &mut Backend, object: &Object, dimension: Dimension) -> Result<()> {
    backend.bindings.edit_texture(0, dimension, object);
    let (bound, name) = (backend.check("glBindTexture"), object.name());
    backend.owner.check_not_lost()?;
    bound.map_err(|_| error!(Mismatch, "texture {name} is not of dimension {dimension:?}"))
}

pub(crate) fn has_command(backend: &Backend, extension: &str, command: &str) -> bool {
    backend.info().has_extension(extension) && resolves(command)
}

/// Makes a 2D texture of an `EGLImage`, and leaves it bound. If this driver cannot bind such a
/// texture to an image unit, the reason comes with it.
///
/// # Safety
/// `image` is a live `EGLImage` of this display.
unsafe fn texture_of(
    backend: &mut Backend,
    image: EGLImage,
) -> Result<(Object, Option<&'static str>)> {
    let has_storage =
        has_command(backend, "GL_EXT_EGL_image_storage", "glEGLImageTargetTexStorageEXT");
    ensure!(
        has_storage || has_command(backend, "GL_OES_EGL_image", "glEGLImageTargetTexture2DOES"),
        Unsupported,
        "importing an EGLImage needs GL_EXT_EGL_image_storage or GL_OES_EGL_image"
    );
    let object = new_texture(backend, Dimension::D2)?;
    // SAFETY: the caller vouches for the image, and the attribute list may be null.
    unsafe {
        match has_storage {
            true => glEGLImageTargetTexStorageEXT(GL_TEXTURE_2D, image, std::ptr::null()),
            false => glEGLImageTargetTexture2DOES(GL_TEXTURE_2D, image),
        }
    }
    backend.check("importing the EGLImage")?;
    let only_sampled = match backend.has(Workaround::SampleImportedImages) {
        true => Some("this driver would turn it into a private copy"),
        false => (!has_storage).then_some("this driver lacks GL_EXT_EGL_image_storage"),
    };
    Ok((object, only_sampled))
}

/// # Safety
/// `image` is a live `EGLImage` of this display.
pub(crate) unsafe fn egl_image(
    backend: &mut Backend,
    image: EGLImage,
    format: &'static FormatInfo,
) -> Result<ImageView> {
    // SAFETY: the caller vouches for the image.
    let (object, only_sampled) = unsafe { texture_of(backend, image) }?;
    let mut texture = describe_texture(backend, object, Dimension::D2, format)?;
    texture.only_sampled = only_sampled.or(texture.only_sampled);
    Ok(ImageView::new(texture))
}

/// Like `egl_image`, for one that the crate has made itself. The texture is left bound.
///
/// # Safety
/// `image` is a live `EGLImage` of this display, with this size and format.
#[cfg(unix)]
pub(crate) unsafe fn known_egl_image(
    backend: &mut Backend,
    image: EGLImage,
    size: [u32; 3],
    format: &'static FormatInfo,
) -> Result<Texture> {
    // SAFETY: the caller vouches for the image.
    let (object, only_sampled) = unsafe { texture_of(backend, image) }?;
    Ok(Texture {
        object,
        memory: Memory::Own(History::foreign()),
        format,
        dimension: Dimension::D2,
        size,
        levels: 1,
        samples: 1,
        only_sampled,
        is_read_only: false,
    })
}

/// Makes an external image of the texture that `make` gives.
fn external(
    backend: &mut Backend,
    shape: Shape,
    make: impl FnOnce(&mut Backend) -> Result<Object>,
) -> Result<Texture> {
    ensure!(
        has_command(backend, "GL_OES_EGL_image_external_essl3", "glEGLImageTargetTexture2DOES"),
        Unsupported,
        "an external image needs GL_OES_EGL_image_external_essl3"
    );
    let (size, levels) = shape.check(&backend.info().limits)?;
    let texture = Texture {
        object: make(backend)?,
        memory: Memory::Own(History::foreign()),
        format: Rgba8::INFO,
        dimension: Dimension::External,
        size,
        levels,
        samples: 1,
        only_sampled: None,
        is_read_only: false,
    };
    Ok(texture.read_only("it is external"))
}

/// Uses a host app's external texture, without owning it.
pub(crate) fn wrap_external(
    backend: &mut Backend,
    name: GLuint,
    shape: Shape,
) -> Result<ImageView> {
    let texture = external(backend, shape, |backend| {
        ensure!(gl::is_texture(name), UnknownName, "{name} is not a texture of this share group");
        let object = Object::new(&backend.owner, ObjectKind::Borrowed, name);
        bind_foreign(backend, &object, Dimension::External).map(|()| object)
    });
    texture.map(ImageView::new)
}

/// # Safety
/// `image` is a live `EGLImage` of this display.
pub(crate) unsafe fn external_egl_image(
    backend: &mut Backend,
    image: EGLImage,
    shape: Shape,
) -> Result<Texture> {
    external(backend, shape, |backend| {
        let object = new_texture(backend, Dimension::External)?;
        // SAFETY: the caller vouches for the image.
        unsafe { glEGLImageTargetTexture2DOES(GL_TEXTURE_EXTERNAL_OES, image) };
        backend.check("importing the EGLImage").map(|()| object)
    })
}
