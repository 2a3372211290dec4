//! Every change to the context's bindings goes through here. Calls that would change nothing are
//! dropped, and a host app's bindings are saved first.

use super::host_state::{HostState, Setting};
use super::{BufferTarget, IndexedTarget, Object};
use crate::compute::format::Dimension;
use crate::sys::gl::*;

/// The part of a texture that an image unit shows, and its format there.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct ImageAccess {
    pub level: u32,
    /// Without one, all layers.
    pub layer: Option<u32>,
    pub format: GLenum,
}

/// What is bound where. Objects are known by their serial numbers, and 0 means "not known".
#[derive(Default)]
pub(crate) struct Bindings {
    program: u64,
    /// The buffer, offset and size at each index of each `IndexedTarget`.
    ranges: [Vec<(u64, usize, usize)>; 3],
    images: Vec<(u64, ImageAccess)>,
    textures: Vec<u64>,
    samplers: Vec<u64>,
    host_state: Option<HostState>,
}

/// Records `value` at `index`, and says whether that is a change.
#[inline]
fn update<T: Copy + Default + PartialEq>(known: &mut Vec<T>, index: u32, value: T) -> bool {
    let is_change = known.get(index as usize) != Some(&value);
    if is_change {
        known.resize(known.len().max(index as usize + 1), T::default());
        known[index as usize] = value;
    }
    is_change
}

impl Bindings {
    pub(super) fn new(has_host_app: bool) -> Self {
        Self { host_state: has_host_app.then(HostState::default), ..Self::default() }
    }

    /// Puts back the host app's state, and forgets all that was known.
    pub(super) fn reset(&mut self) {
        self.host_state.iter_mut().for_each(HostState::restore);
        *self = Self::new(self.host_state.is_some());
    }

    /// Makes the next request for any texture bind it again.
    pub(crate) fn forget_textures(&mut self) {
        self.textures.clear();
        self.images.clear();
    }

    fn save(&mut self, setting: Setting) {
        if let Some(host_state) = &mut self.host_state {
            host_state.save(setting);
        }
    }

    pub(crate) fn program(&mut self, program: &Object) {
        if self.program != program.serial {
            self.program = program.serial;
            self.save(Setting::Program);
            // SAFETY: the call takes no pointer.
            unsafe { glUseProgram(program.name()) }
        }
    }

    /// Binds a buffer for a transfer, and gives the target's name in GL.
    pub(crate) fn buffer(&mut self, target: BufferTarget, name: GLuint) -> GLenum {
        self.save(Setting::Buffer(target));
        // SAFETY: the call takes no pointer.
        unsafe { glBindBuffer(target.name(), name) };
        target.name()
    }

    #[inline(always)]
    pub(crate) fn buffer_range(
        &mut self,
        target: IndexedTarget,
        index: u32,
        buffer: &Object,
        offset: usize,
        size: usize,
    ) {
        if update(&mut self.ranges[target as usize], index, (buffer.serial, offset, size)) {
            self.save(Setting::Buffer(BufferTarget::Indexed(target)));
            self.save(Setting::IndexedBuffer(target, index));
            let target = BufferTarget::Indexed(target).name();
            // SAFETY: the call takes no pointer.
            unsafe { glBindBufferRange(target, index, buffer.name(), offset as _, size as _) }
        }
    }

    fn activate(&mut self, unit: u32) {
        self.save(Setting::ActiveTexture);
        // SAFETY: the call takes no pointer.
        unsafe { glActiveTexture(GL_TEXTURE0 + unit) }
    }

    /// Binds a texture to a unit and leaves that unit active, so that the texture can be changed.
    pub(crate) fn edit_texture(&mut self, unit: u32, dimension: Dimension, texture: &Object) {
        update(&mut self.textures, unit, texture.serial);
        self.activate(unit);
        self.save(Setting::Texture(unit, dimension));
        // SAFETY: the call takes no pointer.
        unsafe { glBindTexture(dimension.target(), texture.name()) }
    }

    pub(crate) fn texture(&mut self, unit: u32, dimension: Dimension, texture: &Object) {
        if update(&mut self.textures, unit, texture.serial) {
            self.edit_texture(unit, dimension, texture);
        }
    }

    pub(crate) fn sampler(&mut self, unit: u32, sampler: &Object) {
        if update(&mut self.samplers, unit, sampler.serial) {
            self.activate(unit);
            self.save(Setting::Sampler(unit));
            // SAFETY: the call takes no pointer.
            unsafe { glBindSampler(unit, sampler.name()) }
        }
    }

    pub(crate) fn image(&mut self, unit: u32, texture: &Object, access: ImageAccess) {
        if update(&mut self.images, unit, (texture.serial, access)) {
            self.save(Setting::ImageUnit(unit));
            let ImageAccess { level, layer, format } = access;
            let (layered, layer) = (layer.is_none().into(), layer.unwrap_or(0) as GLint);
            let name = texture.name();
            // SAFETY: the call takes no pointer.
            unsafe {
                glBindImageTexture(unit, name, level as _, layered, layer, GL_READ_WRITE, format)
            }
        }
    }

    pub(crate) fn draw_framebuffer(&mut self, framebuffer: &Object) {
        self.save(Setting::DrawFramebuffer);
        // SAFETY: the call takes no pointer.
        unsafe { glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer.name()) }
    }

    /// Makes texture uploads read from `buffer`, or from CPU memory if there is none, in rows that
    /// start `row_length` pixels apart, or in tight rows for 0.
    ///
    /// Nothing here is cached, because memory safety rests on it.
    pub(crate) fn unpack_rows(&mut self, buffer: Option<&Object>, row_length: GLint) {
        self.buffer(BufferTarget::PixelUnpack, buffer.map_or(0, Object::name));
        for (setting, value) in [
            (GL_UNPACK_ALIGNMENT, 1),
            (GL_UNPACK_ROW_LENGTH, row_length),
            (GL_UNPACK_IMAGE_HEIGHT, 0),
            (GL_UNPACK_SKIP_PIXELS, 0),
            (GL_UNPACK_SKIP_ROWS, 0),
            (GL_UNPACK_SKIP_IMAGES, 0),
        ] {
            self.save(Setting::PixelStore(setting));
            // SAFETY: the call takes no pointer.
            unsafe { glPixelStorei(setting, value) }
        }
    }
}
