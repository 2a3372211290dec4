// Copies the rows of a table that a list names. An invocation makes one quad of the output.
// A table of weights is widened to floats, and any other keeps every bit.
#ifdef WEIGHT_BITS
#include "weights.glsl"
#define load_table load_weights
#define INDICES_BINDING 0
#else
#define SCALAR uint
#define QUAD uvec4
#include "input.glsl"
#define load_table load_input
#define INDICES_BINDING 2
#endif
#include "output.glsl"

layout(local_size_x = GROUP_SIZE) in;

uniform int jobs, rows, columns, indices_offset;
layout(std430, binding = INDICES_BINDING) readonly buffer Indices { uint indices[]; };

#if HAS_SCALES
uniform int scales_offset;
layout(std430, binding = 3) readonly buffer Scales { float scales[]; };
#endif

void main() {
    int job = int(gl_GlobalInvocationID.x);
    if (job >= jobs) return;
    int quads = (columns + 3) / 4;
    int place = job / quads, column = 4 * (job - place * quads), count = columns - column;

    uint row = indices[indices_offset + place];
    QUAD values = QUAD(0);
    if (row < uint(rows)) {
        values = load_table(int(row) * columns + column, count);
#if HAS_SCALES
        values *= scales[scales_offset + int(row)];
#endif
    }
    store_output(place * columns + column, count, values);
}
