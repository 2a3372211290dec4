// Convolution in which each channel has a filter of its own. An invocation makes a quad of channels
// for TILE_Y neighbouring pixels, which share each load of the weights.
#include "grid.glsl"
#include "input.glsl"
#include "tile.glsl"
#include "window.glsl"

uniform int runs;

void main() {
    ivec2 id = tile_id().xy;
    int channel = 4 * id.x, count = columns - channel;
    if (count <= 0 || id.y >= runs) return;

    Run run = find_run(id.y, TILE_Y);
    clear_tile();
    for (int tap_y = 0; tap_y < window_size.y; tap_y++) {
        for (int tap_x = 0; tap_x < window_size.x; tap_x++) {
            ivec2 at = run.corner + ivec2(tap_x, tap_y) * dilation;
            vec4 taps = load_weights((tap_y * window_size.x + tap_x) * columns + channel, count);
            for (int y = 0; y < TILE_Y; y++) {
                ivec2 pixel = at + ivec2(y * window_stride.x, 0);
                sums[y][0] += taps * load_padded(run, pixel, channel, count);
            }
        }
    }
    store_tile(run.pixel * columns, columns, run.pixels_left, 0, channel);
}
