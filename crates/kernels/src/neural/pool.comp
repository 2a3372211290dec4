// The maximum or the average of each window. A team makes a quad of channels of one output pixel,
// and has more than one member only when the window is large.
#include "input.glsl"
#include "output.glsl"
#include "special.glsl"
#include "team.glsl"
#include "window.glsl"

uniform bool counts_padding;

void main() {
    Member member = this_member();
    int quads = (input_channels + 3) / 4;
    int pixel = member.job / quads, channel = 4 * (member.job - pixel * quads);
    int count = input_channels - channel;

    // The part of the window that is inside the image. It is never empty.
    Run run = find_run(pixel, 1);
    ivec2 corner = max(run.corner, 0);
    ivec2 size = min(run.corner + window_size, input_size) - corner;

    // The members take its pixels in turn, row by row.
    ivec2 tap = ivec2(member.rank % size.x, member.rank / size.x);
    ivec2 hop = ivec2(TEAM_SIZE % size.x, TEAM_SIZE / size.x);
    uvec4 greatest = uvec4(0u);
    vec4 total = vec4(0.0);
    while (tap.y < size.y) {
        vec4 values = load_input(input_index(run, corner + tap) + channel, count);
#if TAKES_MAXIMUM
        greatest = max(greatest, to_keys(values));
#else
        total += values;
#endif
        tap += hop;
        if (tap.x >= size.x) tap += ivec2(-size.x, 1);
    }

#if TAKES_MAXIMUM
    vec4 result = from_keys(team_max(member, greatest));
#else
    ivec2 counted = counts_padding ? window_size : size;
    vec4 result = team_sum(member, total) / (float(counted.x) * float(counted.y));
#endif
    if (member.rank == 0 && !member.is_spare) {
        store_output(pixel * input_channels + channel, count, result);
    }
}
