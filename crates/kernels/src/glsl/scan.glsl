// Running sums of one uint, int or float from each invocation of a work group, in the order of
// gl_LocalInvocationIndex. An exclusive sum leaves out the invocation's own value, and `total`
// receives the sum of the whole group.
//
// Every invocation must make the call. Calls may follow one another with no barrier between.
#pragma once
#include "kernels/group.glsl"

uint group_scan(uint how, uint bits, out uint total) {
    uint own = gl_LocalInvocationIndex;
    group_values[own] = bits;
    group_synchronize();

    if (own < GROUP_SEGMENTS) {
        uint segment = 0u;
        for (uint i = own * GROUP_SEGMENT_LENGTH; i < group_segment_end(own); i++) {
            uint value = group_values[i];
            group_values[i] = segment;
            segment = group_combine(how, segment, value);
        }
        group_segments[own] = segment;
    }
    group_synchronize();

    uint before_segment = 0u;
    total = 0u;
    for (uint i = 0u; i < GROUP_SEGMENTS; i++) {
        if (i == own / GROUP_SEGMENT_LENGTH) before_segment = total;
        total = group_combine(how, total, group_segments[i]);
    }
    return group_combine(how, before_segment, group_values[own]);
}

uint group_exclusive_sum(uint value, out uint total) {
    return group_scan(GROUP_ADD_INTEGERS, value, total);
}

int group_exclusive_sum(int value, out int total) {
    uint bits;
    uint before = group_scan(GROUP_ADD_INTEGERS, uint(value), bits);
    total = int(bits);
    return int(before);
}

float group_exclusive_sum(float value, out float total) {
    uint bits;
    uint before = group_scan(GROUP_ADD_FLOATS, floatBitsToUint(value), bits);
    total = uintBitsToFloat(bits);
    return uintBitsToFloat(before);
}

uint group_exclusive_sum(uint value) { uint total; return group_exclusive_sum(value, total); }
int group_exclusive_sum(int value) { int total; return group_exclusive_sum(value, total); }
float group_exclusive_sum(float value) { float total; return group_exclusive_sum(value, total); }

uint group_inclusive_sum(uint value) { return group_exclusive_sum(value) + value; }
int group_inclusive_sum(int value) { return group_exclusive_sum(value) + value; }
float group_inclusive_sum(float value) { return group_exclusive_sum(value) + value; }
