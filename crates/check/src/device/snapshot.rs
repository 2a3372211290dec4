//! Turns a device's snapshot into the inputs of a launch.
//!
//! glslang's bindings and locations differ from the driver's, so resources are matched by name.
//! Buffers and images that the driver has optimised away stay unbound, and nothing computed from
//! them is reported.

use crate::code::Action;
use crate::inputs::{Inputs, find_uniform, too_large};
use crate::machine::format::Format;
use crate::machine::{MipLevel, View};
use crate::types::TextureType;
use crate::{Program, Resource, ResourceKind};
use gles_compute::Result;
use gles_compute::inspect::{BoundBlock, BoundTexture, Place, Snapshot};
use gles_compute::reflect::{BlockKind, Member};
use gles_compute::types::Scalar;
use std::ops::Range;

/// The inputs, and a reason for each that the checker cannot see as the kernel would.
pub(super) fn inputs(program: &Program, snapshot: &Snapshot) -> Result<(Inputs, Vec<String>)> {
    let code = &program.0.code;
    let (mut inputs, mut gaps, mut starts) = (Inputs::new(code), Vec::new(), Vec::new());
    for memory in &snapshot.memories {
        starts.push(inputs.add_memory(&memory.bytes).ok_or_else(too_large)?.start as usize * 4);
    }
    let bytes_at = |place: &Place| {
        starts[place.memory] + place.range.start..starts[place.memory] + place.range.end
    };
    let unmatched = |name: &str| format!("the checker cannot match the driver's `{name}`");

    for block in &snapshot.blocks {
        let Range { start, end } = bytes_at(&block.place);
        match code.resources.iter().position(|resource| is_block(resource, block)) {
            Some(index) if is_laid_out_differently(&code.resources[index], snapshot) => {
                gaps.push(format!(
                    "the driver has a layout of its own for `{}`; declare it `std430` or `std140`",
                    block.name
                ));
            }
            Some(index) => inputs.bind(code, index, (start / 4) as u32..(end / 4) as u32, None),
            None => gaps.push(unmatched(&block.name)),
        }
    }
    for uniform in &snapshot.uniforms {
        // The crate adds uniforms of its own for some drivers, which the checker's text lacks.
        if let Some((first, ty)) = find_uniform(code, &uniform.name) {
            inputs.set(first, ty, uniform.words.iter().copied());
        }
    }
    for uniform in &snapshot.inactive_uniforms {
        let is_float = |scalar| scalar == Scalar::Float;
        if let Some((first, ty)) = find_uniform(code, &uniform.name)
            && is_float(ty.scalar()) == is_float(uniform.ty.scalar)
        {
            inputs.set(first, ty, uniform.words.iter().copied());
        }
    }
    for texture in &snapshot.textures {
        let mut resources = code.resources.iter().enumerate();
        let Some((index, ty)) = resources.find_map(|(index, it)| {
            Some((index, it.texture().filter(|_| it.name == texture.name)?))
        }) else {
            gaps.push(unmatched(&texture.name));
            continue;
        };
        match view(texture, ty, bytes_at) {
            Some((words, view)) => inputs.bind(code, index, words, Some(view)),
            None => {
                gaps.push(format!("the checker does not know the format of `{}`", texture.name))
            }
        }
    }
    // The driver does not see assertions, so it drops whatever only they use.
    if gaps.is_empty() && code.has(|op| op.action == Action::Assert) {
        gaps.extend(inputs.missing(code).map(|Resource { name, .. }| {
            format!(
                "a `GLC_ASSERT` may depend on `{name}`, which the driver has optimised away, \
                 and for which the checker has no value of the right type"
            )
        }));
    }
    // A kernel that cannot be run has its own reason, and may have resources that were never listed.
    gaps.retain(|_| program.0.unsupported.is_none());
    Ok((inputs, gaps))
}

fn is_block(resource: &Resource, block: &BoundBlock) -> bool {
    match (resource.kind, block.kind) {
        // The driver names them for the first counter that is used, which may not be the first.
        (ResourceKind::AtomicCounters, BlockKind::AtomicCounters) => {
            resource.ty.part(&block.name).is_some()
        }
        (ResourceKind::StorageBlock, BlockKind::Storage)
        | (ResourceKind::UniformBlock, BlockKind::Uniform) => resource.name == block.name,
        _ => false,
    }
}

/// A block that is `shared` or `packed`, or that states no layout, has whichever the driver likes.
fn is_laid_out_differently(resource: &Resource, snapshot: &Snapshot) -> bool {
    let blocks = snapshot.kernel.interface().blocks.iter();
    let mut members = blocks.filter(|it| it.name == resource.name).flat_map(|it| &it.members);
    let differs = |path: &str, bytes: usize| {
        resource.ty.part(path).is_some_and(|(word, _)| word as usize * 4 != bytes)
    };
    members.any(|Member { name, offset, array, outer_array, matrix_stride, .. }| {
        let in_matrix = format!("{name}{}[1][1]", array.map_or("", |_| "[0]"));
        differs(name, *offset)
            || array.is_some_and(|it| differs(&format!("{name}[1]"), offset + it.stride))
            || outer_array
                .is_some_and(|it| differs(&name.replacen("[0]", "[1]", 1), offset + it.stride))
            || *matrix_stride != 0 && differs(&in_matrix, offset + matrix_stride + 4)
    })
}

/// The words that hold all of a texture's levels, and the view of them.
fn view(
    texture: &BoundTexture,
    ty: TextureType,
    bytes_at: impl Fn(&Place) -> Range<usize>,
) -> Option<(Range<u32>, View)> {
    let format = Format::named(texture.format)?;
    let ranges: Vec<_> = texture.levels.iter().map(|level| bytes_at(&level.place)).collect();
    let first = ranges.iter().map(|range| range.start).min()? / 4;
    let end = ranges.iter().map(|range| range.end).max()?.div_ceil(4);
    let mut levels = Vec::new();
    for (level, range) in texture.levels.iter().zip(ranges) {
        let level = MipLevel { size: level.size, offset: range.start - first * 4 };
        levels.push((level.bytes(format) == range.len()).then_some(level)?);
    }
    let (filter, wrap, border) = (texture.filter, texture.wrap, format.border(texture.border));
    let compare = texture.compare.unwrap_or_default();
    let view = View { format, ty, levels, filter, wrap, border, compare };
    Some((first as u32..end as u32, view))
}
