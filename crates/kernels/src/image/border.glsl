// Reads the source as if it went on past its edges.
//
// Every border is the same few steps with other numbers: clamp the position, take it modulo a
// period, and mirror the period's second half. A branch for each border and an integer `%`, which
// phones have no instruction for, would make a 3 x 3 filter ten times as long.

uniform vec2 border_lowest;
uniform vec2 border_highest;
uniform vec2 border_period;
uniform vec2 border_inverse_period;
uniform vec2 border_mirror;
uniform bool border_is_constant;
uniform vec4 border_colour;

// `at` is a whole number within 2^20 of 0. There the added half outweighs any error of the product.
vec4 load_with_border(vec2 at) {
    vec2 clamped = clamp(at, border_lowest, border_highest);
    vec2 phase = clamped - border_period * floor((clamped + 0.5) * border_inverse_period);
    vec4 pixel = load(ivec2(min(phase, border_mirror - phase)));
    return border_is_constant && clamped != at ? border_colour : pixel;
}
