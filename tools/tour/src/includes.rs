//! The library's GLSL includes, in a kernel such as a user would write.

use crate::Memory;
use gles_compute::types::{Element, UVec4};
use gles_compute::{Result, Source};
use gles_compute_kernels::{Kernels, with_includes};

pub fn tour(_: &Kernels, memory: &Memory) -> Result<()> {
    tour_with::<u32>(memory, "uint")?;
    tour_with::<i32>(memory, "int")?;
    tour_with::<f32>(memory, "float")
}

fn tour_with<T: Element>(memory: &Memory, glsl_type: &str) -> Result<()> {
    let source = Source::new(include_str!("includes.comp")).name("includes/includes.comp");
    let gpu = memory.gpu();
    gpu.launch(&gpu.kernel(with_includes(source).define("TYPE", glsl_type))?)
        .bind("Results", memory.zeroed::<T>(5 * 26)?)
        .bind("Packed", memory.zeroed::<UVec4>(26)?)
        .run(26)
}
