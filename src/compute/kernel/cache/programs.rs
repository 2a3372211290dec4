//! A program as a payload: the binary's format (4 bytes), a digest of its interface (8), and the
//! binary.

use super::entry::checksum;
use crate::compute::backend::Backend;
use crate::compute::kernel::compile::{Linked, create_program, is_linked};
use crate::compute::reflect::{Array, Interface};
use crate::gl;
use crate::info::Workaround;
use crate::loader::resolves;
use crate::sys::gl::*;

pub(super) fn can_be_cached(backend: &Backend) -> bool {
    backend.info().limits.program_binary_formats > 0
        && !backend.has(Workaround::NoProgramBinaries)
        && ["glGetProgramBinary", "glProgramBinary", "glProgramParameteri"]
            .into_iter()
            .all(resolves)
}

/// Sums what a launch relies on. A driver may reload a binary wrongly and still report it linked.
fn digest(interface: &Interface) -> u64 {
    let mut facts = Vec::new();
    let mut add = |name: &str, numbers: &[usize]| {
        facts.extend(name.bytes().chain([0]));
        facts.extend(numbers.iter().flat_map(|number| (*number as u32).to_le_bytes()));
    };
    let stride = |array: Option<Array>| array.map_or(0, |array| array.stride);
    add("", &interface.local_size.map(|len| len as usize));
    for block in &interface.blocks {
        add(&block.name, &[block.binding as usize, block.size]);
        for one in &block.members {
            add(
                &one.name,
                &[one.ty.components(), one.offset, stride(one.array), stride(one.outer_array)],
            );
        }
    }
    for one in &interface.uniforms {
        add(&one.name, &[one.ty.components(), one.location as usize, one.array_len.unwrap_or(0)]);
    }
    for texture in &interface.textures {
        add(&texture.name, &[texture.unit as usize]);
    }
    checksum(&facts)
}

pub(super) fn payload(backend: &mut Backend, linked: &Linked) -> Option<Vec<u8>> {
    let binary = gl::get_program_binary(linked.object.name());
    let (format, binary) = backend.check("glGetProgramBinary").ok().and(binary)?;
    Some([&format.to_le_bytes()[..], &digest(&linked.interface).to_le_bytes(), &binary].concat())
}

pub(super) fn reload(backend: &mut Backend, payload: &[u8]) -> Option<Linked> {
    let (format, rest) = payload.split_first_chunk()?;
    let (expected, binary) = rest.split_first_chunk()?;
    let (format, len) = (GLenum::from_le_bytes(*format), binary.len().try_into().ok()?);
    let object = create_program(backend).ok()?;
    // SAFETY: there are `len` bytes, and the checksum shows that they are those that this driver gave.
    unsafe { glProgramBinary(object.name(), format, binary.as_ptr().cast(), len) };
    let linked = is_linked(object.name()).then(|| Linked::new(object, String::new()));
    let linked = backend.check("glProgramBinary").ok().and(linked)?;
    (digest(&linked.interface) == u64::from_le_bytes(*expected)).then_some(linked)
}
