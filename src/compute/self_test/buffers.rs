//! The checks that need no images.

use super::{Test, compare, scrambled};
use crate::compute::device::{Gpu, Launch};
use crate::compute::resource::Buffer;
use crate::error::{Result, ensure};
use crate::source::Source;
use std::time::Duration;

pub(super) const TESTS: &[Test] = &[
    ("storage buffers", storage),
    ("uniform blocks", uniform_blocks),
    ("shared memory", shared_memory),
    ("barriers", barriers),
    ("integer arithmetic", integers),
    ("float arithmetic", floats),
    ("atomics", atomics),
    ("atomic counters", counters),
    ("fences", fences),
];

const LEN: u32 = 256;
const GROUP: usize = 64;

fn inputs() -> Vec<u32> {
    (0..LEN).map(scrambled).collect()
}

/// A launch of `body`, which has the index `i`, the scrambled `x[]`, and `y[]` to fill.
fn prepare(
    gpu: &Gpu,
    declarations: &str,
    body: &str,
    outputs: u32,
) -> Result<(Launch, Buffer<u32>)> {
    let text = format!(
        "layout(local_size_x = {GROUP}) in;
        layout(std430, binding = 0) readonly buffer X {{ uint x[]; }};
        layout(std430, binding = 1) buffer Y {{ uint y[]; }};
        {declarations}
        void main() {{ uint i = gl_GlobalInvocationID.x; {body} }}"
    );
    let y = gpu.zeroed(outputs)?;
    let mut launch = gpu.launch(&gpu.kernel(Source::new(text).name("of the self-test"))?);
    launch.bind("X", gpu.buffer(&inputs())?).bind("Y", &y);
    Ok((launch, y))
}

fn run(gpu: &Gpu, declarations: &str, body: &str, outputs: u32) -> Result<Vec<u32>> {
    let (mut launch, y) = prepare(gpu, declarations, body, outputs)?;
    launch.run(LEN)?;
    gpu.read(y)
}

fn storage(gpu: &Gpu) -> Result<()> {
    let found = run(gpu, "", "y[i] = x[uint(x.length()) - 1u - i];", LEN)?;
    compare("y", &found, &inputs().into_iter().rev().collect::<Vec<_>>())
}

fn uniform_blocks(gpu: &Gpu) -> Result<()> {
    let block = "layout(std140) uniform Step { uint scale; uvec2 ends; };";
    let (mut launch, y) = prepare(gpu, block, "y[i] = y[i] * scale + ends.y;", LEN)?;
    // Each launch must see its own values, though none has been waited for.
    let mut expected = 0u32;
    for step in 1..=8u32 {
        launch.set("scale", step + 2).set("ends", [0, step]).run(LEN)?;
        expected = expected * (step + 2) + step;
    }
    compare("y", &gpu.read(y)?, &[expected; LEN as usize])
}

fn shared_memory(gpu: &Gpu) -> Result<()> {
    let body = "uint own = gl_LocalInvocationID.x;
        tile[own] = x[i];
        memoryBarrierShared();
        barrier();
        y[i] = tile[gl_WorkGroupSize.x - 1u - own];";
    let found = run(gpu, "shared uint tile[gl_WorkGroupSize.x];", body, LEN)?;
    let mut expected = inputs();
    expected.chunks_mut(GROUP).for_each(<[u32]>::reverse);
    compare("y", &found, &expected)
}

fn barriers(gpu: &Gpu) -> Result<()> {
    let (mut launch, mut y) = prepare(gpu, "", "y[i] = x[(i + 97u) % 256u] * 3u + 1u;", LEN)?;
    let (mut x, mut expected) = (gpu.buffer(&inputs())?, inputs());
    for _ in 0..8 {
        launch.bind("X", &x).bind("Y", &y).run(LEN)?;
        (x, y) = (y, x);
        expected.rotate_left(97);
        expected.iter_mut().for_each(|value| *value = value.wrapping_mul(3).wrapping_add(1));
    }
    compare("x", &gpu.read(x)?, &expected)
}

