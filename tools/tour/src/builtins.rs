//! The kernels inside the core crate that read images and guard indirect launches.
//!
//! An inspector does not see the crate launch these, so this tour launches their text itself.

use crate::Memory;
use gles_compute::image::{Format, R8, Rg8, Rgba8, Rgba16ui, Rgba32ui};
use gles_compute::{Result, Source};
use gles_compute_kernels::Kernels;

const READBACK: &str = include_str!("../../../src/compute/builtin/readback.comp");
const READBACK_NARROW: &str = include_str!("../../../src/compute/builtin/readback_narrow.comp");
const INDIRECT_RS: &str = include_str!("../../../src/compute/command/indirect.rs");

pub fn tour(_: &Kernels, memory: &Memory) -> Result<()> {
    let bytes = ["uniform highp sampler2D", "round(texelFetch(pixels, place.xy, level) * 255.0)"];
    let integers = ["uniform highp usampler2D", "texelFetch(pixels, place.xy, level)"];
    read_back::<R8>(memory, bytes)?;
    read_back::<Rg8>(memory, bytes)?;
    read_back::<Rgba8>(memory, bytes)?;
    read_back::<Rgba16ui>(memory, integers)?;
    read_back::<Rgba32ui>(memory, integers)?;
    guard(memory, "GROUPS_GUARD")?;
    guard(memory, "INVOCATIONS_GUARD")
}

/// Reads the last rows of a part of an image, which ends at the image's far corner.
fn read_back<F: Format>(memory: &Memory, [declaration, bits]: [&str; 2]) -> Result<()> {
    let (channel_size, [width, rows]) = (size_of::<F::Channel>(), [17, 5]);
    let pixel_size = F::CHANNELS * channel_size;
    let words = (width * rows * pixel_size).div_ceil(4);
    let (name, text, invocations) = match pixel_size < 4 {
        true => ("core/readback_narrow.comp", READBACK_NARROW, [words, 1]),
        false => ("core/readback.comp", READBACK, [width, rows]),
    };
    let source = Source::new(text)
        .name(name)
        .define("IS_EXTERNAL", 0)
        .define("DECLARATION", declaration)
        .define("CHANNEL_BITS", bits)
        .define("CHANNELS", F::CHANNELS)
        .define("CHANNEL_SIZE", channel_size);
    let gpu = memory.gpu();
    gpu.launch(&gpu.kernel(source)?)
        .bind("pixels", memory.zeroed_image::<F>([19, 9])?)
        .bind("Words", memory.zeroed::<u32>(words)?)
        .set("origin", [2, 1, 0])
        .set("size", [width as i32, 8])
        .set("first_row", 3)
        .set("rows", rows)
        .set("level", 0)
        .run(invocations)
}

/// Runs the kernel in the constant `name` on a count that fits, and on one that does not.
fn guard(memory: &Memory, name: &str) -> Result<()> {
    let declaration = INDIRECT_RS.split_once(&format!("const {name}: &str"));
    let text = declaration.and_then(|(_, rest)| rest.split('"').nth(1)).expect("a guard's text");
    let gpu = memory.gpu();
    let kernel = gpu.kernel(Source::new(text).name(format!("core/{name}")))?;
    for count in [5, u32::MAX] {
        let mut launch = gpu.launch(&kernel);
        if name == "INVOCATIONS_GUARD" {
            launch.set("width", 64);
        }
        launch
            .bind("Asked", memory.buffer(&[0, count, 1, 1])?)
            .bind("Checked", memory.zeroed::<u32>(8)?)
            .set("first", 1)
            .set("limit", [65_535u32; 3])
            .run(1)?;
    }
    Ok(())
}
