// Adds up each group's part of the values.
#include "../tiles.glsl"
#include "../addition.glsl"
#include "kernels/reduce.glsl"

layout(std430, binding = 0) readonly buffer Values { WORDS values[]; };
layout(std430, binding = 1) writeonly buffer Results { uint results[]; };
uniform uint values_offset;
uniform uint results_offset;

void main() {
    SUM4 sums = SUM4(0);
    for (uint quad = strided_start(); quad < strided_end(); quad += GROUP_SIZE) {
        sums += terms_of(mix(uvec4(0u), LOAD_QUAD(values, values_offset, quad), is_present(quad)));
    }
    SUM total = group_sum((sums.x + sums.y) + (sums.z + sums.w));
    if (gl_LocalInvocationID.x == 0u) {
        results[results_offset + gl_WorkGroupID.x] = bits_of(SUM4(total)).x;
    }
}
