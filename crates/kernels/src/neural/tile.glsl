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

// Adds one term to a quad of sums in every row.
void add_term(int x, vec4 weights, vec4 factors[TILE_Y], int term) {
    for (int y = 0; y < TILE_Y; y++) sums[y][x] += weights * factors[y][term];
}

// Adds up to four of the `count` terms that are left to every sum. `factors` has a quad of the input
// for each row of the tile, and `origin` is where the first term's weight is for column 0. Columns
// past the last repeat others, and are never stored.
void accumulate(vec4 factors[TILE_Y], int origin, int count, int column) {
    for (int x = 0; x < TILE_QUADS; x++) {
#if WEIGHTS_ARE_TRANSPOSED
        mat4 block;
        for (int i = 0; i < 4; i++) {
            int row = min(column + 4 * x + i, columns - 1);
            block[i] = load_weights(origin + row * weights_stride, count);
        }
        block = transpose(block);
        for (int i = 0; i < 4; i++) add_term(x, block[i], factors, i);
#else
        int first = min(column + 4 * x, (columns - 1) & ~3);
        // Vector loads are of whole quads, so they need no branch. Among scalar loads, the branch
        // also keeps a compiler from starting all sixteen at once, which would spill on a Mali-T.
        int terms_left = INPUT_IS_ALIGNED + WEIGHTS_ARE_ALIGNED == 2 ? 4 : count;
        for (int i = 0; i < 4; i++) {
            if (i < terms_left) {
                int start = origin + i * weights_stride + first;
                add_term(x, load_weights(start, columns - first), factors, i);
            }
        }
#endif
    }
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
