// Softmax of each row, by one team, in three passes: the greatest score, the sum of exponentials,
// and the quotients. Only differences from the greatest reach exp(), so nothing overflows.
#include "input.glsl"
#include "output.glsl"
#include "special.glsl"
#include "team.glsl"

// The shape of each matrix in the batch.
uniform int rows, columns;
uniform bool is_causal;

#if HAS_MASK
uniform int mask_offset, mask_rows;
layout(std430, binding = 2) readonly buffer Mask { EXTRA mask[]; };
#endif

// A quad of scores as keys. A hidden score is minus infinity, whatever the input holds there.
uvec4 load_scores(int row, int column, int visible) {
    vec4 scores = load_input(row * columns + column, columns - column);
#if HAS_MASK
    int index = mask_offset + row % mask_rows * columns + column;
    vec4 added = LOAD_EXTRA(mask, index, columns - column);
    scores = mix(scores + added, added, equal(to_keys(added), uvec4(MINUS_INFINITY_KEY)));
#endif
    return mix(uvec4(MINUS_INFINITY_KEY), to_keys(scores), is_among_first(visible - column));
}

// exp(score - greatest), which is 1 for the greatest even when that is infinite.
vec4 exponentials(uvec4 scores, uint greatest) {
    bvec4 is_greatest = equal(scores, uvec4(greatest));
    vec4 gaps = from_keys(scores) - mix(from_keys(uvec4(greatest)), vec4(0.0), is_greatest);
    vec4 powers = mix(exp(clamp(gaps, -87.0, 0.0)), vec4(0.0), lessThan(gaps, vec4(-87.0)));
    return mix(mix(powers, vec4(1.0), is_greatest), vec4(0.0), equal(scores, uvec4(MINUS_INFINITY_KEY)));
}

void main() {
    Member member = this_member();
    int row = member.job, first = 4 * member.rank, hop = 4 * TEAM_SIZE;
    int visible = is_causal ? row % rows + 1 + columns - rows : columns;

    uvec4 maxima = uvec4(MINUS_INFINITY_KEY);
    for (int column = first; column < visible; column += hop) {
        maxima = max(maxima, load_scores(row, column, visible));
    }
    uint greatest = team_greatest(member, maxima);

    vec4 totals = vec4(0.0);
    for (int column = first; column < visible; column += hop) {
        totals += exponentials(load_scores(row, column, visible), greatest);
    }
    // The total is at least 1, unless the whole row is hidden.
    float factor = 1.0 / max(team_total(member, totals), 1.0);

    if (member.is_spare) return;
    for (int column = first; column < columns; column += hop) {
        vec4 shares = factor * exponentials(load_scores(row, column, visible), greatest);
        if (greatest == NAN_KEY) shares = from_keys(uvec4(greatest));
        store_output(row * columns + column, columns - column, shares);
    }
}
