// Writes the winners, and then as many ties as there is room for, each in the order of their indices.
#include "classes.glsl"
#include "kernels/scan.glsl"

layout(std430, binding = 1) readonly buffer Starts { uint starts[]; };
layout(std430, binding = 2) writeonly buffer Best { uint best[]; };
layout(std430, binding = 3) writeonly buffer Indices { uint indices[]; };
uniform uint best_offset;
uniform uint indices_offset;
uniform uint k;

void main() {
    uint in_run = count_run();
    uint before = group_exclusive_sum(in_run);
    if (in_run == 0u) return;
    uint next_winner = starts[gl_WorkGroupID.x] + (before & 0xffffu);
    uint next_tie = starts[gl_NumWorkGroups.x + gl_WorkGroupID.x] + (before >> 16u);

    for (uint quad = run_start(); quad < run_end(); quad++) {
        uvec4 bits = LOAD_QUAD(scores, scores_offset, quad);
        uvec4 keys = keys_of(bits);
        for (int lane = 0; lane < 4; lane++) {
            if (!is_present(quad)[lane] || keys[lane] > threshold) continue;
            uint place = keys[lane] < threshold ? next_winner++ : next_tie++;
            if (place < k) {
                best[best_offset + place] = bits[lane];
                indices[indices_offset + place] = indices_of(quad)[lane];
            }
        }
    }
}