fn integers(gpu: &Gpu) -> Result<()> {
    let body = "uint a = x[i], b = x[i ^ 1u] >> 12 | 1u, high, low;
        umulExtended(a, b, high, low);
        uint results[8] = uint[](a * b + a, a / b, a % b, uint(int(a) >> int(i & 31u)), high,
            uint(bitCount(a)), bitfieldReverse(a), uint(min(int(a), int(b))));
        for (uint k = 0u; k < 8u; k++) y[8u * i + k] = results[k];";
    let expected = (0..LEN).flat_map(|i| {
        let (a, b) = (scrambled(i), scrambled(i ^ 1) >> 12 | 1);
        let high = ((u64::from(a) * u64::from(b)) >> 32) as u32;
        let (shifted, least) = ((a as i32 >> (i & 31)) as u32, (a as i32).min(b as i32) as u32);
        [
            a.wrapping_mul(b).wrapping_add(a),
            a / b,
            a % b,
            shifted,
            high,
            a.count_ones(),
            a.reverse_bits(),
            least,
        ]
    });
    compare("y", &run(gpu, "", body, 8 * LEN)?, &expected.collect::<Vec<_>>())
}

/// The tolerance is far above what the specification allows, and far below a 16-bit float's step.
fn floats(gpu: &Gpu) -> Result<()> {
    let body =
        "float a = float(x[i] >> 8) / 65536.0 + 1.0, b = float(x[i ^ 1u] >> 8) / 4194304.0 + 0.5;
        float results[6] = float[](a + b, a * b, a / b, sqrt(a), exp2(b), floor(a));
        for (uint k = 0u; k < 6u; k++) y[6u * i + k] = floatBitsToUint(results[k]);";
    let expected = (0..LEN).flat_map(|i| {
        let a = (scrambled(i) >> 8) as f32 / 65536.0 + 1.0;
        let b = (scrambled(i ^ 1) >> 8) as f32 / 4_194_304.0 + 0.5;
        [a + b, a * b, a / b, a.sqrt(), b.exp2(), a.floor()]
    });
    for (at, (bits, expected)) in run(gpu, "", body, 6 * LEN)?.into_iter().zip(expected).enumerate()
    {
        let found = f32::from_bits(bits);
        let is_close = (found - expected).abs() <= expected * 1e-5;
        ensure!(is_close, Driver, "y[{at}] is {found}, and should be {expected}");
    }
    Ok(())
}

fn atomics(gpu: &Gpu) -> Result<()> {
    let body = "if (gl_LocalInvocationID.x == 0u) subtotal = 0u;
        memoryBarrierShared();
        barrier();
        atomicAdd(subtotal, x[i]);
        atomicMax(y[1], x[i]);
        atomicXor(y[2], x[i]);
        if (atomicCompSwap(y[3], 0u, 7u) == 0u) atomicAdd(y[4], 1u);
        memoryBarrierShared();
        barrier();
        if (gl_LocalInvocationID.x == 0u) atomicAdd(y[0], subtotal);";
    let fold = |step: fn(u32, u32) -> u32| inputs().into_iter().fold(0, step);
    let expected = [fold(u32::wrapping_add), fold(u32::max), fold(|a, b| a ^ b), 7, 1];
    compare("y", &run(gpu, "shared uint subtotal;", body, 5)?, &expected)
}

fn counters(gpu: &Gpu) -> Result<()> {
    let counter = "layout(binding = 0) uniform atomic_uint next;";
    let (mut launch, y) =
        prepare(gpu, counter, "y[atomicCounterIncrement(next) % 256u] = x[i];", LEN)?;
    let next = gpu.zeroed::<u32>(1)?;
    launch.bind("next", &next).run(LEN)?;
    compare("the counter", &gpu.read(next)?, &[LEN])?;
    let (mut found, mut expected) = (gpu.read(y)?, inputs());
    found.sort_unstable();
    expected.sort_unstable();
    compare("y, sorted,", &found, &expected)
}

fn fences(gpu: &Gpu) -> Result<()> {
    const PATIENCE: Duration = Duration::from_secs(5);
    let (mut launch, y) = prepare(gpu, "", "y[i] = x[i];", LEN)?;
    launch.run(LEN)?;
    let fence = gpu.fence()?;
    ensure!(gpu.wait(&fence, PATIENCE)?, Driver, "a fence was not reached in {PATIENCE:?}");
    ensure!(gpu.poll(&fence)?, Driver, "a fence that was reached polls as not reached");
    compare("y", &gpu.read(y)?, &inputs())
}
