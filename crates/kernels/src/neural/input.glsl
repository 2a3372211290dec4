// The operation's main input, read by quads.
#pragma once
#include "quad.glsl"

uniform int input_offset;

#if INPUT_IS_ALIGNED
layout(std430, binding = 0) readonly buffer Input { QUAD inputs[]; };

QUAD load_input(int index, int count) {
    return inputs[(input_offset + index) >> 2];
}
#else
layout(std430, binding = 0) readonly buffer Input { SCALAR inputs[]; };

QUAD load_input(int index, int count) {
    ivec4 at = quad_indices(input_offset + index, count);
    return LOAD_SCALARS(inputs, at, count);
}
#endif
