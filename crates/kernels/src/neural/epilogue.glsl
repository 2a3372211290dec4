// What happens to a finished sum: activation(scale * scales * sum + bias + residual).
#pragma once
#include "activation.glsl"
#include "output.glsl"

uniform float scale;
uniform int scales_offset, bias_offset, residual_offset;

#if EXTRAS_SHARE_A_BLOCK
// The device has too few storage blocks for each to have one.
layout(std430, binding = 3) readonly buffer Extras { EXTRA extras[]; };
#define scales extras
#define bias extras
#define residual extras
#else
#ifdef SCALES_BINDING
layout(std430, binding = SCALES_BINDING) readonly buffer Scales { EXTRA scales[]; };
#endif
#ifdef BIAS_BINDING
layout(std430, binding = BIAS_BINDING) readonly buffer Bias { EXTRA bias[]; };
#endif
#ifdef RESIDUAL_BINDING
layout(std430, binding = RESIDUAL_BINDING) readonly buffer Residual { EXTRA residual[]; };
#endif
#endif

// What all the rows of the output have in common, for a quad of its channels.
struct Channels {
    vec4 factor;
    vec4 shift;
};

Channels load_channels(int channel, int count) {
    Channels channels = Channels(vec4(scale), vec4(0.0));
#ifdef SCALES_BINDING
    channels.factor *= LOAD_EXTRA(scales, scales_offset + channel, count);
#endif
#ifdef BIAS_BINDING
    channels.shift = LOAD_EXTRA(bias, bias_offset + channel, count);
#endif
    return channels;
}

void store_sums(int index, int count, vec4 sums, Channels channels) {
    vec4 values = sums * channels.factor + channels.shift;
#ifdef RESIDUAL_BINDING
    values += LOAD_EXTRA(residual, residual_offset + index, count);
#endif
    store_output(index, count, ACTIVATION(values));
}
