// Takes each pixel of the destination from where a matrix puts it in the source.

#include "source.glsl"
#include "destination.glsl"
#include "border.glsl"

layout(local_size_x = LOCAL_SIZE_X, local_size_y = LOCAL_SIZE_Y) in;

// The rows of the matrix from the destination to the source.
uniform vec3 to_x;
uniform vec3 to_y;
uniform vec3 to_w;

// A position that is outside every image, and still within the border's reach.
const float FAR = 1e6;

vec2 position_in_source(ivec2 at) {
    vec3 point = vec3(at, 1.0);
    vec2 position = vec2(dot(to_x, point), dot(to_y, point));
#if PERSPECTIVE
    float w = dot(to_w, point);
    if (abs(w) < 1e-20) return vec2(FAR);
    position /= w;
#endif
    return clamp(position, -FAR, FAR);
}

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    if (!is_in_destination(at)) return;
    vec2 position = position_in_source(at);
#if NEAREST
    store(at, load_with_border(roundEven(position)));
#else
    vec2 low = floor(position);
    vec2 weight = position - low;
    vec4 upper = mix(load_with_border(low), load_with_border(low + vec2(1, 0)), weight.x);
    vec4 lower = mix(load_with_border(low + vec2(0, 1)), load_with_border(low + 1.0), weight.x);
    store(at, mix(upper, lower, weight.y));
#endif
}
