//! Asks Mesa about the current context, so that the layers need not track its state.

use crate::api::*;
use crate::{mesa, state};
use std::ops::Range;
use std::ptr::null_mut;

/// `pname` has one value.
pub unsafe fn integer(pname: GLenum) -> i64 {
    let mut value = 0;
    mesa::glGetInteger64v(pname, &mut value);
    value
}

/// `pname` has one value at each index.
pub unsafe fn indexed(pname: GLenum, index: GLuint) -> i64 {
    let mut value = 0;
    mesa::glGetInteger64i_v(pname, index, &mut value);
    value
}

/// What the profile allows, on the first axis if there are three.
pub fn limit(pname: GLenum) -> i64 {
    state::lock().profile.limit(pname, 0)
}

pub unsafe fn bound_buffer(target: GLenum) -> GLuint {
    integer(match target {
        GL_ARRAY_BUFFER => GL_ARRAY_BUFFER_BINDING,
        GL_ATOMIC_COUNTER_BUFFER => GL_ATOMIC_COUNTER_BUFFER_BINDING,
        GL_DISPATCH_INDIRECT_BUFFER => GL_DISPATCH_INDIRECT_BUFFER_BINDING,
        GL_DRAW_INDIRECT_BUFFER => GL_DRAW_INDIRECT_BUFFER_BINDING,
        GL_ELEMENT_ARRAY_BUFFER => GL_ELEMENT_ARRAY_BUFFER_BINDING,
        GL_PIXEL_PACK_BUFFER => GL_PIXEL_PACK_BUFFER_BINDING,
        GL_PIXEL_UNPACK_BUFFER => GL_PIXEL_UNPACK_BUFFER_BINDING,
        GL_SHADER_STORAGE_BUFFER => GL_SHADER_STORAGE_BUFFER_BINDING,
        GL_UNIFORM_BUFFER => GL_UNIFORM_BUFFER_BINDING,
        // The copy targets are their own names.
        _ => target,
    }) as GLuint
}

pub unsafe fn bound_texture(target: GLenum) -> GLuint {
    integer(match target {
        GL_TEXTURE_2D => GL_TEXTURE_BINDING_2D,
        GL_TEXTURE_3D => GL_TEXTURE_BINDING_3D,
        GL_TEXTURE_2D_ARRAY => GL_TEXTURE_BINDING_2D_ARRAY,
        GL_TEXTURE_CUBE_MAP_ARRAY => GL_TEXTURE_BINDING_CUBE_MAP_ARRAY,
        GL_TEXTURE_BUFFER => GL_TEXTURE_BINDING_BUFFER,
        _ => GL_TEXTURE_BINDING_CUBE_MAP,
    }) as GLuint
}

/// The buffer that holds a buffer texture's pixels, and the range of its bytes.
pub unsafe fn buffer_behind(texture: GLuint) -> (GLuint, Range<i64>) {
    let earlier = bound_texture(GL_TEXTURE_BUFFER);
    mesa::glBindTexture(GL_TEXTURE_BUFFER, texture);
    let queries =
        [GL_TEXTURE_BUFFER_DATA_STORE_BINDING, GL_TEXTURE_BUFFER_OFFSET, GL_TEXTURE_BUFFER_SIZE];
    let [buffer, start, size] = queries.map(|pname| {
        let mut value = 0;
        mesa::glGetTexLevelParameteriv(GL_TEXTURE_BUFFER, 0, pname, &mut value);
        i64::from(value)
    });
    mesa::glBindTexture(GL_TEXTURE_BUFFER, earlier);
    (buffer as GLuint, start..start + size)
}

/// How a kernel reaches a resource.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Class {
    StorageBlock,
    UniformBlock,
    Counters,
    Image,
    BufferImage,
    /// With the target that it samples.
    Sampler(GLenum),
}

/// An active resource of a program, and its binding or unit.
pub struct Resource {
    pub class: Class,
    pub name: String,
    pub slot: GLuint,
}

