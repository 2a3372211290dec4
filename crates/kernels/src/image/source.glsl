// Reads the image that an operation works on. Include this first, since it may enable an extension.
//
// Pixels are fetched, never filtered: a sampler's weights have as few bits as its maker chose. An
// 8-bit channel is given as a whole number from 0 to 255, on which float arithmetic is exact.

#if SOURCE_IS_EXTERNAL
#extension GL_OES_EGL_image_external_essl3 : require
uniform samplerExternalOES source;
#else
uniform sampler2D source;
#endif

vec4 load(ivec2 at) {
    vec4 pixel = texelFetch(source, at, 0);
#if SOURCE_IS_8_BIT
    pixel = floor(pixel * 255.0 + 0.5);
#endif
#if SOURCE_IS_GREY
    pixel = pixel.rrra;
#endif
    return pixel;
}

// BT.601's luma, with OpenCV's 15-bit weights.
float luma(vec4 pixel) {
    return dot(pixel.rgb, vec3(9798.0, 19235.0, 3735.0) / 32768.0);
}
