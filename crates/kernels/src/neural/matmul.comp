// A batch of matrix products. An invocation makes one tile of one of them.
#include "grid.glsl"
#include "input.glsl"
#include "tile.glsl"

// Each product is rows x terms times terms x columns.
uniform int rows, terms;
// From one matrix of the stored weights to the next.
uniform int matrix_stride;

void main() {
    ivec3 id = tile_id();
    int column = id.x * TILE_X, row = id.y * TILE_Y, matrix = id.z;
    if (column >= columns || row >= rows) return;

    int first_row = matrix * rows + row;
    int origin = matrix * matrix_stride;
    clear_tile();
    for (int term = 0; term < terms; term += 4) {
        vec4 factors[TILE_Y];
        for (int y = 0; y < TILE_Y; y++) {
            // Rows past the last repeat it, and are never stored.
            int start = (first_row + min(y, rows - row - 1)) * terms;
            factors[y] = load_input(start + term, terms - term);
        }
        accumulate(factors, origin, terms - term, column);
        origin += WEIGHTS_ARE_TRANSPOSED == 1 ? 4 : 4 * weights_stride;
    }
    store_tile(first_row * columns, columns, rows - row, matrix * columns, column);
}
