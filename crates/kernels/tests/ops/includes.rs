//! The GLSL includes, in kernels such as a user would write.

use crate::support::ops;
use gles_compute_kernels::with_includes;

#[test]
fn bytes_unpack_in_memory_order_and_pack_again() {
    let (_, gpu) = ops();
    let source = with_includes(
        r#"#include "kernels/packing.glsl"
        layout(local_size_x = 1) in;
        uniform uint word;
        layout(std430) buffer Results { ivec4 results[]; };
        void main() {
            results[0] = ivec4(unpack_u8x4(word));
            results[1] = unpack_i8x4(word);
            results[2] = ivec4(
                pack_u8x4(unpack_u8x4(word)),
                pack_i8x4(unpack_i8x4(word)),
                pack_unorm8x4(unpack_unorm8x4(word)),
                pack_f16x4(unpack_f16x4(uvec2(0u, word))).y);
        }"#,
    );
    let word = i32::from_le_bytes([1, 0x7f - 4, 0x80, 0x3c]);
    let results = gpu.zeroed::<[i32; 4]>(3).unwrap();
    let kernel = gpu.kernel(source).unwrap();
    gpu.launch(&kernel).set("word", word).bind("Results", &results).run(1).unwrap();
    assert_eq!(gpu.read(&results).unwrap(), [[1, 123, 128, 60], [1, 123, -128, 60], [word; 4]]);
}

/// The includes keep 32 bits, though the kernel has lowered its default precision around them.
const GROUP_FUNCTIONS: &str = r#"
    precision mediump float;
    precision mediump int;
    layout(local_size_x = WIDTH, local_size_y = HEIGHT) in;
    #include "kernels/reduce.glsl"
    #include "kernels/scan.glsl"
    precision highp float;
    precision highp int;
    layout(std430, binding = 0) readonly buffer Values { int values[]; };
    layout(std430, binding = 1) writeonly buffer Results { int results[]; };
    void main() {
        uint i = gl_WorkGroupID.x * uint(WIDTH * HEIGHT) + gl_LocalInvocationIndex;
        TYPE value = TYPE(values[i]);
        TYPE total;
        results[6u * i] = int(group_sum(value));
        results[6u * i + 1u] = int(group_min(value));
        results[6u * i + 2u] = int(group_exclusive_sum(value, total));
        results[6u * i + 3u] = int(total);
        results[6u * i + 4u] = int(group_max(value));
        results[6u * i + 5u] = int(group_inclusive_sum(value));
    }"#;

#[test]
fn groups_of_any_shape_reduce_and_scan() {
    let (_, gpu) = ops();
    let shapes =
        [("uint", 1, 1), ("int", 13, 1), ("float", 10, 10), ("float", 8, 1), ("uint", 128, 1)];
    let mut rng = fastrand::Rng::with_seed(1);
    for (glsl_type, width, height) in shapes {
        let source = with_includes(GROUP_FUNCTIONS).define("TYPE", glsl_type);
        let kernel = gpu.kernel(source.define("WIDTH", width).define("HEIGHT", height)).unwrap();
        let least = if glsl_type == "uint" { 0 } else { -100_000 };
        let values: Vec<i32> = (0..2 * width * height).map(|_| rng.i32(least..100_000)).collect();
        let results = gpu.zeroed::<i32>(6 * values.len()).unwrap();
        let mut launch = gpu.launch(&kernel);
        launch.bind("Values", gpu.buffer(&values).unwrap()).bind("Results", &results);
        launch.run_groups(2).unwrap();

        let expected = values.chunks(width * height).flat_map(|group| {
            let sum = |len: usize| group[..len].iter().sum::<i32>();
            let (min, max) = (*group.iter().min().unwrap(), *group.iter().max().unwrap());
            let total = sum(group.len());
            (0..group.len()).flat_map(move |i| [total, min, sum(i), total, max, sum(i + 1)])
        });
        let expected: Vec<i32> = expected.collect();
        assert_eq!(gpu.read(&results).unwrap(), expected, "{glsl_type}, {width} x {height}");
    }
}

#[test]
fn sort_keys_order_floats_as_total_cmp_does() {
    let (_, gpu) = ops();
    let source = with_includes(
        r#"#include "kernels/keys.glsl"
        layout(local_size_x = 1) in;
        layout(std430, binding = 0) buffer Values { float values[]; };
        layout(std430, binding = 1) buffer Keys { uint keys[]; };
        void main() {
            uint i = gl_GlobalInvocationID.x;
            keys[i] = sort_key(values[i]);
            values[i] = float_of_key(keys[i]);
        }"#,
    );
    let ascending = [-f32::NAN, f32::NEG_INFINITY, -1.0, -0.0, 0.0, 1.0, f32::INFINITY, f32::NAN];
    let (values, keys) = (gpu.buffer(&ascending).unwrap(), gpu.zeroed::<u32>(8).unwrap());
    let kernel = gpu.kernel(source).unwrap();
    gpu.launch(&kernel).bind("Values", &values).bind("Keys", &keys).run(8).unwrap();
    assert!(gpu.read(&keys).unwrap().is_sorted_by(|a, b| a < b));
    assert_eq!(gpu.read(values.cast::<u32>().unwrap()).unwrap(), ascending.map(f32::to_bits));
}
