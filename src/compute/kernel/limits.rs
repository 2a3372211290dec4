//! Holds a kernel to the device's limits.
//!
//! A driver checks only its own limits, and a device may be held to stricter ones.

use crate::compute::reflect::{BlockKind, Interface, TextureKind};
use crate::error::{Result, ensure};
use crate::info::Limits;
use crate::source::{Build, Declaration, Storage};

fn at_most(wanted: u64, limit: impl Into<u64>, what: &str) -> Result<()> {
    let limit = limit.into();
    ensure!(wanted <= limit, Limit, "it needs {wanted} {what}, and this device's limit is {limit}");
    Ok(())
}

fn local_size(size: [u32; 3], limits: &Limits) -> Result<()> {
    let [x, y, z] = size;
    let invocations = (u64::from(x) * u64::from(y)).saturating_mul(z.into());
    let axes = ["invocations on x", "invocations on y", "invocations on z"];
    at_most(invocations, limits.max_invocations, "invocations in a group")
        .and(
            (0..3).try_for_each(|at| at_most(size[at].into(), limits.max_local_size[at], axes[at])),
        )
        .map_err(|error| error.about(format_args!("the local size is {x} x {y} x {z}")))
}

/// Checks how many resources of one kind there are, and the highest of their bindings.
fn bindings(used: &mut dyn Iterator<Item = u32>, limits: [u32; 2], what: [&str; 2]) -> Result<u64> {
    let (count, end) =
        used.fold((0, 0), |(count, end), at| (count + 1, end.max(u64::from(at) + 1)));
    at_most(count, limits[0], what[0])?;
    at_most(end, limits[1], what[1])?;
    Ok(count)
}

pub(super) fn check(interface: &Interface, source: &Build, limits: &Limits) -> Result<()> {
    ensure!(!interface.local_size.contains(&0), Driver, "the driver reports no local size for it");
    local_size(interface.local_size, limits)?;
    let blocks = |kind, limits, what| {
        let blocks = interface.blocks.iter().filter(|block| block.kind == kind);
        bindings(&mut blocks.map(|block| block.binding), limits, what)
    };
    let textures = |kind, limits, what| {
        let textures = interface.textures.iter().filter(|texture| texture.kind == kind);
        bindings(&mut textures.map(|texture| texture.unit), limits, what)
    };
    let storage_blocks = blocks(
        BlockKind::Storage,
        [limits.max_storage_blocks, limits.max_storage_bindings],
        ["storage blocks", "storage block bindings"],
    )?;
    blocks(
        BlockKind::Uniform,
        [limits.max_uniform_blocks, limits.max_uniform_bindings],
        ["uniform blocks", "uniform block bindings"],
    )?;
    blocks(
        BlockKind::AtomicCounters,
        [limits.max_atomic_counter_buffers, limits.max_atomic_counter_bindings],
        ["atomic counter buffers", "atomic counter bindings"],
    )?;
    let images = textures(
        TextureKind::Image,
        [limits.max_images, limits.max_image_units],
        ["images", "image units"],
    )?;
    textures(
        TextureKind::Sampler,
        [limits.max_samplers, limits.max_texture_units],
        ["samplers", "texture units"],
    )?;
    let outputs = storage_blocks + images;
    at_most(outputs, limits.max_output_resources, "images and storage blocks together")?;
    check_uniforms(interface, limits)?;
    // No query gives a kernel's shared memory, so it is counted from the source.
    at_most(source.shared_bytes, limits.max_shared_memory_size, "bytes of shared memory")?;
    interface.blocks.iter().try_for_each(|block| {
        let limit = match block.kind {
            BlockKind::Uniform => limits.max_uniform_block_size,
            _ => limits.max_storage_block_size,
        };
        at_most(block.size as u64, limit, "bytes")
            .map_err(|error| error.about(format_args!("{} {}", block.kind, block.name)))
    })
}

/// Checks the uniforms that are outside blocks. A driver may need more room than is counted here.
fn check_uniforms(interface: &Interface, limits: &Limits) -> Result<()> {
    let (mut components, mut locations) = (0, 0);
    for uniform in &interface.uniforms {
        let len = uniform.array_len.unwrap_or(1) as u64;
        components += len * uniform.ty.components() as u64;
        locations += len;
    }
    at_most(components, limits.max_uniform_components, "uniform components outside blocks")?;
    at_most(locations, limits.max_uniform_locations, "uniform locations")?;
    let buffers = interface.blocks.iter().filter(|block| block.kind == BlockKind::AtomicCounters);
    let counters = buffers.flat_map(|block| &block.members);
    let counters = counters.map(|one| one.array.and_then(|array| array.len).unwrap_or(1) as u64);
    at_most(counters.sum(), limits.max_atomic_counters, "atomic counters")
}

/// Looks in the source for the limit that made a compile fail, since few drivers name it.
///
/// The source also shows what the driver would optimise away, so this cannot judge a kernel that
/// has compiled.
pub(super) fn check_text(source: &Build, limits: &Limits) -> Result<()> {
    local_size(source.local_size.map(|len| len.unwrap_or(1)), limits)?;
    let count = |is_counted: fn(&Declaration) -> bool| -> u64 {
        let counted = source.list.iter().filter(|declared| is_counted(declared));
        counted.map(|declared| u64::from(declared.element_count().unwrap_or(1))).sum()
    };
    let blocks = count(|declared| declared.storage == Storage::Buffer);
    let images = count(Declaration::is_image);
    at_most(blocks, limits.max_storage_blocks, "storage blocks")?;
    at_most(images, limits.max_images, "images")?;
    at_most(blocks + images, limits.max_output_resources, "images and storage blocks together")
}
