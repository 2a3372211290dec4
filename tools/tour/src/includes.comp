// Calls every function of the includes, with 16 bits as the default precision around them.
precision mediump float;
precision mediump int;
// Its invocations do not fill their last segment.
layout(local_size_x = 13) in;
#include "kernels/packing.glsl"
#include "kernels/reduce.glsl"
#include "kernels/scan.glsl"
precision highp float;
precision highp int;

layout(std430, binding = 0) writeonly buffer Results { TYPE results[]; };
layout(std430, binding = 1) writeonly buffer Packed { uvec4 words[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    TYPE value = TYPE(100001u * (i * 7u % 13u));
    results[5u * i] = group_sum(value);
    results[5u * i + 1u] = group_exclusive_sum(value);
    results[5u * i + 2u] = group_min(value);
    results[5u * i + 3u] = group_inclusive_sum(value);
    results[5u * i + 4u] = group_max(value);

    // Each half is over 60,000, so its square is far too large for 16 bits.
    uint word = 0x7b807b80u + i;
    vec4 squares = unpack_f16x4(uvec2(word)) * unpack_f16x4(uvec2(word));
    words[i] = uvec4(
        pack_u8x4(unpack_u8x4(word)),
        pack_i8x4(unpack_i8x4(word)),
        pack_unorm8x4(unpack_unorm8x4(word)),
        pack_f16x4(floor(squares / 8388608.0)).x);
}
