// Moves each key, its value, or both to their place in the order of one digit.
#include "digits.glsl"

// Where each group's first key with each digit goes.
layout(std430, binding = 1) readonly buffer Starts { uint starts[]; };
#if MOVES_KEYS
layout(std430, binding = 2) writeonly buffer SortedKeys { uint sorted_keys[]; };
#endif
#if MOVES_VALUES
layout(std430, binding = 3) readonly buffer Values { WORDS values[]; };
layout(std430, binding = SORTED_VALUES_BINDING) writeonly buffer SortedValues { uint sorted_values[]; };
#endif
uniform uint sorted_keys_offset;
uniform uint values_offset;
uniform uint sorted_values_offset;

void main() {
    uint run = gl_LocalInvocationID.x;
    scan_tallies(tally_of_run());
    Tally before = run_tallies[run];
    for (uint i = 0u; i < run / SEGMENT_LENGTH; i++) before = sum_of(before, segment_tallies[i]);

    for (uint quad = run_start(); quad < run_end(); quad++) {
        uvec4 key_bits = LOAD_QUAD(keys, keys_offset, quad);
#if MOVES_VALUES
        uvec4 value_bits = LOAD_QUAD(values, values_offset, quad);
#endif
        uvec4 digits = digits_of(key_bits, quad);
        for (int lane = 0; lane < 4; lane++) {
            uint digit = digits[lane];
            if (is_present(quad)[lane]) {
                uint place = starts[digit * gl_NumWorkGroups.x + gl_WorkGroupID.x] + count_of(digit, before);
#if MOVES_KEYS
                sorted_keys[sorted_keys_offset + place] = key_bits[lane];
#endif
#if MOVES_VALUES
                sorted_values[sorted_values_offset + place] = value_bits[lane];
#endif
            }
            before = with_one_more(digit, before);
        }
    }
}
