//! The GLSL includes that the crate's kernels share with its users' kernels.

use gles_compute::Source;

const INCLUDES: &[(&str, &str)] = &[("kernels/packing.glsl", include_str!("glsl/packing.glsl"))];

/// Registers the crate's GLSL includes with a kernel of your own.
pub fn with_includes(source: impl Into<Source>) -> Source {
    INCLUDES.iter().fold(source.into(), |source, (name, text)| source.include(*name, *text))
}
