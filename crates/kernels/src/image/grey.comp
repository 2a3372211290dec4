// Replaces each colour with its luma, and keeps its alpha.

#include "source.glsl"
#include "destination.glsl"

layout(local_size_x = LOCAL_SIZE_X, local_size_y = LOCAL_SIZE_Y) in;

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    if (!is_in_destination(at)) return;
    vec4 pixel = load(at);
    store(at, vec4(vec3(luma(pixel)), pixel.a));
}
