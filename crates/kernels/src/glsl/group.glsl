// What reduce.glsl and scan.glsl share. Declare the local size before including either.
//
// Both work in two steps, with two barriers. Each invocation stores its value, and a few
// invocations each combine one segment of those values. Then every invocation combines the
// segments' results. The order is fixed, so a float sum has the same bits on every run.
// Values are highp, whatever default the including kernel has chosen.
#pragma once

const uint GROUP_INVOCATIONS = gl_WorkGroupSize.x * gl_WorkGroupSize.y * gl_WorkGroupSize.z;
// Near the square root of the group's size, which makes the two steps equally long.
const uint GROUP_SEGMENT_LENGTH = GROUP_INVOCATIONS > 256u ? 32u : GROUP_INVOCATIONS > 64u ? 16u : 8u;
const uint GROUP_SEGMENTS = (GROUP_INVOCATIONS + GROUP_SEGMENT_LENGTH - 1u) / GROUP_SEGMENT_LENGTH;

// Values of every type pass through these as bits.
shared highp uint group_values[GROUP_INVOCATIONS];
shared highp uint group_segments[GROUP_SEGMENTS];

const uint GROUP_ADD_INTEGERS = 0u;
const uint GROUP_ADD_FLOATS = 1u;
const uint GROUP_KEEP_GREATER = 2u;

// `how` is a constant at every call, so only one branch is compiled. Zero bits change no result.
highp uint group_combine(uint how, highp uint a, highp uint b) {
    if (how == GROUP_ADD_FLOATS) return floatBitsToUint(uintBitsToFloat(a) + uintBitsToFloat(b));
    return how == GROUP_ADD_INTEGERS ? a + b : max(a, b);
}

// Where the values of a segment end. The last segment may be short.
uint group_segment_end(uint segment) {
    return min((segment + 1u) * GROUP_SEGMENT_LENGTH, GROUP_INVOCATIONS);
}

void group_synchronize() {
    memoryBarrierShared();
    barrier();
}
