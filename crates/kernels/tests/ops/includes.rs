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
