// Turns the bits of numbers into unsigned keys, of which the least comes first in the order asked
// for. Keys compare exactly on every GPU, where NaN and -0 do not.

// The bits to flip in a number whose top bit is clear, and in one whose top bit is set.
uniform uvec2 flips;

uvec4 keys_of(uvec4 bits) {
    return bits ^ mix(flips.xxxx, flips.yyyy, greaterThanEqual(bits, uvec4(0x80000000u)));
}

uint key_of(uint bits) {
    return bits ^ (bits >= 0x80000000u ? flips.y : flips.x);
}

// Both flips treat the top bit alike, so either of them recovers it.
uint bits_of(uint key) {
    return key ^ ((key ^ flips.x) >= 0x80000000u ? flips.y : flips.x);
}
