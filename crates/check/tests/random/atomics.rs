//! Random sequences of every atomic function, on buffers, shared memory, images and counters.

use crate::fuzz::each_seed;
use crate::{compared, pick};
use fastrand::Rng;
use gles_compute::image::{Format, R32i, R32ui};
use gles_compute::types::Word;
use gles_compute::{Gpu, Result};

const OPERATIONS: [&str; 8] = ["Add", "Min", "Max", "And", "Or", "Xor", "Exchange", "CompSwap"];

/// Each invocation has words of its own, so the results do not depend on their order.
fn run<F: Format>(gpu: &Gpu, random: &mut Rng, ty: &str, format: &str) -> Result<()> {
    let mut calls = Vec::new();
    for operation in OPERATIONS {
        // A swap finds what it expects only after that has been stored.
        let value = if operation == "CompSwap" { "last, value" } else { "value" };
        calls.extend(["words[i]", "tile[i]"].map(|at| format!("atomic{operation}({at}, {value})")));
        calls.push(format!("imageAtomic{operation}(image, ivec2(i, 0), {value})"));
    }
    random.shuffle(&mut calls);
    let statement = |call: String| {
        let value = pick(random, &["value", "value", "sum"]);
        format!("sum = sum * {ty}(31) + {call}; last = value; value = {value} ^ {ty}(i & 1);\n")
    };
    let statements: String = calls.into_iter().map(statement).collect();
    let kernel = gpu.kernel(format!(
        "layout(local_size_x = 16) in;
         layout(std430) buffer Words {{ {ty} words[16], sums[16]; }};
         layout({format}) uniform {prefix}image2D image;
         layout(binding = 0) uniform atomic_uint counters[2];
         shared {ty} tile[16];
         void main() {{
             int i = int(gl_LocalInvocationIndex);
             {ty} sum = sums[i], value = ~sum, last = words[i];
             tile[i] = last;
             {statements}
             if (i == 0) sum += {ty}(atomicCounterIncrement(counters[0]) + 3u);
             if (i == 1) sum += {ty}(atomicCounterDecrement(counters[1]));
             if (i == 1) sum *= {ty}(atomicCounter(counters[1]));
             sums[i] = sum + tile[i];
         }}",
        prefix = &ty[..1],
    ))?;
    let words = gpu.buffer(&[(); 32].map(|()| Word::from(random.u32(..))))?;
    let (image, counters) = (gpu.zeroed_image::<F>([16, 1])?, gpu.buffer(&[5u32, 9])?);
    gpu.launch(&kernel)
        .bind("Words", &words)
        .bind("image", &image)
        .bind("counters", &counters)
        .run(16)
}

#[test]
fn atomics_agree_with_the_driver() {
    let gpu = compared(0.0);
    each_seed(2, |random| {
        run::<R32i>(&gpu, random, "int", "r32i").unwrap();
        run::<R32ui>(&gpu, random, "uint", "r32ui").unwrap();
    });
}
