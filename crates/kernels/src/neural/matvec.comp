// A batch of matrix products with few rows or very long sums, where one invocation for each tile
// would leave the GPU idle. A team shares the terms of four sums in one row.
#define TILE_X 4
#define TILE_Y 1
#include "input.glsl"
#include "team.glsl"
#include "tile.glsl"

// Each product is rows x terms times terms x columns.
uniform int rows, terms;
// From one matrix of the stored weights to the next.
uniform int matrix_stride;

void main() {
    Member member = this_member();
    int quads = (columns + 3) / 4;
    // The row is counted through the whole batch.
    int row = member.job / quads, column = 4 * (member.job - row * quads), matrix = row / rows;

    int term_stride = WEIGHTS_ARE_TRANSPOSED == 1 ? 1 : weights_stride;
    clear_tile();
    for (int term = 4 * member.rank; term < terms; term += 4 * TEAM_SIZE) {
        vec4 factors[1];
        factors[0] = load_input(row * terms + term, terms - term);
        accumulate(factors, matrix * matrix_stride + term * term_stride, terms - term, column);
    }
    sums[0][0] = team_sum(member, sums[0][0]);
    if (member.rank == 0 && !member.is_spare) {
        store_tile(row * columns, columns, 1, matrix * columns, column);
    }
}
