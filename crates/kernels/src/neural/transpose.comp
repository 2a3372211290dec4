// Reorders the axes of a tensor, keeping every bit. Loads and stores are both of whole quads: when
// the innermost axis changes, an invocation turns a block of 4 x 4 in its registers.
#define SCALAR uint
#define QUAD uvec4
#include "input.glsl"
#include "output.glsl"

layout(local_size_x = GROUP_SIZE) in;

uniform int jobs;
// For each axis of the output, innermost first: its length, its stride in the input, and its
// stride in the output.
uniform ivec3 axes[RANK];
// INPUT_AXIS is the one of them that is innermost in the input.

void main() {
    int rest = int(gl_GlobalInvocationID.x);
    if (rest >= jobs) return;

    int from = 0, to = 0, left[RANK];
    for (int axis = 0; axis < RANK; axis++) {
        int width = axis == 0 || axis == INPUT_AXIS ? 4 : 1;
        int blocks = (axes[axis].x + width - 1) / width;
        int at = rest % blocks * width;
        rest /= blocks;
        from += at * axes[axis].y;
        to += at * axes[axis].z;
        left[axis] = axes[axis].x - at;
    }

#if INPUT_AXIS == 0
    store_output(to, left[0], load_input(from, left[0]));
#else
    uvec4 block[4];
    for (int i = 0; i < 4; i++) {
        block[i] = load_input(from + min(i, left[0] - 1) * axes[0].y, left[INPUT_AXIS]);
    }
    for (int i = 0; i < 4; i++) {
        uvec4 turned = uvec4(block[0][i], block[1][i], block[2][i], block[3][i]);
        if (i < left[INPUT_AXIS]) store_output(to + i * axes[INPUT_AXIS].z, left[0], turned);
    }
#endif
}
