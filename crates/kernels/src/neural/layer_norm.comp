// Layer norm or RMS norm of each row, by one team, in four passes: the greatest magnitude, the
// mean, the variance about that mean, and the results.
//
// The row is scaled by a power of two, which is exact, so that no square overflows. Its first
// element is taken from all, so that a large offset does not swamp the mean's low bits.
#include "input.glsl"
#include "output.glsl"
#include "special.glsl"
#include "team.glsl"

uniform int columns;
uniform float epsilon;

#if HAS_GAIN
uniform int gain_offset;
layout(std430, binding = 2) readonly buffer Gain { EXTRA gain[]; };
#endif
#if HAS_BIAS
uniform int bias_offset;
layout(std430, binding = 3) readonly buffer Bias { EXTRA bias[]; };
#endif

const float SMALLEST_NORMAL = 1.1754944e-38;

// A power of two that brings a magnitude to 4 or less, and is at most 1.
float shrink_factor(uint magnitude) {
    return uintBitsToFloat((254u - clamp(magnitude >> 23u, 127u, 253u)) << 23u);
}

// The two subtractions are masked apart. As one expression, a compiler may add the pivot to the
// mean first, which loses the bits that the pivot is there to keep.
vec4 load_shifted(int start, int column, float shrink, float pivot, float mean) {
    bvec4 is_in_row = is_among_first(columns - column);
    vec4 values = load_input(start + column, columns - column) * shrink - pivot;
    return mix(vec4(0.0), values, is_in_row) - mix(vec4(0.0), vec4(mean), is_in_row);
}

void main() {
    Member member = this_member();
    int start = member.job * columns, first = 4 * member.rank, hop = 4 * TEAM_SIZE;

    uvec4 magnitudes = uvec4(0u);
    for (int column = first; column < columns; column += hop) {
        magnitudes = max(magnitudes, magnitude_bits(load_input(start + column, columns - column)));
    }
    uint greatest = team_greatest(member, magnitudes);
    float shrink = shrink_factor(greatest);

    float pivot = 0.0, mean = 0.0;
#if SUBTRACTS_MEAN
    pivot = load_input(start, columns).x * shrink;
    vec4 totals = vec4(0.0);
    for (int column = first; column < columns; column += hop) {
        totals += load_shifted(start, column, shrink, pivot, 0.0);
    }
    mean = team_total(member, totals) / float(columns);
#endif

    vec4 squares = vec4(0.0);
    for (int column = first; column < columns; column += hop) {
        vec4 deviations = load_shifted(start, column, shrink, pivot, mean);
        squares += deviations * deviations;
    }
    float variance = team_total(member, squares) / float(columns);
    // Epsilon may vanish in the scaling, and a constant row must still give zeros.
    float factor = inversesqrt(max(variance + epsilon * shrink * shrink, SMALLEST_NORMAL));

    if (member.is_spare) return;
    for (int column = first; column < columns; column += hop) {
        int count = columns - column;
        vec4 values = load_shifted(start, column, shrink, pivot, mean) * factor;
#if HAS_GAIN
        values *= LOAD_EXTRA(gain, gain_offset + column, count);
#endif
#if HAS_BIAS
        values += LOAD_EXTRA(bias, bias_offset + column, count);
#endif
        if (greatest >= INFINITY_BITS) values = vec4(uintBitsToFloat(greatest | NAN_BITS));
        store_output(start + column, count, values);
    }
}
