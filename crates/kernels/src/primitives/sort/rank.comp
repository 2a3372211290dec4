// Sorts a short array in one launch: each element's place is the number that come before it.
// Only the first `wanted` places are written.
layout(local_size_x = 64) in;
#include "../order.glsl"

layout(std430, binding = 0) readonly buffer Keys { uint keys[]; };
layout(std430, binding = 1) writeonly buffer SortedKeys { uint sorted_keys[]; };
#if HAS_VALUES
layout(std430, binding = 2) readonly buffer Values { uint values[]; };
#endif
// Without values, this receives the keys' indices.
#if HAS_SORTED_VALUES
layout(std430, binding = 3) writeonly buffer SortedValues { uint sorted_values[]; };
#endif
uniform uint keys_offset;
uniform uint values_offset;
uniform uint sorted_keys_offset;
uniform uint sorted_values_offset;
uniform uint count;
uniform uint wanted;

void main() {
    uint own = gl_GlobalInvocationID.x;
    uint bits = keys[keys_offset + min(own, count - 1u)];
    uint key = key_of(bits);
    uint place = 0u;
    for (uint i = 0u; i < count; i++) {
        uint other = key_of(keys[keys_offset + i]);
        place += uint(i < own ? other <= key : other < key);
    }

    if (own >= count || place >= wanted) return;
    sorted_keys[sorted_keys_offset + place] = bits;
#if HAS_VALUES
    sorted_values[sorted_values_offset + place] = values[values_offset + own];
#elif HAS_SORTED_VALUES
    sorted_values[sorted_values_offset + place] = own;
#endif
}
