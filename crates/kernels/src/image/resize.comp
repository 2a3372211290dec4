// Scales a crop of the source to the size of the destination.

#include "source.glsl"
#include "destination.glsl"
#include "resample.glsl"

layout(local_size_x = LOCAL_SIZE_X, local_size_y = LOCAL_SIZE_Y) in;

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    if (is_in_destination(at)) store(at, resample(uvec2(at)));
}
