// Counts how often each digit occurs in each group's part of the keys.
#include "digits.glsl"

// Digit by digit, and then group by group, so that a scan gives the places in the sorted output.
layout(std430, binding = 1) writeonly buffer Counts { uint counts[]; };

void main() {
    Tally total;
    scan_tallies(tally_of_run(), total);
    for (uint digit = gl_LocalInvocationID.x; digit < DIGITS; digit += GROUP_SIZE) {
        counts[digit * gl_NumWorkGroups.x + gl_WorkGroupID.x] = count_of(digit, total);
    }
}
