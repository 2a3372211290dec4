// Writes how many elements were moved, which is no more than the output has room for.
layout(local_size_x = 1) in;

layout(std430, binding = 0) readonly buffer Ends { uint ends[]; };
layout(std430, binding = 1) writeonly buffer Count { uint counts[]; };
uniform uint count_offset;
uniform uint last_group;
uniform uint capacity;

void main() {
    counts[count_offset] = min(ends[last_group], capacity);
}
