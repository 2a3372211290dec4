//! The Rust side of `tiles.glsl`: launches that divide an array among groups and invocations.

use crate::Sizes;
use crate::operation::{BindSlice, Operation};
use crate::variant::Variant;
use gles_compute::types::UVec4;
use gles_compute::{Buffer, Gpu, Launch, Result};

/// An array that a kernel takes in quads: its block, the uniform with its offset, and its elements.
pub(super) type Stream<'a> = (&'static str, &'static str, &'a Buffer<u32>);

/// Groups of `group` invocations, which take `tile` elements each. `tile` is a multiple of 4.
pub(super) const fn sizes(group: u32, tile: u32) -> Sizes {
    Sizes::new([group, 1], [tile, 1])
}

/// The groups that cover `len` elements.
pub(super) fn group_count(sizes: Sizes, len: usize) -> usize {
    len.div_ceil((sizes.group[0] * sizes.tile[0]) as usize)
}

/// An upper bound of the shared memory that `kernels/reduce.glsl` or `kernels/scan.glsl` takes.
pub(super) fn group_sum_bytes(sizes: Sizes) -> u32 {
    8 * sizes.group[0]
}

/// A launch with its `streams` bound, which have one length. Run [`group_count`] groups of it.
pub(super) fn launch(
    op: &Operation,
    variant: Variant,
    sizes: Sizes,
    streams: &[Stream],
) -> Result<Launch> {
    let len = streams[0].2.len();
    let starts_on_a_quad =
        |(.., words): &Stream| words.raw_offset().is_multiple_of(size_of::<UVec4>());
    let in_quads = len.is_multiple_of(4) && streams.iter().all(starts_on_a_quad);
    let mut launch = op.launch(variant.sizes(sizes).flag("IN_QUADS", in_quads))?;
    for (block, offset, words) in streams {
        match in_quads {
            true => launch.bind_slice(block, offset, &words.cast::<UVec4>()?)?,
            false => launch.bind_slice(block, offset, words)?,
        };
    }
    launch.set("count", len as u32);
    Ok(launch)
}

/// A million scrambled numbers, for the tuner's workloads.
pub(super) fn typical_input(gpu: &Gpu) -> Result<Buffer<u32>> {
    let scrambled = (0..1u32 << 20).map(|i| i.wrapping_mul(i).wrapping_mul(0x9e37_79b9));
    gpu.buffer(&scrambled.collect::<Vec<_>>())
}
