// The sum, least or greatest of one uint, int or float from each invocation of a work group.
//
// Every invocation must make the call, and each gets the result. Calls may follow one another
// with no barrier between. Integers wrap, and floats are compared as keys.glsl orders them.
#pragma once
#include "kernels/group.glsl"
#include "kernels/keys.glsl"

uint group_reduce(uint how, uint bits) {
    uint own = gl_LocalInvocationIndex;
    group_values[own] = bits;
    group_synchronize();

    if (own < GROUP_SEGMENTS) {
        uint segment = 0u;
        for (uint i = own * GROUP_SEGMENT_LENGTH; i < group_segment_end(own); i++) {
            segment = group_combine(how, segment, group_values[i]);
        }
        group_segments[own] = segment;
    }
    group_synchronize();

    uint result = 0u;
    for (uint i = 0u; i < GROUP_SEGMENTS; i++) result = group_combine(how, result, group_segments[i]);
    return result;
}

uint group_sum(uint value) { return group_reduce(GROUP_ADD_INTEGERS, value); }
int group_sum(int value) { return int(group_sum(uint(value))); }
float group_sum(float value) {
    return uintBitsToFloat(group_reduce(GROUP_ADD_FLOATS, floatBitsToUint(value)));
}

uint group_max(uint value) { return group_reduce(GROUP_KEEP_GREATER, value); }
int group_max(int value) { return int_of_key(group_max(sort_key(value))); }
float group_max(float value) { return float_of_key(group_max(sort_key(value))); }

uint group_min(uint value) { return ~group_max(~value); }
int group_min(int value) { return int_of_key(group_min(sort_key(value))); }
float group_min(float value) { return float_of_key(group_min(sort_key(value))); }
