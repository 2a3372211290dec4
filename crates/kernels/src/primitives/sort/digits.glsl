// Counts of the 16 values of one 4-bit digit, for both kernels of a radix pass.
//
// Each invocation counts its own run in registers, so there are no atomics and the sort is stable.
// A count has 16 bits: digit d is in half d % 2 of word d / 2.
#include "../tiles.glsl"
#include "../order.glsl"

layout(std430, binding = 0) readonly buffer Keys { WORDS keys[]; };
uniform uint keys_offset;
// Where the pass's digit is in a key.
uniform uint shift;

const uint DIGITS = 16u;

struct Tally {
    uvec4 low;
    uvec4 high;
};

const Tally NOTHING = Tally(uvec4(0u), uvec4(0u));

// An element that does not exist gets a digit that nothing counts.
uvec4 digits_of(uvec4 bits, uint quad) {
    return mix(uvec4(DIGITS), (keys_of(bits) >> shift) & (DIGITS - 1u), is_present(quad));
}

// These select where they could index, since a variable index would put the counts in memory.
Tally only_word_of(uint digit, Tally tally) {
    uvec4 word = uvec4(digit >> 1u);
    return Tally(
        mix(uvec4(0u), tally.low, equal(word, uvec4(0u, 1u, 2u, 3u))),
        mix(uvec4(0u), tally.high, equal(word, uvec4(4u, 5u, 6u, 7u))));
}

uint count_of(uint digit, Tally tally) {
    Tally only = only_word_of(digit, tally);
    uvec4 words = only.low | only.high;
    return ((words.x | words.y | words.z | words.w) >> (16u * (digit & 1u))) & 0xffffu;
}

Tally sum_of(Tally a, Tally b) {
    return Tally(a.low + b.low, a.high + b.high);
}

Tally with_one_more(uint digit, Tally tally) {
    uvec4 one = uvec4(1u << (16u * (digit & 1u)));
    return sum_of(tally, only_word_of(digit, Tally(one, one)));
}

Tally tally_of_run() {
    Tally tally = NOTHING;
    for (uint quad = run_start(); quad < run_end(); quad++) {
        uvec4 digits = digits_of(LOAD_QUAD(keys, keys_offset, quad), quad);
        for (int lane = 0; lane < 4; lane++) tally = with_one_more(digits[lane], tally);
    }
    return tally;
}

const uint SEGMENT_LENGTH = 8u;
const uint SEGMENTS = GROUP_SIZE / SEGMENT_LENGTH;
shared Tally run_tallies[GROUP_SIZE];
shared Tally segment_tallies[SEGMENTS];

// Scans the group's tallies as kernels/scan.glsl scans numbers. It leaves each segment's counts in
// `segment_tallies`, and in `run_tallies` the counts before each run in its segment.
void scan_tallies(Tally own) {
    uint run = gl_LocalInvocationID.x;
    run_tallies[run] = own;
    memoryBarrierShared();
    barrier();

    if (run < SEGMENTS) {
        Tally segment = NOTHING;
        for (uint i = run * SEGMENT_LENGTH; i < (run + 1u) * SEGMENT_LENGTH; i++) {
            Tally tally = run_tallies[i];
            run_tallies[i] = segment;
            segment = sum_of(segment, tally);
        }
        segment_tallies[run] = segment;
    }
    memoryBarrierShared();
    barrier();
}
