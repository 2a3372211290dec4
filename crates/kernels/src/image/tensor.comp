// Crops, scales and normalises an image, and writes its channels in a network's order and layout.

#include "source.glsl"
#include "resample.glsl"

layout(local_size_x = LOCAL_SIZE_X, local_size_y = LOCAL_SIZE_Y) in;
layout(std430, binding = 1) writeonly buffer Tensor { float tensor[]; };
uniform uint tensor_offset;
uniform uint pixel_stride;
uniform uint channel_stride;
// (value - mean) / deviation, as a product and a sum.
uniform vec3 scale;
uniform vec3 bias;

void main() {
    uvec2 at = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(at, scaled_size))) return;
    vec4 pixel = resample(at);
#if CHANNELS == 1
    vec3 colour = vec3(luma(pixel));
#elif BLUE_IS_FIRST
    vec3 colour = pixel.bgr;
#else
    vec3 colour = pixel.rgb;
#endif
    vec4 values = vec4(colour * scale + bias, 0.0);
    uint first = tensor_offset + (at.y * scaled_size.x + at.x) * pixel_stride;
    for (int channel = 0; channel < CHANNELS; channel++) {
        tensor[first + uint(channel) * channel_stride] = values[channel];
    }
}
