// Writes the image that an operation makes, from values in the units that `load` gives.

layout(DESTINATION_FORMAT) writeonly uniform image2D destination;
uniform ivec2 destination_size;

bool is_in_destination(ivec2 at) {
    return all(lessThan(at, destination_size));
}

void store(ivec2 at, vec4 value) {
#if DESTINATION_IS_8_BIT
#if !SOURCE_IS_8_BIT
    // Above infinity's bits lie the NaNs and all that is negative. `clamp` is undefined for a NaN.
    bvec4 is_zero = greaterThan(floatBitsToUint(value), uvec4(0x7f800000u));
    value = min(mix(value, vec4(0.0), is_zero), 1.0) * 255.0;
#endif
    // GL may round or truncate what it stores. With a quarter more, both give the same level.
    value = (floor(clamp(value, 0.0, 255.0) + 0.5) + 0.25) * (1.0 / 255.0);
#elif SOURCE_IS_8_BIT
    value *= 1.0 / 255.0;
#endif
    imageStore(destination, at, value);
}
