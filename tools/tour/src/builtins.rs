//! The kernels inside the core crate that read images and guard indirect launches.
//!
//! An inspector does not see the crate launch these, so this tour launches their text itself.

use crate::Memory;
use gles_compute::image::{Format, R8, Rg8, Rgba8, Rgba16ui, Rgba32ui, Shape};
use gles_compute::{Image, Result, Source};
use gles_compute_kernels::Kernels;

const READBACK: &str = include_str!("../../../src/compute/builtin/readback.comp");
const READBACK_NARROW: &str = include_str!("../../../src/compute/builtin/readback_narrow.comp");
const CUBE_DIRECTION: &str = include_str!("../../../src/compute/builtin/cube_direction.glsl");
const INDIRECT_RS: &str = include_str!("../../../src/compute/command/indirect.rs");

pub fn tour(_: &Kernels, memory: &Memory) -> Result<()> {
    let bytes = ["uniform highp sampler2D", "round(texelFetch(pixels, place.xy, level) * 255.0)"];
    let integers = ["uniform highp usampler2D", "texelFetch(pixels, place.xy, level)"];
    let faces = [
        "uniform highp usamplerCube",
        "textureLod(pixels, direction(place, textureSize(pixels, level).x).xyz, float(level))",
    ];
    let flat = Shape::from([19, 9]);
    read_back(memory, &noise::<R8>(memory, flat, 19 * 9)?, bytes)?;
    read_back(memory, &noise::<Rg8>(memory, flat, 19 * 9)?, bytes)?;
    read_back(memory, &noise::<Rgba8>(memory, flat, 19 * 9)?, bytes)?;
    read_back(memory, &noise::<Rgba16ui>(memory, flat, 19 * 9)?, integers)?;
    read_back(memory, &noise::<Rgba32ui>(memory, flat, 19 * 9)?, integers)?;
    read_back(memory, &noise::<Rgba32ui>(memory, Shape::cube(19), 6 * 19 * 19)?, faces)?;
    guard(memory, "GROUPS_GUARD")?;
    guard(memory, "INVOCATIONS_GUARD")
}

fn noise<F: Format<Channel: From<u8>>>(
    memory: &Memory,
    shape: Shape,
    pixels: usize,
) -> Result<Image<F>> {
    let channels = (0..pixels * F::CHANNELS).map(|index| F::Channel::from((37 * index) as u8));
    memory.gpu().image(shape, &Vec::from_iter(channels))
}

/// Reads all but the first rows of a part of an image, which ends at the image's far corner.
fn read_back<F: Format>(
    memory: &Memory,
    image: &Image<F>,
    [declaration, bits]: [&str; 2],
) -> Result<()> {
    let ([right, bottom, layers], first_row) = (image.size().map(|side| side as usize), 3);
    let (channel_size, width, height) = (size_of::<F::Channel>(), right - 2, bottom - 1);
    let rows = height * layers - first_row;
    let pixel_size = F::CHANNELS * channel_size;
    let words = (width * rows * pixel_size).div_ceil(4);
    let (name, text, invocations) = match pixel_size < 4 {
        true => ("core/readback_narrow.comp", READBACK_NARROW, [words, 1]),
        false => ("core/readback.comp", READBACK, [width, rows]),
    };
    let source = Source::new([CUBE_DIRECTION, text].concat())
        .name(name)
        .define("IS_EXTERNAL", 0)
        .define("DECLARATION", declaration)
        .define("CHANNEL_BITS", bits)
        .define("CHANNELS", F::CHANNELS)
        .define("CHANNEL_SIZE", channel_size);
    let gpu = memory.gpu();
    gpu.launch(&gpu.kernel(source)?)
        .bind("pixels", image)
        .bind("Words", memory.zeroed::<u32>(words)?)
        .set("origin", [2, 1, 0])
        .set("size", [width as i32, height as i32])
        .set("first_row", first_row)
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
