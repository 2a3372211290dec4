// Counts how often each digit occurs in each group's part of the keys.
#include "digits.glsl"

// Digit by digit, and then group by group, so that a scan gives the places in the sorted output.
layout(std430, binding = 1) writeonly buffer Counts { uint counts[]; };

void main() {
    scan_tallies(tally_of_run());
    for (uint digit = gl_LocalInvocationID.x; digit < DIGITS; digit += GROUP_SIZE) {
        uint total = 0u;
        for (uint i = 0u; i < SEGMENTS; i++) total += count_of(digit, segment_tallies[i]);
        counts[digit * gl_NumWorkGroups.x + gl_WorkGroupID.x] = total;
    }
}
