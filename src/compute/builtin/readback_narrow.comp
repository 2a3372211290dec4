// Copies rows of an image to a buffer, for pixels of one or two bytes. Each invocation packs a word.
layout(local_size_x = 64) in;

uniform ivec3 origin;
uniform ivec2 size;
uniform int first_row;
uniform int rows;
uniform int level;
layout(std430, binding = 0) writeonly buffer Words { uint words[]; };
DECLARATION pixels;

const int PIXELS_IN_WORD = 4 / CHANNELS;

void main() {
    int first = int(gl_GlobalInvocationID.x) * PIXELS_IN_WORD;
    int count = min(PIXELS_IN_WORD, rows * size.x - first);
    if (count <= 0) return;
    uint word = 0u;
    for (int i = 0; i < count; i++) {
        int row = first_row + (first + i) / size.x;
        ivec3 place = origin + ivec3((first + i) % size.x, row % size.y, row / size.y);
        uvec4 bits = uvec4(CHANNEL_BITS);
        word |= (CHANNELS == 1 ? bits.r : bits.r | bits.g << 8u) << uint(8 * CHANNELS * i);
    }
    words[gl_GlobalInvocationID.x] = word;
}
