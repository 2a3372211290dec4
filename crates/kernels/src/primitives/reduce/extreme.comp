// Finds the value that comes first in the order, in each group's part of the values.
#include "../tiles.glsl"
#include "../order.glsl"
#include "kernels/reduce.glsl"

layout(std430, binding = 0) readonly buffer Values { WORDS values[]; };
layout(std430, binding = 1) writeonly buffer Results { uint results[]; };
uniform uint values_offset;
uniform uint results_offset;

void main() {
    // A short quad repeats an element, which changes no minimum.
    uvec4 least = uvec4(0xffffffffu);
    for (uint quad = strided_start(); quad < strided_end(); quad += GROUP_SIZE) {
        least = min(least, keys_of(LOAD_QUAD(values, values_offset, quad)));
    }
    uint key = group_min(min(min(least.x, least.y), min(least.z, least.w)));
    if (gl_LocalInvocationID.x == 0u) results[results_offset + gl_WorkGroupID.x] = bits_of(key);
}
