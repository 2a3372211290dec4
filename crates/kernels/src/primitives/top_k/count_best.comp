// Counts the winners and the ties in each group's part of the scores.
#include "classes.glsl"
#include "kernels/reduce.glsl"

// Every group's winners, and then every group's ties, so that a scan places the ties last.
layout(std430, binding = 1) writeonly buffer Counts { uint counts[]; };

void main() {
    uint both = group_sum(count_run());
    if (gl_LocalInvocationID.x == 0u) {
        counts[gl_WorkGroupID.x] = both & 0xffffu;
        counts[gl_NumWorkGroups.x + gl_WorkGroupID.x] = both >> 16u;
    }
}
