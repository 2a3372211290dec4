// A window that slides over a batch of images, stored as image, row, column, channel.
#pragma once

// Each is x, then y.
uniform ivec2 input_size, output_size, window_size, window_stride, dilation, padding;
uniform int input_channels;

// A run of output pixels in one row.
struct Run {
    // The first of them, counted through the whole batch.
    int pixel;
    // The pixels from the first to the end of the row.
    int pixels_left;
    // The input's row 0 for this image, counted through the whole batch.
    int top_row;
    // Where the first pixel's window starts in the input. It is negative in the padding.
    ivec2 corner;
};

// Run number `index`, when each row of the output is cut into runs of `pixels`.
Run find_run(int index, int pixels) {
    int runs_in_row = (output_size.x + pixels - 1) / pixels;
    int row = index / runs_in_row, picture = row / output_size.y;
    ivec2 at = ivec2((index - row * runs_in_row) * pixels, row - picture * output_size.y);
    int pixel = row * output_size.x + at.x;
    return Run(pixel, output_size.x - at.x, picture * input_size.y, at * window_stride - padding);
}

// Where channel 0 of a pixel is in the input.
int input_index(Run run, ivec2 at) {
    return ((run.top_row + at.y) * input_size.x + at.x) * input_channels;
}

// A quad of channels, or zeros in the padding. The load is clamped, which is cheaper than a branch.
vec4 load_padded(Run run, ivec2 at, int channel, int count) {
    ivec2 inside = clamp(at, ivec2(0), input_size - 1);
    vec4 values = load_input(input_index(run, inside) + channel, count);
    return mix(vec4(0.0), values, bvec4(inside == at));
}
