//! `barrier()` orders accesses to shared memory by itself, as the language says.

use crate::gpu;

/// Runs one group of 64 invocations, each with its `own` index, and gives what they left in `x`.
fn one_group(body: &str) -> Vec<u32> {
    let gpu = gpu();
    let kernel = gpu.kernel(format!(
        "layout(local_size_x = 64) in;
         layout(std430, binding = 0) buffer Values {{ uint values[]; }};
         shared uint s[64];
         #define SYNC() barrier()
         void main() {{
             uint own = gl_LocalInvocationIndex, x = values[own];
             {body}
             values[own] = x;
         }}"
    ));
    let values = gpu.buffer(&Vec::from_iter(0..64u32)).unwrap();
    gpu.launch(&kernel.unwrap()).bind("Values", &values).run(64).unwrap();
    gpu.read(&values).unwrap()
}

#[test]
fn values_pass_round_a_group_twice() {
    let pass = "s[own] = x; barrier(); x = s[(own + 1u) % 64u]; SYNC();";
    assert_eq!(one_group(&pass.repeat(2)), Vec::from_iter((0..64).map(|own| (own + 2) % 64)));
}

#[test]
fn two_sums_in_a_row_are_right() {
    let sum = "s[own] = x + own; barrier();
        for (uint reach = 32u; reach > 0u; reach /= 2u) {
            if (own < reach) s[own] += s[own + reach];
            SYNC();
        }
        x = s[0]; barrier();";
    assert_eq!(one_group(&sum.repeat(2)), [64 * 4032 + 2016; 64]);
}
