// Counts the values of the next byte, among the keys that match the threshold so far.
#include "../tiles.glsl"
#include "../order.glsl"
#include "search.glsl"

layout(std430, binding = 0) readonly buffer Scores { WORDS scores[]; };
layout(std430, binding = 1) buffer Bins { uint bins[]; };
uniform uint scores_offset;

shared uint group_bins[BINS];

void main() {
    for (uint bin = gl_LocalInvocationID.x; bin < BINS; bin += GROUP_SIZE) group_bins[bin] = 0u;
    memoryBarrierShared();
    barrier();

    for (uint quad = strided_start(); quad < strided_end(); quad += GROUP_SIZE) {
        uvec4 keys = keys_of(LOAD_QUAD(scores, scores_offset, quad));
        for (int lane = 0; lane < 4; lane++) {
            if (is_present(quad)[lane] && ((keys[lane] ^ threshold) & known_bits()) == 0u) {
                atomicAdd(group_bins[(keys[lane] >> shift) & (BINS - 1u)], 1u);
            }
        }
    }
    memoryBarrierShared();
    barrier();

    for (uint bin = gl_LocalInvocationID.x; bin < BINS; bin += GROUP_SIZE) {
        if (group_bins[bin] != 0u) atomicAdd(bins[bin], group_bins[bin]);
    }
}
