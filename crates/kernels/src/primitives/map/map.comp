// Evaluates an expression for each element of one input, or of two.
#include "../expression.glsl"
#include "../tiles.glsl"

#if IN_PLACE
layout(std430, binding = 0) buffer Output { WORDS outputs[]; };
#else
layout(std430, binding = 0) writeonly buffer Output { WORDS outputs[]; };
layout(std430, binding = 1) readonly buffer X { WORDS xs[]; };
#endif
#if HAS_Y
layout(std430, binding = 2) readonly buffer Y { WORDS ys[]; };
#endif
uniform uint output_offset;
uniform uint x_offset;
uniform uint y_offset;

void main() {
    for (uint quad = strided_start(); quad < strided_end(); quad += GROUP_SIZE) {
#if IN_PLACE
        uvec4 x = LOAD_QUAD(outputs, output_offset, quad);
#else
        uvec4 x = LOAD_QUAD(xs, x_offset, quad);
#endif
#if HAS_Y
        uvec4 y = LOAD_QUAD(ys, y_offset, quad);
#else
        uvec4 y = uvec4(0u);
#endif
        // The repeat that fills a short quad gets its own index, so the expression meets only
        // arguments that exist.
        uvec4 i = min(indices_of(quad), count - 1u);
        uvec4 bits;
        for (int lane = 0; lane < 4; lane++) {
            bits[lane] = RESULT_BITS(evaluate_one(x[lane], y[lane], i[lane]));
        }
        STORE_QUAD(outputs, output_offset, quad, bits);
    }
}
