// Unsigned keys that sort as the numbers do, and the way back.
//
// A GPU need not compare NaN or tell -0 from 0, but it compares these keys exactly. Floats get the
// order of Rust's total_cmp: -NaN, -infinity, ..., -0, 0, ..., infinity, NaN.
#pragma once

highp uint sort_key(highp int value) {
    return uint(value) ^ 0x80000000u;
}

highp uint sort_key(highp float value) {
    highp uint bits = floatBitsToUint(value);
    return bits ^ (bits >= 0x80000000u ? 0xffffffffu : 0x80000000u);
}

highp int int_of_key(highp uint key) {
    return int(key ^ 0x80000000u);
}

highp float float_of_key(highp uint key) {
    return uintBitsToFloat(key ^ (key >= 0x80000000u ? 0x80000000u : 0xffffffffu));
}
