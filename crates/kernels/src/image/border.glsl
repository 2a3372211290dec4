// Reads the source as if it went on past its edges. The numbers are those of border.rs.

const int CONSTANT = 0;
const int REPLICATE = 1;
const int REFLECT = 2;
const int REFLECT_101 = 3;
const int WRAP = 4;

uniform int border;
uniform vec4 border_colour;

// The index from 0 to len - 1 that stands for any other. `%` is undefined for negative numbers.
int fold(int index, int len) {
    if (border == REFLECT_101) {
        int period = max(2 * len - 2, 1);
        int phase = abs(index) % period;
        return min(phase, period - phase);
    }
    int mirrored = index < 0 ? -1 - index : index;
    if (border == REFLECT) {
        int phase = mirrored % (2 * len);
        return min(phase, 2 * len - 1 - phase);
    }
    if (border == WRAP) {
        int phase = mirrored % len;
        return index < 0 ? len - 1 - phase : phase;
    }
    return clamp(index, 0, len - 1);
}

vec4 load_with_border(ivec2 at) {
    // As unsigned numbers, negative indices are past the end too.
    if (any(greaterThanEqual(uvec2(at), uvec2(source_size)))) {
        if (border == CONSTANT) return border_colour;
        at = ivec2(fold(at.x, source_size.x), fold(at.y, source_size.y));
    }
    return load(at);
}
