//! Finds missing barriers from the order of calls, by section 7.11.2 of OpenGL ES 3.1.
//!
//! After a shader writes memory, each later user needs a barrier with that user's own bit. After
//! anything but the CPU reads memory, a shader that writes it needs one too. A shader is taken to
//! write whatever it does not declare `readonly`.

use super::objects as next;
use crate::api::*;
use crate::glsl::is_readonly;
use crate::inspect::{self, Class, bound_buffer, bound_texture, indexed, integer};
use crate::mesa;
use crate::state::{self, COMMAND, Kind, violation};
pub use next::*;
use std::ops::Range;

const WHOLE: Range<i64> = 0..i64::MAX;

#[derive(Clone, Debug, PartialEq)]
struct Memory {
    kind: Kind,
    name: GLuint,
    bytes: Range<i64>,
}

impl Memory {
    fn texture(name: GLuint) -> Self {
        Self { kind: Kind::Texture, name, bytes: WHOLE }
    }

    unsafe fn behind_buffer_texture(texture: GLuint) -> Self {
        let (name, bytes) = inspect::buffer_behind(texture);
        Self { kind: Kind::Buffer, name, bytes }
    }

    unsafe fn bound_to(target: GLenum, offset: GLintptr, size: GLsizeiptr) -> Self {
        let bytes = offset as i64..(offset as i64).saturating_add(size as i64);
        Self { kind: Kind::Buffer, name: bound_buffer(target), bytes }
    }

    /// The queries are for the name, the start and the size.
    unsafe fn bound_at(queries: [GLenum; 3], slot: GLuint) -> Self {
        let [name, start, size] = queries.map(|query| indexed(query, slot));
        let bytes = if size == 0 { WHOLE } else { start..start + size };
        Self { kind: Kind::Buffer, name: name as GLuint, bytes }
    }

    fn overlaps(&self, other: &Self) -> bool {
        (self.kind, self.name) == (other.kind, other.name)
            && self.name != 0
            && self.bytes.start < other.bytes.end
            && other.bytes.start < self.bytes.end
    }
}

#[derive(Clone, Debug, PartialEq)]
struct Access {
    memory: Memory,
    /// The barrier bit that names this kind of user.
    bit: GLbitfield,
    shader_writes: bool,
}

/// What one context's GPU may still be doing.
#[derive(Debug, Default)]
pub struct Unsynced {
    /// Each access, and the barrier bits issued since.
    accesses: Vec<(Access, GLbitfield)>,
    /// What dispatches have used since the CPU last waited for them.
    busy: Vec<Memory>,
}

impl Unsynced {
    pub fn forget(&mut self, kind: Kind, name: GLuint) {
        let is_other = |memory: &Memory| (memory.kind, memory.name) != (kind, name);
        self.accesses.retain(|(access, _)| is_other(&access.memory));
        self.busy.retain(is_other);
    }

    /// The CPU has waited for everything so far.
    pub fn drain(&mut self) {
        self.busy.clear();
        self.accesses.retain(|(access, _)| access.shader_writes);
    }
}

fn check(new: &Access) {
    let earlier = state::lock().context().unsynced.accesses.clone();
    let clash = earlier.iter().find(|(old, issued)| {
        // The counters' bit orders them after writes only. Two others make stores wait for reads.
        let enough = match new.bit {
            GL_ATOMIC_COUNTER_BARRIER_BIT if !old.shader_writes => {
                GL_SHADER_STORAGE_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT
            }
            own => own,
        };
        (old.shader_writes || new.shader_writes)
            && issued & enough == 0
            && old.memory.overlaps(&new.memory)
    });
    if let Some((old, issued)) = clash {
        violation(&format!("a barrier is missing: {new:x?} follows {old:x?} and bits {issued:#x}"));
    }
}

fn remember(access: Access) {
    let mut driver = state::lock();
    let accesses = &mut driver.context().unsynced.accesses;
    accesses.retain(|(old, _)| *old != access);
    accesses.push((access, 0));
}

/// A use by a GL command rather than a shader.
fn transfer(memory: Memory, bit: GLbitfield) -> Access {
    let access = Access { memory, bit, shader_writes: false };
    check(&access);
    access
}

