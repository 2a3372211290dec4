//! Gives a host app its context back as it left it. Each piece of state is saved before the crate
//! first changes it.

use super::{BufferTarget, IndexedTarget};
use crate::compute::format::Dimension;
use crate::gl;
use crate::sys::gl::*;

/// A piece of context state that the crate changes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Setting {
    Program,
    DrawFramebuffer,
    Buffer(BufferTarget),
    IndexedBuffer(IndexedTarget, GLuint),
    ActiveTexture,
    /// A texture of a unit, which must be the active unit when it is saved.
    Texture(GLuint, Dimension),
    /// The sampler of a unit, which must be the active unit when it is saved.
    Sampler(GLuint),
    ImageUnit(GLuint),
    PixelStore(GLenum),
}

/// A setting's value: first the object's name or the number, then whatever else goes with it.
type Saved = [i64; 6];

impl Setting {
    fn read(self) -> Saved {
        let indexed = |query, index| i64::from(gl::get_integeri_v::<1>(query, index)[0]);
        let query = match self {
            Self::Program => GL_CURRENT_PROGRAM,
            Self::DrawFramebuffer => GL_DRAW_FRAMEBUFFER_BINDING,
            Self::Buffer(target) => target.binding_query(),
            Self::Texture(_, dimension) => dimension.binding_query(),
            Self::ActiveTexture => GL_ACTIVE_TEXTURE,
            Self::Sampler(_) => GL_SAMPLER_BINDING,
            Self::PixelStore(name) => name,
            Self::IndexedBuffer(target, index) => {
                let [[start], [size]] =
                    target.range_queries().map(|query| gl::get_integer64i_v(query, index));
                let name = indexed(BufferTarget::Indexed(target).binding_query(), index);
                return [name, start, size, 0, 0, 0];
            }
            Self::ImageUnit(unit) => {
                let [layered] = gl::get_booleani_v(GL_IMAGE_BINDING_LAYERED, unit);
                return [
                    indexed(GL_IMAGE_BINDING_NAME, unit),
                    indexed(GL_IMAGE_BINDING_LEVEL, unit),
                    layered.into(),
                    indexed(GL_IMAGE_BINDING_LAYER, unit),
                    indexed(GL_IMAGE_BINDING_ACCESS, unit),
                    indexed(GL_IMAGE_BINDING_FORMAT, unit),
                ];
            }
        };
        [gl::get_integerv::<1>(query)[0].into(), 0, 0, 0, 0, 0]
    }

    fn write(self, saved: Saved) {
        let name = saved[0] as GLuint;
        // Binding a name that has been deleted since would make a new object of it.
        let alive = |exists: fn(GLuint) -> bool| if name != 0 && exists(name) { name } else { 0 };
        // SAFETY: these calls take no pointers, and give back values that the context had.
        unsafe {
            match self {
                Self::Program => glUseProgram(alive(gl::is_program)),
                Self::DrawFramebuffer => glBindFramebuffer(GL_DRAW_FRAMEBUFFER, name),
                Self::Buffer(target) => glBindBuffer(target.name(), alive(gl::is_buffer)),
                Self::IndexedBuffer(target, index) => {
                    let (target, name) =
                        (BufferTarget::Indexed(target).name(), alive(gl::is_buffer));
                    match saved {
                        [_, _, 0, ..] => glBindBufferBase(target, index, name),
                        [_, start, size, ..] => {
                            glBindBufferRange(target, index, name, start as _, size as _)
                        }
                    }
                }
                Self::ActiveTexture => glActiveTexture(name),
                Self::Texture(unit, dimension) => {
                    glActiveTexture(GL_TEXTURE0 + unit);
                    glBindTexture(dimension.target(), alive(gl::is_texture));
                }
                Self::Sampler(unit) => glBindSampler(unit, name),
                Self::ImageUnit(unit) => {
                    let [_, level, layered, layer, access, format] = saved.map(|one| one as GLint);
                    // Mesa reports desktop GL's default for an empty unit, which ES does not take.
                    let format =
                        if format as GLenum == GL_R8 { GL_R32UI } else { format as GLenum };
                    let (name, layered) = (alive(gl::is_texture), layered as GLboolean);
                    glBindImageTexture(unit, name, level, layered, layer, access as _, format);
                }
                Self::PixelStore(setting) => glPixelStorei(setting, saved[0] as GLint),
            }
        }
    }
}

/// The host app's value of each setting that the crate has changed in this turn.
#[derive(Default)]
pub(super) struct HostState(Vec<(Setting, Saved)>);

impl HostState {
    pub(super) fn save(&mut self, setting: Setting) {
        if !self.0.iter().any(|(saved, _)| *saved == setting) {
            self.0.push((setting, setting.read()));
        }
    }

    /// Goes backwards, since restoring one setting can disturb one that was saved before it.
    pub(super) fn restore(&mut self) {
        self.0.drain(..).rev().for_each(|(setting, saved)| setting.write(saved));
    }
}
