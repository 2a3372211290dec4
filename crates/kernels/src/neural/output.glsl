// The operation's output, written by quads.
//
// Extras are the inputs that go with each quad of the output, such as a bias or a mask. They are
// arrays of EXTRA, and OUTPUT_IS_ALIGNED is set only when they are aligned too.
#pragma once
#include "quad.glsl"

uniform int output_offset;

#if OUTPUT_IS_ALIGNED
layout(std430, binding = 1) writeonly buffer Output { QUAD outputs[]; };

void store_output(int index, int count, QUAD values) {
    outputs[(output_offset + index) >> 2] = values;
}

#define EXTRA QUAD
#define LOAD_EXTRA(array, index, count) array[(index) >> 2]
#else
layout(std430, binding = 1) writeonly buffer Output { SCALAR outputs[]; };

void store_output(int index, int count, QUAD values) {
    int at = output_offset + index;
    outputs[at] = values.x;
    if (count > 1) outputs[at + 1] = values.y;
    if (count > 2) outputs[at + 2] = values.z;
    if (count > 3) outputs[at + 3] = values.w;
}

#define EXTRA SCALAR
#define LOAD_EXTRA(array, index, count) LOAD_SCALARS(array, quad_indices(index, count), count)
#endif
