//! Asks the driver for a linked program's interface.

use super::gl_types::{shadow_dimension, texture_type, value_type};
use crate::compute::reflect::*;
use crate::gl;
use crate::source::{LENGTHS_UNIFORM, SPLIT_UNIFORMS};
use crate::sys::gl::*;
use crate::types::{Scalar, ValueType};
use crate::util::leading_number;

/// One of a program's lists of resources.
#[derive(Clone, Copy)]
struct List {
    program: GLuint,
    interface: GLenum,
}

fn size(value: GLint) -> usize {
    value.max(0) as usize
}

impl List {
    fn indices(self) -> std::ops::Range<GLuint> {
        let [len] = gl::get_program_interfaceiv(self.program, self.interface, GL_ACTIVE_RESOURCES);
        0..len.max(0) as GLuint
    }

    fn name(self, index: GLuint) -> String {
        gl::get_program_resource_name(self.program, self.interface, index)
    }

    fn get<const N: usize>(self, index: GLuint, properties: [GLenum; N]) -> [GLint; N] {
        let mut values = [0; N];
        gl::get_program_resourceiv(self.program, self.interface, index, &properties, &mut values);
        values
    }

    /// A variable's name without the `[0]` that marks an array, and its length if it is one.
    fn variable(self, index: GLuint, len: GLint) -> (String, Option<usize>) {
        let mut name = self.name(index);
        let is_marked = name.ends_with("[0]");
        name.truncate(name.len() - if is_marked { 3 } else { 0 });
        (name, (is_marked || len != 1).then_some(size(len)))
    }

    fn member(self, index: GLuint, block: &str) -> Member {
        let [code, len, offset, stride, matrix_stride, row_major] = self.get(
            index,
            [GL_TYPE, GL_ARRAY_SIZE, GL_OFFSET, GL_ARRAY_STRIDE, GL_MATRIX_STRIDE, GL_IS_ROW_MAJOR],
        );
        let array = |len, stride| Array { len: (len > 0).then_some(len), stride: size(stride) };
        let (name, len) = self.variable(index, len);
        let in_instance = name.strip_prefix(block).and_then(|rest| rest.strip_prefix('.'));
        let name = in_instance.unwrap_or(&name).to_owned();
        // Drivers disagree on the top-level values of a plain array, so only the name is believed.
        let is_in_array = name.bytes().find(|byte| matches!(byte, b'.' | b'[')) == Some(b'[');
        let outer_array = (is_in_array && self.interface == GL_BUFFER_VARIABLE).then(|| {
            let [len, stride] =
                self.get(index, [GL_TOP_LEVEL_ARRAY_SIZE, GL_TOP_LEVEL_ARRAY_STRIDE]);
            array(size(len), stride)
        });
        // An atomic counter is the one member with no value type.
        let ty = value_type(code as GLenum).unwrap_or(ValueType::new(Scalar::Uint, 1, 1));
        Member {
            name,
            ty,
            offset: size(offset),
            array: len.map(|len| array(len, stride)),
            outer_array,
            matrix_stride: size(matrix_stride),
            row_major: row_major != 0 && ty.columns > 1,
        }
    }