fn class_of_uniform(ty: GLenum) -> Option<Class> {
    Some(match ty {
        GL_IMAGE_BUFFER | GL_INT_IMAGE_BUFFER | GL_UNSIGNED_INT_IMAGE_BUFFER => Class::BufferImage,
        GL_IMAGE_2D..=GL_UNSIGNED_INT_IMAGE_CUBE_MAP_ARRAY => Class::Image,
        GL_SAMPLER_2D | GL_INT_SAMPLER_2D | GL_UNSIGNED_INT_SAMPLER_2D => {
            Class::Sampler(GL_TEXTURE_2D)
        }
        GL_SAMPLER_3D | GL_INT_SAMPLER_3D | GL_UNSIGNED_INT_SAMPLER_3D => {
            Class::Sampler(GL_TEXTURE_3D)
        }
        GL_SAMPLER_2D_ARRAY | GL_INT_SAMPLER_2D_ARRAY | GL_UNSIGNED_INT_SAMPLER_2D_ARRAY => {
            Class::Sampler(GL_TEXTURE_2D_ARRAY)
        }
        GL_SAMPLER_CUBE | GL_INT_SAMPLER_CUBE | GL_UNSIGNED_INT_SAMPLER_CUBE => {
            Class::Sampler(GL_TEXTURE_CUBE_MAP)
        }
        GL_SAMPLER_CUBE_MAP_ARRAY
        | GL_INT_SAMPLER_CUBE_MAP_ARRAY
        | GL_UNSIGNED_INT_SAMPLER_CUBE_MAP_ARRAY => Class::Sampler(GL_TEXTURE_CUBE_MAP_ARRAY),
        GL_SAMPLER_BUFFER | GL_INT_SAMPLER_BUFFER | GL_UNSIGNED_INT_SAMPLER_BUFFER => {
            Class::Sampler(GL_TEXTURE_BUFFER)
        }
        _ => return None,
    })
}

/// `program` is linked.
pub unsafe fn resources(program: GLuint) -> Vec<Resource> {
    let interfaces = [
        (GL_SHADER_STORAGE_BLOCK, Some(Class::StorageBlock)),
        (GL_UNIFORM_BLOCK, Some(Class::UniformBlock)),
        (GL_ATOMIC_COUNTER_BUFFER, Some(Class::Counters)),
        (GL_UNIFORM, None),
    ];
    let mut found = Vec::new();
    for (interface, class) in interfaces {
        let mut count = 0;
        mesa::glGetProgramInterfaceiv(program, interface, GL_ACTIVE_RESOURCES, &mut count);
        for index in 0..count as GLuint {
            let property = |name| {
                let mut value = 0;
                let out = &raw mut value;
                mesa::glGetProgramResourceiv(
                    program,
                    interface,
                    index,
                    1,
                    &name,
                    1,
                    null_mut(),
                    out,
                );
                value
            };
            let (mut bytes, mut length) = ([0u8; 256], 0);
            if interface != GL_ATOMIC_COUNTER_BUFFER {
                let out = bytes.as_mut_ptr().cast();
                mesa::glGetProgramResourceName(program, interface, index, 256, &mut length, out);
            }
            let name = String::from_utf8_lossy(&bytes[..length as usize]);
            let name = name.split('[').next().unwrap_or_default().to_owned();
            if let Some(class) = class {
                found.push(Resource { class, name, slot: property(GL_BUFFER_BINDING) as GLuint });
            } else if let Some(class) = class_of_uniform(property(GL_TYPE) as GLenum) {
                for element in 0..property(GL_ARRAY_SIZE) {
                    let mut unit = 0;
                    mesa::glGetUniformiv(program, property(GL_LOCATION) + element, &mut unit);
                    found.push(Resource { class, name: name.clone(), slot: unit as GLuint });
                }
            }
        }
    }
    found
}
