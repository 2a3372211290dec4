// One level of a Gaussian pyramid: every other pixel of the source, blurred with [1 4 6 4 1] / 16.

#include "source.glsl"
#include "destination.glsl"
#include "border.glsl"

layout(local_size_x = LOCAL_SIZE_X, local_size_y = LOCAL_SIZE_Y) in;

float weight(int away) {
    return away == 0 ? 0.375 : abs(away) == 1 ? 0.25 : 0.0625;
}

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    if (!is_in_destination(at)) return;
    vec4 sum = vec4(0.0);
    for (int y = -2; y <= 2; y++) {
        vec4 row = vec4(0.0);
        for (int x = -2; x <= 2; x++) {
            row += weight(x) * load_with_border(vec2(2 * at) + vec2(x, y));
        }
        sum += weight(y) * row;
    }
    store(at, sum);
}
