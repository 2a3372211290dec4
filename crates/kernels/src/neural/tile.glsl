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

// Four terms of a quad of columns. `origin` is where the first of those terms is for column 0, and
// terms after the first `count` are 0. Columns past the last repeat others, and are never stored.
mat4 load_block(int origin, int count, int column) {
    mat4 block;
#if WEIGHTS_ARE_TRANSPOSED
    for (int i = 0; i < 4; i++) {
        block[i] = load_weights(origin + min(column + i, columns - 1) * weights_stride, count);
    }
    return transpose(block);
#else
    int first = min(column, (columns - 1) & ~3);
    for (int i = 0; i < 4; i++) {
#if INPUT_IS_ALIGNED
        block[i] = load_weights(origin + i * weights_stride + first, columns - first);
#else
        int row = origin + min(i, count - 1) * weights_stride;
        block[i] = mix(vec4(0.0), load_weights(row + first, columns - first), bvec4(i < count));
#endif
    }
    return block;
#endif
}

// Adds four terms to every sum. `factors` has a quad of the input for each row of the tile.
void accumulate(vec4 factors[TILE_Y], int origin, int count, int column) {
    for (int x = 0; x < TILE_QUADS; x++) {
        mat4 block = load_block(origin, count, column + 4 * x);
        for (int y = 0; y < TILE_Y; y++) {
            vec4 factor = factors[y];
            sums[y][x] = sums[y][x] + block[0] * factor.x + block[1] * factor.y
                + block[2] * factor.z + block[3] * factor.w;
        }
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
