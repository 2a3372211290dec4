// The sum, least or greatest of one uint, int or float from each invocation of a work group.
//
// Every invocation must make the call, and each gets the result. Calls may follow one another
// with no barrier between. Integers wrap, and floats are compared as keys.glsl orders them.
#pragma once
#include "kernels/group.glsl"
#include "kernels/keys.glsl"

highp uint group_reduce(uint how, highp uint bits) {
    uint own = gl_LocalInvocationIndex;
    group_values[own] = bits;
    group_synchronize();

    if (own < GROUP_SEGMENTS) {
        highp uint segment = 0u;
        for (uint i = own * GROUP_SEGMENT_LENGTH; i < group_segment_end(own); i++) {
            segment = group_combine(how, segment, group_values[i]);
        }
        group_segments[own] = segment;
    }
    group_synchronize();

    highp uint result = 0u;
    for (uint i = 0u; i < GROUP_SEGMENTS; i++) result = group_combine(how, result, group_segments[i]);
    return result;
}

highp uint group_sum(highp uint value) { return group_reduce(GROUP_ADD_INTEGERS, value); }
highp int group_sum(highp int value) { return int(group_sum(uint(value))); }
highp float group_sum(highp float value) {
    return uintBitsToFloat(group_reduce(GROUP_ADD_FLOATS, floatBitsToUint(value)));
}

highp uint group_max(highp uint value) { return group_reduce(GROUP_KEEP_GREATER, value); }
highp int group_max(highp int value) { return int_of_key(group_max(sort_key(value))); }
highp float group_max(highp float value) { return float_of_key(group_max(sort_key(value))); }

highp uint group_min(highp uint value) { return ~group_max(~value); }
highp int group_min(highp int value) { return int_of_key(group_min(sort_key(value))); }
highp float group_min(highp float value) { return float_of_key(group_min(sort_key(value))); }
