// Sums of floats, or of integers, which wrap alike whether signed or not.
#if IS_FLOAT

#define SUM float
#define SUM4 vec4

vec4 terms_of(uvec4 bits) {
    return uintBitsToFloat(bits);
}

// A compiler may or may not keep the sign of a zero, so a sum of zero is always +0.
uvec4 bits_of(vec4 sums) {
    uvec4 bits = floatBitsToUint(sums);
    return mix(bits, uvec4(0u), equal(bits, uvec4(0x80000000u)));
}

#else

#define SUM uint
#define SUM4 uvec4

uvec4 terms_of(uvec4 bits) {
    return bits;
}

uvec4 bits_of(uvec4 sums) {
    return sums;
}

#endif
