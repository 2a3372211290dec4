// A separable blur in one launch. A group blurs along the rows of its tile, and of those above and
// below it, into shared memory, and then down the columns. No image in between is written.

#include "source.glsl"
#include "destination.glsl"
#include "border.glsl"

layout(local_size_x = LOCAL_SIZE_X, local_size_y = LOCAL_SIZE_Y) in;

const int TILE_ROWS = LOCAL_SIZE_Y * TILE_Y;

uniform int radius;
// By distance from the centre.
uniform float weights[MAX_RADIUS + 1];

shared vec4 blurred_rows[(TILE_ROWS + 2 * MAX_RADIUS) * LOCAL_SIZE_X];

vec4 blur_along_row(vec2 at) {
    vec4 sum = weights[0] * load_with_border(at);
    for (int away = 1; away <= radius; away++) {
        vec2 offset = vec2(away, 0);
        sum += weights[away] * (load_with_border(at - offset) + load_with_border(at + offset));
    }
    return sum;
}

vec4 blur_down_column(int centre) {
    vec4 sum = weights[0] * blurred_rows[centre];
    for (int away = 1; away <= radius; away++) {
        int offset = away * LOCAL_SIZE_X;
        sum += weights[away] * (blurred_rows[centre - offset] + blurred_rows[centre + offset]);
    }
    return sum;
}

void main() {
    ivec2 local = ivec2(gl_LocalInvocationID.xy);
    int x = int(gl_GlobalInvocationID.x);
    int top = int(gl_WorkGroupID.y) * TILE_ROWS;
    int rows = min(TILE_ROWS, destination_size.y - top);
    bool has_column = x < destination_size.x;

    for (int row = local.y; has_column && row < rows + 2 * radius; row += LOCAL_SIZE_Y) {
        blurred_rows[row * LOCAL_SIZE_X + local.x] = blur_along_row(vec2(x, top + row - radius));
    }
    memoryBarrierShared();
    barrier();
    for (int row = local.y; has_column && row < rows; row += LOCAL_SIZE_Y) {
        store(ivec2(x, top + row), blur_down_column((row + radius) * LOCAL_SIZE_X + local.x));
    }
}
