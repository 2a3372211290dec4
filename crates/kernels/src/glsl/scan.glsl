// Running sums of one uint, int or float from each invocation of a work group, in the order of
// gl_LocalInvocationIndex. An exclusive sum leaves out the invocation's own value, and `total`
// receives the sum of the whole group.
//
// Every invocation must make the call. Calls may follow one another with no barrier between.
#pragma once
#include "kernels/group.glsl"

highp uint group_scan(uint how, highp uint bits, out highp uint total) {
    uint own = gl_LocalInvocationIndex;
    group_values[own] = bits;
    group_synchronize();

    if (own < GROUP_SEGMENTS) {
        highp uint segment = 0u;
        for (uint i = own * GROUP_SEGMENT_LENGTH; i < group_segment_end(own); i++) {
            highp uint value = group_values[i];
            group_values[i] = segment;
            segment = group_combine(how, segment, value);
        }
        group_segments[own] = segment;
    }
    group_synchronize();

    highp uint before_segment = 0u;
    total = 0u;
    for (uint i = 0u; i < GROUP_SEGMENTS; i++) {
        if (i == own / GROUP_SEGMENT_LENGTH) before_segment = total;
        total = group_combine(how, total, group_segments[i]);
    }
    return group_combine(how, before_segment, group_values[own]);
}

highp uint group_exclusive_sum(highp uint value, out highp uint total) {
    return group_scan(GROUP_ADD_INTEGERS, value, total);
}

highp int group_exclusive_sum(highp int value, out highp int total) {
    highp uint bits;
    highp uint before = group_scan(GROUP_ADD_INTEGERS, uint(value), bits);
    total = int(bits);
    return int(before);
}

highp float group_exclusive_sum(highp float value, out highp float total) {
    highp uint bits;
    highp uint before = group_scan(GROUP_ADD_FLOATS, floatBitsToUint(value), bits);
    total = uintBitsToFloat(bits);
    return uintBitsToFloat(before);
}

highp uint group_exclusive_sum(highp uint value) {
    highp uint total;
    return group_exclusive_sum(value, total);
}

highp int group_exclusive_sum(highp int value) {
    highp int total;
    return group_exclusive_sum(value, total);
}

highp float group_exclusive_sum(highp float value) {
    highp float total;
    return group_exclusive_sum(value, total);
}

highp uint group_inclusive_sum(highp uint value) { return group_exclusive_sum(value) + value; }
highp int group_inclusive_sum(highp int value) { return group_exclusive_sum(value) + value; }
highp float group_inclusive_sum(highp float value) { return group_exclusive_sum(value) + value; }