    fn block(self, index: GLuint, kind: BlockKind, variables: List) -> Block {
        let [binding, data_size, count] =
            self.get(index, [GL_BUFFER_BINDING, GL_BUFFER_DATA_SIZE, GL_NUM_ACTIVE_VARIABLES]);
        let mut name =
            if kind == BlockKind::AtomicCounters { String::new() } else { self.name(index) };
        let mut indices = vec![0; size(count)];
        let (program, list) = (self.program, [GL_ACTIVE_VARIABLES]);
        let found = gl::get_program_resourceiv(program, self.interface, index, &list, &mut indices);
        indices.truncate(size(found));

        let mut members: Vec<Member> = Vec::new();
        for index in indices {
            let member = variables.member(index as GLuint, split_index(&name).0);
            let member = member.in_first_element();
            let at = members.partition_point(|other| other.offset <= member.offset);
            if members[..at].last() != Some(&member) {
                members.insert(at, member);
            }
        }
        // The data size counts one element of an unsized array, and may be rounded up.
        let end = members.iter().map(Member::end).max().unwrap_or(0);
        let (needed, full_size) = match members.iter().find(|member| member.is_unsized()) {
            Some(first_unsized) => (first_unsized.offset, end),
            None => (end, end.max(size(data_size))),
        };
        if let (BlockKind::AtomicCounters, Some(first)) = (kind, members.first()) {
            name.clone_from(&first.name);
        }
        let size = if kind == BlockKind::Uniform { full_size } else { needed };
        Block { name, instance: None, kind, binding: binding as u32, size, members, full_size }
    }
}

impl Member {
    /// The first element should stand for all of an outer array, but Mesa may list the others too.
    fn in_first_element(self) -> Self {
        let (array, rest) = split_index(&self.name);
        let index = rest.strip_prefix('[').and_then(leading_number);
        let (Some(outer), Some((index, rest))) = (self.outer_array, index) else { return self };
        let offset = self.offset.saturating_sub(outer.stride.saturating_mul(index as usize));
        Self { name: format!("{array}[0{rest}"), offset, ..self }
    }
}

/// Splits `lights[2]` before its bracket.
pub(crate) fn split_index(name: &str) -> (&str, &str) {
    name.split_at(name.bytes().position(|byte| byte == b'[').unwrap_or(name.len()))
}

fn add_uniform(uniforms: List, index: GLuint, interface: &mut Interface) {
    let [code, len, location] = uniforms.get(index, [GL_TYPE, GL_ARRAY_SIZE, GL_LOCATION]);
    // What is in a block, and what is built in, has no location.
    let Ok(location) = u32::try_from(location) else { return };
    let (name, array_len) = uniforms.variable(index, len);
    if let Some(ty) = value_type(code as GLenum) {
        if !SPLIT_UNIFORMS.contains(&&*name) && name != LENGTHS_UNIFORM {
            interface.uniforms.push(Uniform { name, ty, location, array_len });
        }
        return;
    }
    let (kind, scalar, dimension) = texture_type(code as GLenum);
    let is_shadow = shadow_dimension(code as GLenum).is_some();
    for element in 0..array_len.unwrap_or(1) {
        let name = if array_len.is_some() { format!("{name}[{element}]") } else { name.clone() };
        let location = gl::get_program_resource_location(uniforms.program, GL_UNIFORM, &name);
        if location >= 0 {
            let [unit] = gl::get_uniformiv(uniforms.program, location);
            let (unit, formats) = (unit as u32, Vec::new());
            let texture = Texture { name, kind, dimension, scalar, is_shadow, unit, formats };
            interface.textures.push(texture);
        }
    }
}

/// The interface as the driver has it, before anything from the source is added. Blocks of one
/// kind are in the order of their indices.
pub(super) fn interface(program: GLuint) -> Interface {
    let list = |interface| List { program, interface };
    let local_size = gl::get_programiv(program, GL_COMPUTE_WORK_GROUP_SIZE).map(|len| len as u32);
    let mut interface = Interface { local_size, ..Interface::default() };
    for (kind, blocks, variables) in [
        (BlockKind::Storage, GL_SHADER_STORAGE_BLOCK, GL_BUFFER_VARIABLE),
        (BlockKind::Uniform, GL_UNIFORM_BLOCK, GL_UNIFORM),
        (BlockKind::AtomicCounters, GL_ATOMIC_COUNTER_BUFFER, GL_UNIFORM),
    ] {
        for index in list(blocks).indices() {
            interface.blocks.push(list(blocks).block(index, kind, list(variables)));
        }
    }
    for index in list(GL_UNIFORM).indices() {
        add_uniform(list(GL_UNIFORM), index, &mut interface);
    }
    interface
}
