//! The checks of images.

use super::{Test, compare, scrambled};
use crate::compute::device::Gpu;
use crate::compute::image::*;
use crate::compute::reflect::TextureKind;
use crate::error::{Result, ensure};
use crate::source::Source;
use crate::types::{F16, ValueType};
use std::fmt::Debug;

macro_rules! format_test {
    ($name:literal, $format:ty, $channel:expr) => {
        format_test!($name, $format, $channel, |exact| exact)
    };
    ($name:literal, $format:ty, $channel:expr, $snap:expr) => {
        (concat!("image ", $name), |gpu| load_and_store::<$format>(gpu, $channel, $snap))
    };
}

/// A float that even a half holds exactly.
fn small_float(bits: u32) -> f32 {
    f32::from(bits as i16 >> 5) / 8.0
}

pub(super) const TESTS: &[Test] = &[
    format_test!("rgba32f", Rgba32f, |bits| bits as i32 as f32 / 3.0),
    format_test!("rgba16f", Rgba16f, |bits| F16::from_f32(small_float(bits))),
    format_test!("r32f", R32f, |bits| bits as i32 as f32 / 3.0),
    // A normalised store may give either neighbour, so values sit in the middle of runs of four.
    format_test!("rgba8", Rgba8, |bits| bits as u8 & !3 | 2, |found| found & !3 | 2),
    format_test!("rgba8_snorm", Rgba8Snorm, |bits| bits as i8 & !3 | 2, |found| found & !3 | 2),
    format_test!("rgba32ui", Rgba32ui, |bits| bits),
    format_test!("rgba16ui", Rgba16ui, |bits| bits as u16),
    format_test!("rgba8ui", Rgba8ui, |bits| bits as u8),
    format_test!("r32ui", R32ui, |bits| bits),
    format_test!("rgba32i", Rgba32i, |bits| bits as i32),
    format_test!("rgba16i", Rgba16i, |bits| bits as i16),
    format_test!("rgba8i", Rgba8i, |bits| bits as i8),
    format_test!("r32i", R32i, |bits| bits as i32),
    ("sampling", sampling),
    ("integer image atomics", integer_atomics),
    ("float image exchange", float_exchange),
];

const SIDE: u32 = 8;
const PIXELS: u32 = SIDE * SIDE;

fn source(text: &str) -> Source {
    let text = format!(
        "layout(local_size_x = {SIDE}, local_size_y = {SIDE}) in;
        #define AT ivec2(gl_GlobalInvocationID.xy)
        {text}"
    );
    Source::new(text).name("of the self-test")
}

/// Turns an image half round, into another.
fn load_and_store<F: Format<Channel: PartialEq + Debug>>(
    gpu: &Gpu,
    channel: fn(u32) -> F::Channel,
    snap: fn(F::Channel) -> F::Channel,
) -> Result<()> {
    let (format, scalar) = (F::INFO.name, F::INFO.scalar());
    let (ty, pixel) =
        (Dimension::D2.glsl_type(scalar, TextureKind::Image), ValueType::new(scalar, 1, 4));
    let kernel = gpu.kernel(source(&format!(
        "layout({format}, binding = 0) readonly uniform {ty} before;
        layout({format}, binding = 1) writeonly uniform {ty} after;
        void main() {{
            {pixel} pixel = imageLoad(before, imageSize(before) - 1 - AT);
            imageStore(after, AT, pixel);
        }}"
    )))?;
    let data: Vec<_> = (0..PIXELS * F::CHANNELS as u32)
        .map(|at| channel(scrambled(at) >> 7 ^ scrambled(at)))
        .collect();
    let (before, after) = (gpu.image::<F>([SIDE; 2], &data)?, gpu.zeroed_image::<F>([SIDE; 2])?);
    gpu.launch(&kernel).bind("before", before).bind("after", &after).run([SIDE; 2])?;
    let turned: Vec<_> = data.rchunks(F::CHANNELS).flatten().copied().collect();
    let found: Vec<_> = gpu.read_image(after)?.into_iter().map(snap).collect();
    compare("the image", &found, &turned)
}

