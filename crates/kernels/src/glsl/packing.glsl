// Bytes and half floats in 32-bit words, the first in the lowest bits.
//
// GLSL's own unpack functions return mediump, so that a product of two results may overflow at
// 65,504, and Mali's 4x8 ones have given wrong values. These return highp, and use shifts whose
// operands have one type, since Adreno miscompiles those that mix int and uint.
#pragma once

highp uvec4 unpack_u8x4(highp uint word) {
    return (uvec4(word) >> uvec4(0u, 8u, 16u, 24u)) & 0xffu;
}

highp ivec4 unpack_i8x4(highp uint word) {
    return ivec4(unpack_u8x4(word) ^ 0x80u) - 128;
}

// Each byte over 255.
highp vec4 unpack_unorm8x4(highp uint word) {
    return vec4(unpack_u8x4(word)) / 255.0;
}

highp vec2 unpack_f16x2(highp uint word) {
    highp vec2 halves = unpackHalf2x16(word);
    return halves;
}

highp vec4 unpack_f16x4(highp uvec2 words) {
    return vec4(unpack_f16x2(words.x), unpack_f16x2(words.y));
}

// Keeps the low 8 bits of each value.
highp uint pack_u8x4(highp uvec4 values) {
    highp uvec4 bytes = (values & 0xffu) << uvec4(0u, 8u, 16u, 24u);
    return bytes.x | bytes.y | bytes.z | bytes.w;
}

// Keeps the low 8 bits of each value.
highp uint pack_i8x4(highp ivec4 values) {
    return pack_u8x4(uvec4(values));
}

// Clamps to 0..1, and rounds to the nearest 255th, halves upwards.
highp uint pack_unorm8x4(highp vec4 values) {
    return pack_u8x4(uvec4(clamp(values, 0.0, 1.0) * 255.0 + 0.5));
}

highp uvec2 pack_f16x4(highp vec4 values) {
    return uvec2(packHalf2x16(values.xy), packHalf2x16(values.zw));
}
