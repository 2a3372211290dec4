//! The kernels of the examples, each on a size that leaves its last group short.

use crate::Memory;
use gles_compute::image::{R32ui, Rgba8, Rgba8ui, Rgba16f};
use gles_compute::types::{Element, Vec3, Vec4};
use gles_compute::{Launch, Result, Source, gpu_struct};
use gles_compute_kernels::Kernels;

/// The source of a file in `examples/shaders`.
macro_rules! shader {
    ($file:literal) => {
        Source::new(include_str!(concat!("../../../examples/shaders/", $file)))
            .name(concat!("examples/", $file))
    };
}

gpu_struct! {
    #[derive(Default)]
    struct Particle {
        position: Vec3,
        mass: f32,
        velocity: Vec3,
        steps: u32,
    }
}

pub fn tour(_: &Kernels, memory: &Memory) -> Result<()> {
    on_buffers(memory)?;
    on_images(memory)
}

fn launch(memory: &Memory, source: Source) -> Result<Launch> {
    Ok(memory.gpu().launch(&memory.gpu().kernel(source)?))
}

fn on_buffers(memory: &Memory) -> Result<()> {
    let floats = |len: usize| memory.buffer(&Vec::from_iter((0..len).map(|i| i as f32 / 8.0)));
    launch(memory, shader!("saxpy.comp"))?
        .bind("X", floats(70)?)
        .bind("Y", floats(70)?)
        .set("a", 2.0)
        .run(70)?;
    launch(memory, shader!("reduce.comp"))?
        .bind("Values", memory.buffer(&Vec::from_iter(0..300u32))?)
        .bind("Sums", memory.zeroed::<u32>(2)?)
        .run_groups(2)?;
    let copy = include_str!("../../../crates/kernels/examples/bench_kernels/copy.comp");
    launch(memory, Source::new(copy).name("examples/copy.comp").define("ELEMENT", "float"))?
        .bind("From", floats(70)?)
        .bind("To", memory.zeroed::<f32>(70)?)
        .set("count", 70)
        .run(70)?;
    let particle =
        |i| Particle { position: Vec3::new(i as f32, 1.0, 0.0), mass: 1.0, ..Default::default() };
    launch(memory, shader!("particles.comp"))?
        .bind("Before", memory.buffer(&Vec::from_iter((0..70).map(particle)))?)
        .bind("After", memory.zeroed::<Particle>(70)?)
        .set("dt", 0.01)
        .set("softening", 0.01)
        .run(70)?;

    multiply::<f32>(memory, shader!("matmul_naive.comp"), 1)?;
    multiply::<Vec4>(memory, shader!("matmul_blocked.comp"), 4)
}

/// The kernel's matrices are made of blocks, each of `block` elements.
fn multiply<T: Element>(memory: &Memory, source: Source, block: usize) -> Result<()> {
    let [m, k, n] = [3, 2, 9];
    launch(memory, source)?
        .bind("A", memory.zeroed::<T>(block * m * k)?)
        .bind("B", memory.zeroed::<T>(block * k * n)?)
        .bind("C", memory.zeroed::<T>(block * m * n)?)
        .set("m", m)
        .set("k", k)
        .set("n", n)
        .run([n, m])
}

fn on_images(memory: &Memory) -> Result<()> {
    const SIZE: [u32; 2] = [11, 9];
    let bytes = Vec::from_iter((0..4 * SIZE[0] * SIZE[1]).map(|i| (37 * i) as u8));
    let picture = memory.image::<Rgba8>(SIZE, &bytes)?;
    let between = memory.zeroed_image::<Rgba16f>(SIZE)?;
    launch(memory, shader!("blur.comp"))?
        .bind("source", &picture)
        .bind("target", &between)
        .set("weights", [1.0f32 / 17.0; 9])
        .run(SIZE)?;
    launch(memory, shader!("blur.comp").define("VERTICAL", 1))?
        .bind("source", &between)
        .bind("target", &picture)
        .set("weights", [1.0f32 / 17.0; 9])
        .run(SIZE)?;
    launch(memory, shader!("histogram.comp"))?
        .bind("picture", memory.image::<Rgba8ui>(SIZE, &bytes)?)
        .bind("bins", memory.zeroed_image::<R32ui>([256, 3])?)
        .run(SIZE)?;
    launch(memory, shader!("interop.comp"))?
        .bind("paint", memory.zeroed_image::<Rgba8>(SIZE)?)
        .bind("Corners", memory.zeroed::<Vec4>(4)?)
        .set("reach", 0.5)
        .run(SIZE)
}
