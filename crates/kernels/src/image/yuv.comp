// Converts YUV to RGB. An invocation makes the two pixels of a row that share their chroma.

#include "destination.glsl"

layout(local_size_x = LOCAL_SIZE_X, local_size_y = LOCAL_SIZE_Y) in;

// The planes, which for NV12 and NV21 are `y` and `uv`, and for YUYV is `y` alone.
uniform sampler2D y_plane;
#if I420
uniform sampler2D u_plane;
uniform sampler2D v_plane;
#elif NV12 || NV21
uniform sampler2D uv_plane;
#endif

// The gains are multiples of 2^-14 and the levels are whole, so every product and sum is exact.
uniform float black;
uniform float y_gain;
uniform vec3 u_gain;
uniform vec3 v_gain;

vec2 levels(sampler2D plane, int x, int y) {
    return floor(texelFetch(plane, ivec2(x, y), 0).rg * 255.0 + 0.5);
}

vec2 chroma(int pair, int row) {
#if NV12
    return levels(uv_plane, pair, row / 2);
#elif NV21
    return levels(uv_plane, pair, row / 2).gr;
#elif I420
    return vec2(levels(u_plane, pair, row / 2).r, levels(v_plane, pair, row / 2).r);
#else
    return vec2(levels(y_plane, 2 * pair, row).g, levels(y_plane, 2 * pair + 1, row).g);
#endif
}

void convert(ivec2 at, vec3 tint) {
    float brightness = max(levels(y_plane, at.x, at.y).r - black, 0.0) * y_gain;
    store(at, vec4(clamp(brightness + tint, 0.0, 255.0), 255.0));
}

void main() {
    int pair = int(gl_GlobalInvocationID.x);
    ivec2 left = ivec2(2 * pair, gl_GlobalInvocationID.y);
    ivec2 right = left + ivec2(1, 0);
    if (!is_in_destination(left)) return;
    vec2 uv = chroma(pair, left.y) - 128.0;
    vec3 tint = uv.x * u_gain + uv.y * v_gain;
    convert(left, tint);
    if (is_in_destination(right)) convert(right, tint);
}
