// Finds the index of the value that comes first in the order, in each group's part of the values.
// Of equal values, the lowest index wins.
//
// With HAS_CANDIDATES, the stream holds the indices that an earlier launch found.
#include "../tiles.glsl"
#include "../order.glsl"
#include "kernels/reduce.glsl"

layout(std430, binding = 1) writeonly buffer Results { uint results[]; };
uniform uint results_offset;
uniform uint values_offset;
#if HAS_CANDIDATES
layout(std430, binding = 0) readonly buffer Values { uint values[]; };
layout(std430, binding = 2) readonly buffer Candidates { WORDS candidates[]; };
uniform uint candidates_offset;
#else
layout(std430, binding = 0) readonly buffer Values { WORDS values[]; };
#endif

const uint NONE = 0xffffffffu;

void main() {
    uint best_key = NONE;
    uint best_index = NONE;
    for (uint quad = strided_start(); quad < strided_end(); quad += GROUP_SIZE) {
#if HAS_CANDIDATES
        uvec4 indices = LOAD_QUAD(candidates, candidates_offset, quad);
        uvec4 at = values_offset + indices;
        uvec4 keys = keys_of(uvec4(values[at.x], values[at.y], values[at.z], values[at.w]));
#else
        uvec4 indices = indices_of(quad);
        uvec4 keys = keys_of(LOAD_QUAD(values, values_offset, quad));
#endif
        // Indices only rise, so a tie never wins. Nor does the repeat that fills a short quad.
        for (int lane = 0; lane < 4; lane++) {
            if (keys[lane] < best_key || best_index == NONE) {
                best_key = keys[lane];
                best_index = indices[lane];
            }
        }
    }
    uint least_key = group_min(best_key);
    uint index = group_min(best_key == least_key ? best_index : NONE);
    if (gl_LocalInvocationID.x == 0u) results[results_offset + gl_WorkGroupID.x] = index;
}
