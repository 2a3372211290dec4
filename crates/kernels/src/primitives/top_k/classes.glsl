// The scores that may be taken: those that beat the threshold, and those that tie with it.
#include "../tiles.glsl"
#include "../order.glsl"
#include "search.glsl"

layout(std430, binding = 0) readonly buffer Scores { WORDS scores[]; };
uniform uint scores_offset;

// Counts this invocation's winners in the low 16 bits, and its ties in the high 16.
uint count_run() {
    uvec4 counts = uvec4(0u);
    for (uint quad = run_start(); quad < run_end(); quad++) {
        uvec4 keys = keys_of(LOAD_QUAD(scores, scores_offset, quad));
        uvec4 classes = uvec4(lessThan(keys, uvec4(threshold))) | uvec4(equal(keys, uvec4(threshold))) << 16u;
        counts += mix(uvec4(0u), classes, is_present(quad));
    }
    return counts.x + counts.y + counts.z + counts.w;
}
