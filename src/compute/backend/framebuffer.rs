//! The crate's only rendering: clearing a multisample texture, and clearing the framebuffer that
//! Arm's driver needs before its fences and timers work.

use super::{Backend, Object, ObjectKind};
use crate::compute::format::{Dimension, FormatInfo};
use crate::error::Result;
use crate::gl;
use crate::info::DeviceInfo;
use crate::sys::gl::*;
use crate::types::Scalar;

/// Sets the first draw buffer's colour mask, and leaves alone any that the others have.
fn set_first_mask(info: &DeviceInfo, mask: [bool; 4]) {
    let [r, g, b, a] = mask.map(GLboolean::from);
    // SAFETY: the calls take no pointers.
    unsafe {
        if info.version.is_es_at_least(3, 2) {
            glColorMaski(0, r, g, b, a);
        } else if info.has_extension("GL_OES_draw_buffers_indexed") {
            glColorMaskiOES(0, r, g, b, a);
        } else if info.has_extension("GL_EXT_draw_buffers_indexed") {
            glColorMaskiEXT(0, r, g, b, a);
        } else {
            glColorMask(r, g, b, a);
        }
    }
}

/// Calls `clear` with everything off by which a host app could limit or alter a clear: the scissor,
/// discard, dithering and the write masks.
fn unmasked(info: &DeviceInfo, clear: impl FnOnce()) {
    let filters = [GL_SCISSOR_TEST, GL_RASTERIZER_DISCARD, GL_DITHER];
    let writes_depth = gl::get_integerv(GL_DEPTH_WRITEMASK) != [0];
    let enabled = filters.map(|filter| (gl::get_integerv(filter) != [0]).then_some(filter));
    let mask = gl::get_integerv::<4>(GL_COLOR_WRITEMASK).map(|channel| channel != 0);
    let is_masked = mask != [true; 4];
    if is_masked {
        set_first_mask(info, [true; 4]);
    }
    // SAFETY: the calls take no pointers.
    unsafe {
        enabled.into_iter().flatten().for_each(|filter| glDisable(filter));
        glDepthMask(GL_TRUE);
        clear();
        glDepthMask(writes_depth.into());
        enabled.into_iter().flatten().for_each(|filter| glEnable(filter));
    }
    if is_masked {
        set_first_mask(info, mask);
    }
}

/// Clears the bound framebuffer's one attachment, which has this format.
fn clear_attachment(format: &FormatInfo) {
    let zeros = [0u32; 4];
    let value = zeros.as_ptr();
    // SAFETY: a colour is four values, and a depth is one.
    unsafe {
        match format.scalar() {
            _ if format.is_depth() => glClearBufferfv(GL_DEPTH, 0, value.cast()),
            Scalar::Int => glClearBufferiv(GL_COLOR, 0, value.cast()),
            Scalar::Uint => glClearBufferuiv(GL_COLOR, 0, value),
            Scalar::Float | Scalar::Bool => glClearBufferfv(GL_COLOR, 0, value.cast()),
        }
    }
}

impl Backend {
    /// Sets every sample of a multisample texture to zero, which only rendering can do.
    pub(crate) fn render_zeros(
        &mut self,
        texture: &Object,
        dimension: Dimension,
        format: &FormatInfo,
        layers: u32,
    ) -> Result<()> {
        let framebuffer =
            self.generate(ObjectKind::Framebuffer, glGenFramebuffers, "glGenFramebuffers")?;
        self.bindings.draw_framebuffer(&framebuffer);
        let (target, name) = (GL_DRAW_FRAMEBUFFER, texture.name());
        let attachment = if format.is_depth() { GL_DEPTH_ATTACHMENT } else { GL_COLOR_ATTACHMENT0 };
        unmasked(self.info(), || {
            for layer in 0..layers as GLint {
                // SAFETY: the calls take no pointers.
                unsafe {
                    match dimension.has_layers() {
                        true => glFramebufferTextureLayer(target, attachment, name, 0, layer),
                        false => {
                            glFramebufferTexture2D(target, attachment, dimension.target(), name, 0)
                        }
                    }
                }
                clear_attachment(format);
            }
        });
        self.check("clearing a multisample image")
    }
}

pub(super) struct SmallFramebuffer {
    pub object: Object,
    _texture: Object,
}

impl SmallFramebuffer {
    /// Makes one, binds it and clears it.
    pub(super) fn cleared(backend: &mut Backend) -> Result<Self> {
        let texture = backend.generate(ObjectKind::Texture, glGenTextures, "glGenTextures")?;
        let framebuffer =
            backend.generate(ObjectKind::Framebuffer, glGenFramebuffers, "glGenFramebuffers")?;
        backend.bindings.edit_texture(0, Dimension::D2, &texture);
        backend.bindings.draw_framebuffer(&framebuffer);
        let (target, attachment) = (GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0);
        // SAFETY: the calls take no pointers.
        unsafe {
            glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 4, 4);
            glFramebufferTexture2D(target, attachment, GL_TEXTURE_2D, texture.name(), 0);
        }
        // SAFETY: the call takes no pointer.
        unmasked(backend.info(), || unsafe { glClear(GL_COLOR_BUFFER_BIT) });
        Ok(Self { object: framebuffer, _texture: texture })
    }
}
