// Convolution as a matrix product whose left side is never built: a row of it is the window of one
// output pixel, and is read from the input where it lies. An invocation makes one tile, of TILE_Y
// neighbouring pixels by TILE_X channels of one group.
#include "grid.glsl"
#include "input.glsl"
#include "tile.glsl"
#include "window.glsl"

// A group has `terms` input channels and `columns` output channels.
uniform int runs, terms;

void main() {
    ivec3 id = tile_id();
    int column = id.x * TILE_X, group = id.z;
    if (column >= columns || id.y >= runs) return;

    Run run = find_run(id.y, TILE_Y);
    int output_channels = weights_stride;
    int output_origin = run.pixel * output_channels + group * columns;
    clear_tile();
    // Stepping `at`, in one loop, holds the fewest numbers. With more, Mali-G610 spills.
    ivec2 at = run.corner;
    for (int tap = 0; tap < window_size.x * window_size.y; tap++) {
        int origin = tap * terms * output_channels + group * columns;
        for (int term = 0; term < terms; term += 4) {
            vec4 factors[TILE_Y];
            for (int y = 0; y < TILE_Y; y++) {
                ivec2 pixel = at + ivec2(y * window_stride.x, 0);
                factors[y] = load_padded(run, pixel, group * terms + term, terms - term);
            }
            accumulate(factors, origin + term * output_channels, terms - term, column);
        }
        bool ends_row = (tap + 1) % window_size.x == 0;
        at += (ends_row ? ivec2(1 - window_size.x, 1) : ivec2(1, 0)) * dilation;
    }
    store_tile(output_origin, output_channels, run.pixels_left, group * columns, column);
}
