// Copies rows of an image to a buffer, packed as the Rust side has them. A pixel takes at least a word.
#if IS_EXTERNAL
#extension GL_OES_EGL_image_external_essl3 : require
#endif
layout(local_size_x = 16, local_size_y = 4) in;

uniform ivec3 origin;
uniform ivec2 size;
uniform int first_row;
uniform int rows;
uniform int level;
layout(std430, binding = 0) writeonly buffer Words { uint words[]; };
DECLARATION pixels;

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    if (at.x >= size.x || at.y >= rows) return;
    int row = first_row + at.y;
    ivec3 place = origin + ivec3(at.x, row % size.y, row / size.y);
    uvec4 bits = uvec4(CHANNEL_BITS);

    int pixel = at.y * size.x + at.x;
#if CHANNEL_SIZE == 1
    bits &= 0xffu;
    words[pixel] = bits.r | bits.g << 8 | bits.b << 16 | bits.a << 24;
#elif CHANNEL_SIZE == 2
    bits &= 0xffffu;
    words[2 * pixel] = bits.r | bits.g << 16;
    words[2 * pixel + 1] = bits.b | bits.a << 16;
#else
    for (int channel = 0; channel < CHANNELS; channel++) {
        words[CHANNELS * pixel + channel] = bits[channel];
    }
#endif
}
