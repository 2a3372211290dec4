// Finds the bin that holds the last key to be taken, which gives one more byte of the threshold.
// It also clears the bins for the next byte. One group runs, with four bins to an invocation.
layout(local_size_x = 64) in;
#include "kernels/scan.glsl"
#include "search.glsl"

layout(std430, binding = 0) buffer Bins { uvec4 bins[]; };
layout(std430, binding = 1) writeonly buffer NextSearch { uint next_search[]; };

void main() {
    uint own = gl_LocalInvocationID.x;
    uvec4 counts = bins[own];
    bins[own] = uvec4(0u);

    uint before = group_exclusive_sum(counts.x + counts.y + counts.z + counts.w);
    for (uint lane = 0u; lane < 4u; lane++) {
        if (before < wanted && wanted <= before + counts[lane]) {
            next_search[0] = (threshold & known_bits()) | ((4u * own + lane) << shift);
            next_search[1] = wanted - before;
        }
        before += counts[lane];
    }
}
