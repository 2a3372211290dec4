// The first half of an area resize whose areas are too large for one invocation each.

#include "source.glsl"
#include "resample.glsl"

layout(local_size_x = LOCAL_SIZE_X, local_size_y = LOCAL_SIZE_Y) in;
layout(std430) writeonly buffer RowMeans { vec4 row_means[]; };

void main() {
    uvec2 at = gl_GlobalInvocationID.xy;
    if (at.x >= scaled_size.x || at.y >= crop_size.y) return;
    row_means[at.y * scaled_size.x + at.x] = row_mean(at.x, at.y);
}
