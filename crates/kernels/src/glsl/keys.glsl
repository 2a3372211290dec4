// Unsigned keys that sort as the numbers do, and the way back.
//
// A GPU need not compare NaN or tell -0 from 0, but it compares these keys exactly. Floats get the
// order of Rust's total_cmp: -NaN, -infinity, ..., -0, 0, ..., infinity, NaN.
#pragma once

uint sort_key(int value) {
    return uint(value) ^ 0x80000000u;
}

uint sort_key(float value) {
    uint bits = floatBitsToUint(value);
    return bits ^ (bits >= 0x80000000u ? 0xffffffffu : 0x80000000u);
}

int int_of_key(uint key) {
    return int(key ^ 0x80000000u);
}

float float_of_key(uint key) {
    return uintBitsToFloat(key ^ (key >= 0x80000000u ? 0x80000000u : 0xffffffffu));
}
