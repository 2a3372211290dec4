// Moves the elements that are kept, or their indices, to the front of the output, in order.
// Elements that are not kept are never read.
layout(local_size_x = LOCAL_SIZE_X) in;
#include "kernels/scan.glsl"

// A bit for each of an invocation's TILE_X elements.
layout(std430, binding = 0) readonly buffer Masks { uint masks[]; };
// How many elements each group and those before it keep.
layout(std430, binding = 1) readonly buffer Ends { uint ends[]; };
layout(std430, binding = 2) writeonly buffer Kept { uint kept[]; };
#if HAS_VALUES
layout(std430, binding = 3) readonly buffer Values { uint values[]; };
#endif
uniform uint values_offset;
uniform uint kept_offset;
uniform uint capacity;

void main() {
    uint mask = masks[gl_GlobalInvocationID.x];
    uint in_group;
    uint place = group_exclusive_sum(uint(bitCount(mask)), in_group);
    place += ends[gl_WorkGroupID.x] - in_group;

    for (; mask != 0u && place < capacity; mask &= mask - 1u) {
        // findLSB gives lowp. Without a highp variable, Mesa 22.3 works out the index in 16 bits.
        uint in_run = uint(findLSB(mask));
        uint index = gl_GlobalInvocationID.x * uint(TILE_X) + in_run;
#if HAS_VALUES
        kept[kept_offset + place] = values[values_offset + index];
#else
        kept[kept_offset + place] = index;
#endif
        place++;
    }
}
