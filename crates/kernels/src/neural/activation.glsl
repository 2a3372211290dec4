// The activation functions. ACTIVATION names the one to use.
//
// Each clamps what it gives to exp(), since a GPU may turn an overflow there into NaN.
#pragma once
#include "special.glsl"

vec4 identity(vec4 x) {
    return x;
}

vec4 keeping_nan(vec4 x, vec4 result) {
    return mix(result, x, is_nan(x));
}

vec4 relu(vec4 x) {
    return keeping_nan(x, max(x, 0.0));
}

vec4 relu6(vec4 x) {
    return keeping_nan(x, clamp(x, 0.0, 6.0));
}

// x times a gate that is 0 below `cutoff`, where x may be minus infinity.
vec4 gated(vec4 x, vec4 gate, float cutoff) {
    return keeping_nan(x, mix(max(x, cutoff) * gate, vec4(0.0), lessThan(x, vec4(cutoff))));
}

vec4 sigmoid(vec4 x) {
    return 1.0 / (1.0 + exp(-clamp(x, -80.0, 80.0)));
}

vec4 silu(vec4 x) {
    return gated(x, sigmoid(x), -80.0);
}

// (1 + tanh(u)) / 2 is sigmoid(2 u).
vec4 gelu_tanh(vec4 x) {
    vec4 near = clamp(x, -9.0, 9.0);
    return gated(x, sigmoid(1.5957691216 * near * (1.0 + 0.044715 * near * near)), -9.0);
}

// The normal distribution's tail is formula 7.1.26 of Abramowitz and Stegun, good to 1e-7.
vec4 gelu(vec4 x) {
    vec4 z = min(abs(x), 9.0) * 0.7071067812;
    vec4 t = 1.0 / (1.0 + 0.3275911 * z);
    vec4 series = 1.421413741 + t * (-1.453152027 + t * 1.061405429);
    vec4 tail = 0.5 * t * (0.254829592 + t * (-0.284496736 + t * series)) * exp(-z * z);
    return gated(x, mix(1.0 - tail, tail, lessThan(x, vec4(0.0))), -9.0);
}
