// NaN and infinity by their bits. OpenGL ES lets a GPU compare or drop a NaN in any way, so
// whatever must hold for one is decided with integers.
#pragma once

const uint SIGN_BIT = 0x80000000u;
const uint INFINITY_BITS = 0x7f800000u;
const uint NAN_BITS = 0x7fc00000u;

// Keys sort as their floats do. -0 is below +0, and every NaN is above infinity.
const uint NAN_KEY = NAN_BITS | SIGN_BIT;
const uint MINUS_INFINITY_KEY = ~(INFINITY_BITS | SIGN_BIT);

uvec4 magnitude_bits(vec4 values) {
    return floatBitsToUint(values) & ~SIGN_BIT;
}

bvec4 is_nan(vec4 values) {
    return greaterThan(magnitude_bits(values), uvec4(INFINITY_BITS));
}

uvec4 to_keys(vec4 values) {
    uvec4 bits = floatBitsToUint(values);
    uvec4 keys = mix(bits | SIGN_BIT, ~bits, greaterThanEqual(bits, uvec4(SIGN_BIT)));
    return mix(keys, uvec4(NAN_KEY), is_nan(values));
}

vec4 from_keys(uvec4 keys) {
    return uintBitsToFloat(mix(~keys, keys & ~SIGN_BIT, greaterThanEqual(keys, uvec4(SIGN_BIT))));
}
