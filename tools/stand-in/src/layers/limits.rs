//! Refuses the dispatches, bindings and textures that the device would refuse.

use super::barriers as next;
use crate::api::*;
use crate::faults::Quirk;
use crate::inspect::{self, Class, indexed, integer, limit};
use crate::mesa;
use crate::state::{self, has, quirk, refuse, violation};
pub use next::*;

/// Raises `GL_INVALID_VALUE` unless `value` is at most the limit `pname`.
fn fits(value: impl Into<i64>, pname: GLenum, axis: usize) -> bool {
    let (value, most) = (value.into(), state::lock().profile.limit(pname, axis));
    if value > most {
        refuse(GL_INVALID_VALUE, &format!("{value} is over the limit {pname:#x} of {most}"));
    }
    value <= most
}

fn has_binding(target: GLenum, index: GLuint) -> bool {
    let bindings = match target {
        GL_SHADER_STORAGE_BUFFER => GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS,
        GL_UNIFORM_BUFFER => GL_MAX_UNIFORM_BUFFER_BINDINGS,
        GL_ATOMIC_COUNTER_BUFFER => GL_MAX_ATOMIC_COUNTER_BUFFER_BINDINGS,
        _ => return true,
    };
    fits(i64::from(index) + 1, bindings, 0)
}

pub unsafe fn glBindBufferBase(target: GLenum, index: GLuint, buffer: GLuint) {
    if has_binding(target, index) {
        next::glBindBufferBase(target, index, buffer);
    }
}

pub unsafe fn glBindBufferRange(
    target: GLenum,
    index: GLuint,
    buffer: GLuint,
    offset: GLintptr,
    size: GLsizeiptr,
) {
    let reported = match target {
        GL_SHADER_STORAGE_BUFFER => limit(GL_SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT),
        GL_UNIFORM_BUFFER => limit(GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT),
        _ => 4,
    };
    let alignment = if reported == 0 { 256 } else { reported };
    if offset as i64 % alignment != 0 {
        refuse(GL_INVALID_VALUE, &format!("offset {offset} is not a multiple of {alignment}"));
    } else if has_binding(target, index) {
        next::glBindBufferRange(target, index, buffer, offset, size);
    }
}

pub unsafe fn glBindImageTexture(
    unit: GLuint,
    texture: GLuint,
    level: GLint,
    layered: GLboolean,
    layer: GLint,
    access: GLenum,
    format: GLenum,
) {
    if fits(i64::from(unit) + 1, GL_MAX_IMAGE_UNITS, 0) {
        next::glBindImageTexture(unit, texture, level, layered, layer, access, format);
    }
}

pub unsafe fn glTexStorage2D(
    target: GLenum,
    levels: GLsizei,
    format: GLenum,
    width: GLsizei,
    height: GLsizei,
) {
    if fits(width.max(height), GL_MAX_TEXTURE_SIZE, 0) {
        next::glTexStorage2D(target, levels, format, width, height);
    }
}

pub unsafe fn glTexStorage3D(
    target: GLenum,
    levels: GLsizei,
    format: GLenum,
    width: GLsizei,
    height: GLsizei,
    depth: GLsizei,
) {
    let (across, deep) = match target {
        GL_TEXTURE_3D => (GL_MAX_3D_TEXTURE_SIZE, GL_MAX_3D_TEXTURE_SIZE),
        _ => (GL_MAX_TEXTURE_SIZE, GL_MAX_ARRAY_TEXTURE_LAYERS),
    };
    if fits(width.max(height), across, 0) && fits(depth, deep, 0) {
        next::glTexStorage3D(target, levels, format, width, height, depth);
    }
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
    let renders_floats = has("GL_ES_VERSION_3_2") || has("GL_EXT_color_buffer_float");
    if matches!(ty, GL_FLOAT | GL_HALF_FLOAT) && !renders_floats {
        return refuse(GL_INVALID_FRAMEBUFFER_OPERATION, "float formats are not render targets");
    }
    next::glReadPixels(x, y, width, height, format, ty, pixels);
}

unsafe fn bound_storage_size(slot: GLuint) -> i64 {
    let mut size = indexed(GL_SHADER_STORAGE_BUFFER_SIZE, slot);
    let buffer = indexed(GL_SHADER_STORAGE_BUFFER_BINDING, slot) as GLuint;
    if size == 0 && buffer != 0 {
        let earlier = inspect::bound_buffer(GL_COPY_READ_BUFFER);
        mesa::glBindBuffer(GL_COPY_READ_BUFFER, buffer);
        mesa::glGetBufferParameteri64v(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE, &mut size);
        mesa::glBindBuffer(GL_COPY_READ_BUFFER, earlier);
    }
    size
}

/// Whether the device would find the texture incomplete under its filters, and sample black.
unsafe fn is_incomplete(target: GLenum, unit: GLuint) -> bool {
    let level_target = match target {
        GL_TEXTURE_BUFFER => return false,
        GL_TEXTURE_CUBE_MAP => GL_TEXTURE_CUBE_MAP_POSITIVE_X,
        other => other,
    };
    let active = integer(GL_ACTIVE_TEXTURE) as GLenum;
    mesa::glActiveTexture(GL_TEXTURE0 + unit);
    let sampler = integer(GL_SAMPLER_BINDING) as GLuint;
    let filters = [GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER].map(|pname| {
        let mut filter = 0;
        match sampler {
            0 => mesa::glGetTexParameteriv(target, pname, &mut filter),
            _ => mesa::glGetSamplerParameteriv(sampler, pname, &mut filter),
        }
        filter as GLenum
    });
    let [ty, bits] = [GL_TEXTURE_RED_TYPE, GL_TEXTURE_RED_SIZE].map(|pname| {
        let mut value = 0;
        mesa::glGetTexLevelParameteriv(level_target, 0, pname, &mut value);
        value as GLenum
    });
    mesa::glActiveTexture(active);
    let is_filterable = match (ty, bits) {
        (GL_INT | GL_UNSIGNED_INT, _) => false,
        (GL_FLOAT, 32) => has("GL_OES_texture_float_linear"),
        _ => true,
    };
    !is_filterable && filters.iter().any(|&f| f != GL_NEAREST && f != GL_NEAREST_MIPMAP_NEAREST)
}

/// These mistakes raise no error on a device: the kernel just computes something else.
unsafe fn note_silent_mistakes() {
    let program = integer(GL_CURRENT_PROGRAM) as GLuint;
    for resource in if program == 0 { Vec::new() } else { inspect::resources(program) } {
        match resource.class {
            Class::StorageBlock
                if bound_storage_size(resource.slot) > limit(GL_MAX_SHADER_STORAGE_BLOCK_SIZE) =>
            {
                violation(&format!("{} is larger than a storage block may be", resource.name));
            }
            Class::Sampler(target) if is_incomplete(target, resource.slot) => {
                violation(&format!("{} filters a format that cannot be filtered", resource.name));
            }
            _ => {}
        }
    }
}

pub unsafe fn glDispatchCompute(x: GLuint, y: GLuint, z: GLuint) {
    note_silent_mistakes();
    let mut axes = [x, y, z].into_iter().enumerate();
    if axes.all(|(axis, count)| fits(count, GL_MAX_COMPUTE_WORK_GROUP_COUNT, axis))
        && !quirk(Quirk::ExecutesNothing)
    {
        next::glDispatchCompute(x, y, z);
    }
}

pub unsafe fn glDispatchComputeIndirect(offset: GLintptr) {
    note_silent_mistakes();
    if !quirk(Quirk::ExecutesNothing) {
        next::glDispatchComputeIndirect(offset);
    }
}
