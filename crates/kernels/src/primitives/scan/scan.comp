// Writes the running sums of each group's part of the input.
//
// With HAS_STARTS, there are several groups, and `starts` holds the sum of all before each.
#include "../tiles.glsl"
#include "../addition.glsl"
#include "kernels/scan.glsl"

layout(std430, binding = 0) readonly buffer Input { WORDS inputs[]; };
layout(std430, binding = 1) writeonly buffer Output { WORDS outputs[]; };
#if HAS_STARTS
layout(std430, binding = 2) readonly buffer Starts { uint starts[]; };
#endif
uniform uint input_offset;
uniform uint output_offset;
uniform bool is_inclusive;

void main() {
    // The run stays in registers, as running sums from its own start.
    SUM4 through[TILE_QUADS];
    SUM run_sum = SUM(0);
    for (uint i = 0u; i < TILE_QUADS; i++) {
        uint quad = run_start() + i;
        SUM4 sums = SUM4(0);
        if (quad < quad_count()) {
            sums = terms_of(mix(uvec4(0u), LOAD_QUAD(inputs, input_offset, quad), is_present(quad)));
        }
        sums.x += run_sum;
        sums.y += sums.x;
        sums.z += sums.y;
        sums.w += sums.z;
        through[i] = sums;
        run_sum = sums.w;
    }

    SUM start = group_exclusive_sum(run_sum);
#if HAS_STARTS
    start += terms_of(uvec4(starts[gl_WorkGroupID.x])).x;
#endif

    // An exclusive sum is the inclusive one before it. Subtracting would fail on infinities.
    SUM before = SUM(0);
    for (uint i = 0u; i < TILE_QUADS; i++) {
        uint quad = run_start() + i;
        uvec4 bits = bits_of(start + (is_inclusive ? through[i] : SUM4(before, through[i].xyz)));
        before = through[i].w;
        if (quad < quad_count()) {
            STORE_QUAD(outputs, output_offset, quad, bits);
        }
    }
}
