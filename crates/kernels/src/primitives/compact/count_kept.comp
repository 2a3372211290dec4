// Tests each element, and counts those that are kept in each group's part.
//
// Each invocation also leaves a bit for each element of its run, so that no element is tested
// twice: two kernels might round one float expression differently.
#include "../expression.glsl"
#include "../tiles.glsl"
#include "kernels/reduce.glsl"

layout(std430, binding = 0) readonly buffer Tested { WORDS tested[]; };
layout(std430, binding = 1) writeonly buffer Masks { uint masks[]; };
layout(std430, binding = 2) writeonly buffer Counts { uint counts[]; };
uniform uint tested_offset;

void main() {
    uint mask = 0u;
    for (uint quad = run_start(); quad < run_end(); quad++) {
        uvec4 bits = LOAD_QUAD(tested, tested_offset, quad);
        uvec4 i = min(indices_of(quad), count - 1u);
        for (uint lane = 0u; lane < 4u; lane++) {
            bool is_kept = evaluate_one(bits[lane], 0u, i[lane]) && is_present(quad)[lane];
            mask |= uint(is_kept) << (4u * (quad - run_start()) + lane);
        }
    }
    masks[gl_GlobalInvocationID.x] = mask;
    uint kept = group_sum(uint(bitCount(mask)));
    if (gl_LocalInvocationID.x == 0u) counts[gl_WorkGroupID.x] = kept;
}
