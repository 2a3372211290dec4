//! Works out which element type fits a block, for the end of an error's message.

use super::fit::compare;
use crate::compute::reflect::{Block, Member};
use crate::types::layout::Layout;
use crate::types::{Scalar, ValueType};

/// The scalar, vector or matrix type whose buffers fit `block`, if there is one.
pub(super) fn fitting_value_type(block: &Block) -> Option<ValueType> {
    let last = block.members.last()?.ty;
    let scalar = if last.scalar == Scalar::Bool { Scalar::Uint } else { last.scalar };
    let candidates =
        [(last.columns, last.rows), (1, 4), (1, 1)].map(|(x, y)| ValueType::new(scalar, x, y));
    candidates.into_iter().find(|ty| compare(block, &Layout::Value(*ty)).is_ok())
}

/// The name of this crate's type for a GLSL type, such as `UVec2`.
fn rust_name(ty: ValueType) -> String {
    match (ty.to_string(), ty.scalar) {
        (_, Scalar::Float) if ty.components() == 1 => "f32".to_owned(),
        (_, Scalar::Int) if ty.components() == 1 => "i32".to_owned(),
        _ if ty.components() == 1 => "u32".to_owned(),
        (glsl, scalar) => {
            let (capitals, rest) = glsl.split_at(if scalar == Scalar::Float { 1 } else { 2 });
            capitals.to_ascii_uppercase() + rest
        }
    }
}

/// Names an element type that is sure to be accepted for `block`.
pub(super) fn type_that_fits(block: &Block) -> String {
    match fitting_value_type(block).map(rust_name) {
        Some(name) => format!("the block takes a buffer of {name}, or one cast to {name}"),
        None if has_header(block) => {
            "a header before an array of another type takes a buffer cast to Word, which is not \
             checked"
                .to_owned()
        }
        None => "the block takes a gpu_struct! with the same fields, or a buffer cast to Word, \
                 which is not checked"
            .to_owned(),
    }
}

/// Whether fixed members come before a run-time-sized array.
fn has_header(block: &Block) -> bool {
    block.is_unsized() && !block.members.iter().all(Member::is_unsized)
}

/// The stride that std430 would give the kernel's array at `path`, whose first element holds
/// `member`. It is right if nothing inside an element is padded differently.
pub(super) fn std430_stride(block: &Block, member: &Member, path: &str) -> usize {
    if path == member.name {
        return Layout::Value(member.ty).size().next_multiple_of(member.ty.alignment());
    }
    let first_element = format!("{path}[0]");
    let fields = block.members.iter().filter(|one| one.name.starts_with(&first_element));
    let start = fields.clone().map(|one| one.offset).min().unwrap_or(0);
    let end = fields.clone().map(|one| one.offset + one.size()).max().unwrap_or(0);
    (end - start).next_multiple_of(fields.map(|one| one.ty.alignment()).max().unwrap_or(4))
}
