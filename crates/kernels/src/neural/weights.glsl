// Weights of WEIGHT_BITS bits (f32, F16 or int8), read by quads and widened to 32-bit floats.
// The scales of int8 weights are applied later, once for each sum.
#pragma once
#include "kernels/packing.glsl"
#include "quad.glsl"

uniform int weights_offset;

#if WEIGHTS_ARE_ALIGNED

#if WEIGHT_BITS == 32
#define PACKED_QUAD vec4
#define UNPACK_QUAD vec4
#elif WEIGHT_BITS == 16
#define PACKED_QUAD uvec2
#define UNPACK_QUAD unpack_f16x4
#else
#define PACKED_QUAD uint
#define UNPACK_QUAD unpack_i8x4
#endif
layout(std430, binding = 2) readonly buffer Weights { PACKED_QUAD weights[]; };

vec4 load_weights(int index, int count) {
    return vec4(UNPACK_QUAD(weights[(weights_offset + index) >> 2]));
}

#else

layout(std430, binding = 2) readonly buffer Weights { uint weights[]; };

float load_weight(int index) {
#if WEIGHT_BITS == 32
    return uintBitsToFloat(weights[index]);
#elif WEIGHT_BITS == 16
    return unpack_f16x2(weights[index >> 1] >> (uint(index & 1) * 16u)).x;
#else
    return float(unpack_i8x4(weights[index >> 2] >> (uint(index & 3) * 8u)).x);
#endif
}

vec4 load_weights(int index, int count) {
    ivec4 at = quad_indices(weights_offset + index, count);
    vec4 values = vec4(load_weight(at.x), load_weight(at.y), load_weight(at.z), load_weight(at.w));
    return mix(vec4(0.0), values, is_among_first(count));
}

#endif