/// The CPU touches a buffer, and a simple driver first waits for whatever uses any part of it.
fn stall_if_busy(memory: &Memory) {
    let mut driver = state::lock();
    let whole = Memory { bytes: WHOLE, ..memory.clone() };
    if driver.context().unsynced.busy.iter().any(|busy| busy.overlaps(&whole)) {
        driver.context().unsynced.busy.clear();
        driver.stalls.push(COMMAND.get());
    }
}

unsafe fn sampled(target: GLenum, unit: GLuint) -> Memory {
    let active = integer(GL_ACTIVE_TEXTURE) as GLenum;
    mesa::glActiveTexture(GL_TEXTURE0 + unit);
    let name = bound_texture(target);
    mesa::glActiveTexture(active);
    match target {
        GL_TEXTURE_BUFFER => Memory::behind_buffer_texture(name),
        _ => Memory::texture(name),
    }
}

unsafe fn accesses_of(program: GLuint) -> Vec<Access> {
    const STORAGE: [GLenum; 3] = [
        GL_SHADER_STORAGE_BUFFER_BINDING,
        GL_SHADER_STORAGE_BUFFER_START,
        GL_SHADER_STORAGE_BUFFER_SIZE,
    ];
    const UNIFORM: [GLenum; 3] =
        [GL_UNIFORM_BUFFER_BINDING, GL_UNIFORM_BUFFER_START, GL_UNIFORM_BUFFER_SIZE];
    const COUNTERS: [GLenum; 3] = [
        GL_ATOMIC_COUNTER_BUFFER_BINDING,
        GL_ATOMIC_COUNTER_BUFFER_START,
        GL_ATOMIC_COUNTER_BUFFER_SIZE,
    ];
    let text = {
        let mut driver = state::lock();
        let object = driver.object(Kind::Program, program);
        driver.texts.get(&object).cloned().unwrap_or_default()
    };
    let accesses = inspect::resources(program).into_iter().map(|resource| {
        let (slot, may_write) = (resource.slot, !is_readonly(&text, &resource.name));
        let buffer = |queries| Memory::bound_at(queries, slot);
        let (memory, bit, shader_writes) = match resource.class {
            Class::StorageBlock => (buffer(STORAGE), GL_SHADER_STORAGE_BARRIER_BIT, may_write),
            Class::UniformBlock => (buffer(UNIFORM), GL_UNIFORM_BARRIER_BIT, false),
            Class::Counters => (buffer(COUNTERS), GL_ATOMIC_COUNTER_BARRIER_BIT, true),
            Class::Sampler(target) => (sampled(target, slot), GL_TEXTURE_FETCH_BARRIER_BIT, false),
            Class::Image | Class::BufferImage => {
                let name = indexed(GL_IMAGE_BINDING_NAME, slot) as GLuint;
                let memory = match resource.class {
                    Class::BufferImage => Memory::behind_buffer_texture(name),
                    _ => Memory::texture(name),
                };
                (memory, GL_SHADER_IMAGE_ACCESS_BARRIER_BIT, may_write)
            }
        };
        if memory.name == 0 {
            violation(&format!("nothing is bound for {}", resource.name));
        }
        Access { memory, bit, shader_writes }
    });
    accesses.collect()
}

unsafe fn dispatch() {
    let program = integer(GL_CURRENT_PROGRAM) as GLuint;
    if program == 0 {
        return;
    }
    let accesses = accesses_of(program);
    accesses.iter().for_each(check);
    for access in accesses {
        let mut driver = state::lock();
        let busy = &mut driver.context().unsynced.busy;
        if !busy.contains(&access.memory) {
            busy.push(access.memory.clone());
        }
        drop(driver);
        remember(access);
    }
}

pub unsafe fn glDispatchCompute(x: GLuint, y: GLuint, z: GLuint) {
    dispatch();
    next::glDispatchCompute(x, y, z);
}

pub unsafe fn glDispatchComputeIndirect(offset: GLintptr) {
    let counts = Memory::bound_to(GL_DISPATCH_INDIRECT_BUFFER, offset, 12);
    let access = transfer(counts, GL_COMMAND_BARRIER_BIT);
    dispatch();
    remember(access);
    next::glDispatchComputeIndirect(offset);
}

pub unsafe fn glMemoryBarrier(bits: GLbitfield) {
    state::lock().context().unsynced.accesses.iter_mut().for_each(|(_, issued)| *issued |= bits);
    next::glMemoryBarrier(bits);
}

