// A tile of a matrix product: TILE_Y rows by TILE_X columns, summed in one invocation's registers.
//
// A step of four terms loads TILE_X + TILE_Y quads for 4 TILE_X TILE_Y multiply-adds. Nothing goes
// through shared memory, which on Mali is ordinary cached RAM. The loops have constant bounds, so
// compilers unroll them. Every sum adds its terms in order, whatever the tile's size.
#pragma once
#include "epilogue.glsl"
#include "weights.glsl"

#define TILE_QUADS (TILE_X / 4)

uniform int columns;
// From one row of the stored weights to the next.
uniform int weights_stride;

vec4 sums[TILE_Y][TILE_QUADS];

void clear_tile() {
    for (int y = 0; y < TILE_Y; y++) {
        for (int x = 0; x < TILE_QUADS; x++) sums[y][x] = vec4(0.0);
    }
}

// `load_block` gives the weights of four terms for the four columns from `column` on. Element `i` of
// the result is term `i`. `origin` is where the first term's weight is for column 0, and `count` is
// the number of terms that are left. Columns past the last repeat others, and are never stored.
#if WEIGHTS_ARE_TRANSPOSED
mat4 load_block(int origin, int count, int column) {
    mat4 block;
    for (int i = 0; i < 4; i++) {
        block[i] = load_weights(origin + min(column + i, columns - 1) * weights_stride, count);
    }
    return transpose(block);
}
#else
vec4 load_term(int origin, int term, int column) {
    int first = min(column, (columns - 1) & ~3);
    return load_weights(origin + term * weights_stride + first, columns - first);
}

mat4 load_block(int origin, int count, int column) {
    mat4 block;
    for (int i = 0; i < 4; i++) block[i] = load_term(origin, i, column);
    return block;
}
#endif

// Adds the next four terms to every sum, or only `count` terms if fewer are left. `factors` has the
// input's values of those terms for each row of the tile, and `origin` is as for `load_block`.
void accumulate(vec4 factors[TILE_Y], int origin, int count, int column) {
#if WEIGHTS_ARE_TRANSPOSED || (INPUT_IS_ALIGNED && WEIGHTS_ARE_ALIGNED)
    // All four terms can be added with no test: aligned rows are whole quads, and transposed weights
    // load as 0 past the last term.
    for (int x = 0; x < TILE_QUADS; x++) {
        mat4 block = load_block(origin, count, column + 4 * x);
        for (int y = 0; y < TILE_Y; y++) {
            vec4 factor = factors[y];
            sums[y][x] = sums[y][x] + block[0] * factor.x + block[1] * factor.y
                + block[2] * factor.z + block[3] * factor.w;
        }
    }
#else
    // Here a block could take sixteen scalar loads, which spill registers on a Mali-T, so terms are
    // added one at a time. Keep this loop outermost: inside the loop over `x`, it made large tiles of
    // F16 weights several times slower on llvmpipe.
    for (int i = 0; i < 4; i++) {
        if (i < count) {
            for (int x = 0; x < TILE_QUADS; x++) {
                vec4 weights = load_term(origin, i, column + 4 * x);
                for (int y = 0; y < TILE_Y; y++) sums[y][x] += weights * factors[y][i];
            }
        }
    }
#endif
}

// Stores the first `rows` rows. `origin` is where column 0 of the first is in the output, and
// `channel` is where column 0 is in the bias and the scales.
void store_tile(int origin, int stride, int rows, int channel, int column) {
    for (int x = 0; x < TILE_QUADS; x++) {
        int first = column + 4 * x, count = columns - first;
        if (count > 0) {
            Channels channels = load_channels(channel + first, count);
            for (int y = 0; y < TILE_Y; y++) {
                if (y < rows) store_sums(origin + y * stride + first, count, sums[y][x], channels);
            }
        }
    }
}
