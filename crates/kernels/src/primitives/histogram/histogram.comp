// Adds each group's part of the values to bins of equal width.
//
// Atomics on a few lines of memory are slow, so a group counts in shared memory, and adds to each
// bin once. With SHARED_BINS at 0 there are too many bins for that, and little contention.
#include "../tiles.glsl"
#include "../order.glsl"

layout(std430, binding = 0) readonly buffer Values { WORDS values[]; };
layout(std430, binding = 1) buffer Bins { uint bins[]; };
uniform uint values_offset;
uniform uint bins_offset;
uniform uint bin_count;
// The keys of the least and the greatest value that are counted.
uniform uvec2 key_range;

#if IS_FLOAT
uniform float lowest;
uniform float bins_per_unit;

uint bin_of(uint bits, uint key) {
    return min(uint(max((uintBitsToFloat(bits) - lowest) * bins_per_unit, 0.0)), bin_count - 1u);
}
#else
// A fixed-point number, rounded up: two words of fraction, the lower first, and the whole part.
// With so long a fraction, the product's whole part is exact for every 32-bit distance.
uniform uvec3 bins_per_unit;

uint bin_of(uint bits, uint key) {
    uint distance = key - key_range.x;
    uint low_high, low_low, high_high, high_low;
    umulExtended(distance, bins_per_unit.x, low_high, low_low);
    umulExtended(distance, bins_per_unit.y, high_high, high_low);
    return distance * bins_per_unit.z + high_high + uint(high_low + low_high < high_low);
}
#endif

#if SHARED_BINS > 0
shared uint group_bins[SHARED_BINS];
#endif

void main() {
#if SHARED_BINS > 0
    for (uint bin = gl_LocalInvocationID.x; bin < bin_count; bin += GROUP_SIZE) group_bins[bin] = 0u;
    memoryBarrierShared();
    barrier();
#endif

    for (uint quad = strided_start(); quad < strided_end(); quad += GROUP_SIZE) {
        uvec4 bits = LOAD_QUAD(values, values_offset, quad);
        uvec4 keys = keys_of(bits);
        for (int lane = 0; lane < 4; lane++) {
            if (is_present(quad)[lane] && key_range.x <= keys[lane] && keys[lane] <= key_range.y) {
#if SHARED_BINS > 0
                atomicAdd(group_bins[bin_of(bits[lane], keys[lane])], 1u);
#else
                atomicAdd(bins[bins_offset + bin_of(bits[lane], keys[lane])], 1u);
#endif
            }
        }
    }

#if SHARED_BINS > 0
    memoryBarrierShared();
    barrier();
    for (uint bin = gl_LocalInvocationID.x; bin < bin_count; bin += GROUP_SIZE) {
        if (group_bins[bin] != 0u) atomicAdd(bins[bins_offset + bin], group_bins[bin]);
    }
#endif
}
