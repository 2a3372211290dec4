//! The GLSL includes that the crate's kernels share with its users' kernels.

use gles_compute::Source;

const INCLUDES: &[(&str, &str)] = &[
    ("kernels/group.glsl", include_str!("glsl/group.glsl")),
    ("kernels/keys.glsl", include_str!("glsl/keys.glsl")),
    ("kernels/packing.glsl", include_str!("glsl/packing.glsl")),
    ("kernels/reduce.glsl", include_str!("glsl/reduce.glsl")),
    ("kernels/scan.glsl", include_str!("glsl/scan.glsl")),
];

/// Registers the crate's GLSL includes with a kernel of your own.
///
/// | `#include` | Gives |
/// |---|---|
/// | `"kernels/reduce.glsl"` | `group_sum`, `group_min` and `group_max` of a `uint`, `int` or `float` |
/// | `"kernels/scan.glsl"` | `group_exclusive_sum`, with or without `out total`, and `group_inclusive_sum` |
/// | `"kernels/packing.glsl"` | `unpack_u8x4`, `_i8x4`, `_unorm8x4`, `_f16x2` and `_f16x4`, in `highp`, and `pack_` for those of four |
/// | `"kernels/keys.glsl"` | `sort_key` of an `int` or `float`, `int_of_key` and `float_of_key` |
///
/// Declare the local size, which may be any, before the first two. Their functions hold barriers,
/// so every invocation of the group must make each call.
///
/// ```
/// # let gpu = gles_compute::Device::new()?.lock()?;
/// let shares = gpu.kernel(gles_compute_kernels::with_includes(r#"
///     layout(local_size_x = 4) in;
///     #include "kernels/reduce.glsl"
///     layout(std430) buffer Values { float values[]; };
///     void main() {
///         float value = values[gl_GlobalInvocationID.x];
///         values[gl_GlobalInvocationID.x] = value / group_sum(value);
///     }"#))?;
/// let values = gpu.buffer(&[1.0f32, 1.0, 2.0, 4.0])?;
/// gpu.launch(&shares).bind("Values", &values).run(4)?;
/// assert_eq!(gpu.read(&values)?, [0.125, 0.125, 0.25, 0.5]);
/// # Ok::<(), gles_compute::Error>(())
/// ```
pub fn with_includes(source: impl Into<Source>) -> Source {
    INCLUDES.iter().fold(source.into(), |source, (name, text)| source.include(*name, *text))
}