/// New storage: the old is left to whatever still uses it.
pub unsafe fn glBufferData(target: GLenum, size: GLsizeiptr, data: *const c_void, usage: GLenum) {
    let access = transfer(Memory::bound_to(target, 0, isize::MAX), GL_BUFFER_UPDATE_BARRIER_BIT);
    state::lock().context().unsynced.forget(Kind::Buffer, access.memory.name);
    next::glBufferData(target, size, data, usage);
}

pub unsafe fn glBufferSubData(target: GLenum, at: GLintptr, size: GLsizeiptr, data: *const c_void) {
    stall_if_busy(
        &transfer(Memory::bound_to(target, at, size), GL_BUFFER_UPDATE_BARRIER_BIT).memory,
    );
    next::glBufferSubData(target, at, size, data);
}

pub unsafe fn glMapBufferRange(
    target: GLenum,
    at: GLintptr,
    size: GLsizeiptr,
    flags: GLbitfield,
) -> *mut c_void {
    let memory = transfer(Memory::bound_to(target, at, size), GL_BUFFER_UPDATE_BARRIER_BIT).memory;
    if flags & GL_MAP_INVALIDATE_BUFFER_BIT != 0 {
        state::lock().context().unsynced.forget(Kind::Buffer, memory.name);
    } else if flags & GL_MAP_UNSYNCHRONIZED_BIT == 0 {
        stall_if_busy(&memory);
    } else if state::lock().context().unsynced.busy.iter().any(|busy| busy.overlaps(&memory)) {
        violation("an unsynchronized mapping covers memory that a dispatch may be using");
    }
    next::glMapBufferRange(target, at, size, flags)
}

pub unsafe fn glCopyBufferSubData(
    from: GLenum,
    to: GLenum,
    from_at: GLintptr,
    to_at: GLintptr,
    size: GLsizeiptr,
) {
    transfer(Memory::bound_to(to, to_at, size), GL_BUFFER_UPDATE_BARRIER_BIT);
    remember(transfer(Memory::bound_to(from, from_at, size), GL_BUFFER_UPDATE_BARRIER_BIT));
    next::glCopyBufferSubData(from, to, from_at, to_at, size);
}

unsafe fn upload(target: GLenum) {
    transfer(Memory::texture(bound_texture(target)), GL_TEXTURE_UPDATE_BARRIER_BIT);
    let source = Memory::bound_to(GL_PIXEL_UNPACK_BUFFER, 0, isize::MAX);
    remember(transfer(source, GL_PIXEL_BUFFER_BARRIER_BIT));
}

pub unsafe fn glTexSubImage2D(
    target: GLenum,
    level: GLint,
    x: GLint,
    y: GLint,
    width: GLsizei,
    height: GLsizei,
    format: GLenum,
    ty: GLenum,
    pixels: *const c_void,
) {
    upload(target);
    next::glTexSubImage2D(target, level, x, y, width, height, format, ty, pixels);
}

pub unsafe fn glTexSubImage3D(
    target: GLenum,
    level: GLint,
    x: GLint,
    y: GLint,
    z: GLint,
    width: GLsizei,
    height: GLsizei,
    depth: GLsizei,
    format: GLenum,
    ty: GLenum,
    pixels: *const c_void,
) {
    upload(target);
    next::glTexSubImage3D(target, level, x, y, z, width, height, depth, format, ty, pixels);
}

pub unsafe fn glReadPixels(
    x: GLint,
    y: GLint,
    width: GLsizei,
    height: GLsizei,
    format: GLenum,
    ty: GLenum,
    pixels: *mut c_void,
) {
    let (mut name, query) = (0, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME);
    if integer(GL_READ_FRAMEBUFFER_BINDING) != 0 {
        let (target, attachment) = (GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0);
        mesa::glGetFramebufferAttachmentParameteriv(target, attachment, query, &mut name);
    }
    transfer(Memory::texture(name as GLuint), GL_FRAMEBUFFER_BARRIER_BIT);
    transfer(Memory::bound_to(GL_PIXEL_PACK_BUFFER, 0, isize::MAX), GL_PIXEL_BUFFER_BARRIER_BIT);
    next::glReadPixels(x, y, width, height, format, ty, pixels);
}
