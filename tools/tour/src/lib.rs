//! Tours that call every operation of `gles-compute-kernels` in each variant of its kernels.
//!
//! What must hold for every operation is tested on them. They are a crate apart, so that a build
//! of the kernels' own tests and examples for a phone does not need the checker's C++.

mod builtins;
mod examples;
mod image;
mod includes;
mod memory;
mod neural;
mod primitives;

use gles_compute::Result;
use gles_compute_kernels::Kernels;
pub use memory::Memory;

/// Calls one module's operations on small inputs, which are the same each time. It reads nothing
/// back, so it can be recorded.
pub type Tour = fn(&Kernels, &Memory) -> Result<()>;

/// Each module's name and tour.
pub const TOURS: &[(&str, Tour)] = &[
    // The order is that of the manual.
    ("primitives", primitives::tour),
    ("image", image::tour),
    ("neural", neural::tour),
];

/// The tours of the other GLSL that the project ships, which is no operation's.
pub const OTHER_TOURS: &[(&str, Tour)] =
    &[("includes", includes::tour), ("examples", examples::tour), ("builtins", builtins::tour)];
