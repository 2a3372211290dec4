//! The framebuffer that Arm's driver needs before its fences and timers work.

use super::{Backend, Object, ObjectKind};
use crate::compute::format::Dimension;
use crate::error::Result;
use crate::gl;
use crate::info::DeviceInfo;
use crate::sys::gl::*;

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

/// Clears the bound framebuffer. A host app's scissor, discard or colour mask could let the driver
/// skip that, so those are off meanwhile.
fn clear(info: &DeviceInfo) {
    let filters = [GL_SCISSOR_TEST, GL_RASTERIZER_DISCARD];
    let enabled = filters.map(|filter| (gl::get_integerv(filter) != [0]).then_some(filter));
    let mask = gl::get_integerv::<4>(GL_COLOR_WRITEMASK).map(|channel| channel != 0);
    let is_masked = mask != [true; 4];
    if is_masked {
        set_first_mask(info, [true; 4]);
    }
    // SAFETY: the calls take no pointers.
    unsafe {
        enabled.into_iter().flatten().for_each(|filter| glDisable(filter));
        glClear(GL_COLOR_BUFFER_BIT);
        enabled.into_iter().flatten().for_each(|filter| glEnable(filter));
    }
    if is_masked {
        set_first_mask(info, mask);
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
        clear(backend.info());
        Ok(Self { object: framebuffer, _texture: texture })
    }
}
