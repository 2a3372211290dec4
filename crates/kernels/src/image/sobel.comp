// Sobel's gradient: a derivative along one axis, smoothed along the other.

#include "source.glsl"
#include "destination.glsl"
#include "border.glsl"

layout(local_size_x = LOCAL_SIZE_X, local_size_y = LOCAL_SIZE_Y) in;

uniform float derivative[SIZE];
uniform float smoothing[SIZE];

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    if (!is_in_destination(at)) return;
    vec4 dx = vec4(0.0);
    vec4 dy = vec4(0.0);
    for (int y = 0; y < SIZE; y++) {
        vec4 derived = vec4(0.0);
        vec4 smoothed = vec4(0.0);
        for (int x = 0; x < SIZE; x++) {
            vec4 pixel = load_with_border(vec2(at) + vec2(x - SIZE / 2, y - SIZE / 2));
            derived += derivative[x] * pixel;
            smoothed += smoothing[x] * pixel;
        }
        dx += smoothing[y] * derived;
        dy += derivative[y] * smoothed;
    }
#if ALONG_X && ALONG_Y
    store(at, sqrt(dx * dx + dy * dy));
#elif ALONG_X
    store(at, dx);
#else
    store(at, dy);
#endif
}