fn sampling(gpu: &Gpu) -> Result<()> {
    let kernel = gpu.kernel(source(
        "uniform sampler2D plane;
        layout(std430) buffer Y { uint y[]; };
        void main() {
            float between = texture(plane, (vec2(AT) + vec2(1.0, 0.5)) / 8.0).r;
            y[gl_LocalInvocationIndex] = uint(round(between * 255.0 / 4.0));
        }",
    ))?;
    // Each sample is halfway to the next pixel. The quarters forgive a filter's low precision.
    let eighths = |at: u32| scrambled(at) >> 27;
    let data: Vec<u8> = (0..PIXELS).map(|at| 8 * eighths(at) as u8).collect();
    let plane = gpu
        .image::<R8>([SIDE; 2], &data)?
        .sampled(Sampler::new().filter(Filter::Linear).wrap(Wrap::Repeat));
    let y = gpu.zeroed::<u32>(PIXELS)?;
    gpu.launch(&kernel).bind("plane", plane).bind("Y", &y).run([SIDE; 2])?;
    let expected: Vec<_> =
        (0..PIXELS).map(|at| eighths(at) + eighths(at - at % SIDE + (at + 1) % SIDE)).collect();
    compare("y", &gpu.read(y)?, &expected)
}

fn require(has_feature: bool) -> Result<()> {
    ensure!(has_feature, Unsupported, "it needs GL_OES_shader_image_atomic or OpenGL ES 3.2");
    Ok(())
}

fn integer_atomics(gpu: &Gpu) -> Result<()> {
    require(gpu.info().features.image_atomics)?;
    let kernel = gpu.kernel(source(
        "layout(r32ui) coherent uniform uimage2D cells;
        void main() {
            uint i = gl_LocalInvocationIndex;
            imageAtomicAdd(cells, ivec2(0, 0), i);
            imageAtomicMin(cells, ivec2(1, 0), i + 5u);
            imageAtomicMax(cells, ivec2(2, 0), i);
            imageAtomicAnd(cells, ivec2(3, 0), ~(1u << (i & 7u)));
            imageAtomicOr(cells, ivec2(4, 0), 1u << (i & 7u));
            imageAtomicXor(cells, ivec2(5, 0), i + 1u);
            if (imageAtomicExchange(cells, ivec2(6, 0), 9u) == 1u) imageAtomicAdd(cells, ivec2(8, 0), 1u);
            if (imageAtomicCompSwap(cells, ivec2(7, 0), 1u, 4u) == 1u) imageAtomicAdd(cells, ivec2(9, 0), 1u);
        }",
    ))?;
    let cells = gpu.image::<R32ui>([10, 1], &[1, 99, 1, 0xfff, 0x100, 0, 1, 1, 0, 0])?;
    gpu.launch(&kernel).bind("cells", &cells).run([SIDE; 2])?;
    let (sum, xor) = (1 + (0..PIXELS).sum::<u32>(), (1..=PIXELS).fold(0, |a, b| a ^ b));
    compare(
        "the image",
        &gpu.read_image(cells)?,
        &[sum, 5, PIXELS - 1, 0xf00, 0x1ff, xor, 9, 4, 1, 1],
    )
}

fn float_exchange(gpu: &Gpu) -> Result<()> {
    require(gpu.info().features.float_image_exchange)?;
    let kernel = gpu.kernel(source(
        "layout(r32f) coherent uniform image2D cells;
        layout(std430) buffer Y { float y[]; };
        void main() {
            uint i = gl_LocalInvocationIndex;
            y[i] = imageAtomicExchange(cells, AT, float(i) + 0.25);
        }",
    ))?;
    let before: Vec<_> = (0..PIXELS).map(|at| -1.5 - at as f32).collect();
    let (cells, y) = (gpu.image::<R32f>([SIDE; 2], &before)?, gpu.zeroed::<f32>(PIXELS)?);
    gpu.launch(&kernel).bind("cells", &cells).bind("Y", &y).run([SIDE; 2])?;
    compare("the old values", &gpu.read(y)?, &before)?;
    compare(
        "the image",
        &gpu.read_image(cells)?,
        &(0..PIXELS).map(|at| at as f32 + 0.25).collect::<Vec<_>>(),
    )
}
