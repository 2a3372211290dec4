// `resample(at)` is one pixel of a crop of the source, scaled to `scaled_size`.
//
// Positions are fractions of whole numbers, so no rounding moves a sample. Sides are at most
// 32,768, so twice the product of two fits a uint.

uniform ivec2 crop_origin;
uniform uvec2 crop_size;
uniform uvec2 scaled_size;

vec4 load_from_crop(uint x, uint y) {
    return load(crop_origin + ivec2(x, y));
}

#if NEAREST

vec4 resample(uvec2 at) {
    uvec2 nearest = at * crop_size / scaled_size;
    return load_from_crop(nearest.x, nearest.y);
}

#elif BILINEAR

vec4 resample(uvec2 at) {
    // The position is (at + 0.5) * crop_size / scaled_size - 0.5. One more is never negative.
    uvec2 numerator = (2u * at + 1u) * crop_size + scaled_size;
    uvec2 denominator = 2u * scaled_size;
    uvec2 next = numerator / denominator;
    uvec2 remainder = numerator - next * denominator;
#if FIXED_POINT
    vec2 weight = vec2((remainder * 256u + scaled_size) / denominator) * (1.0 / 256.0);
#else
    vec2 weight = vec2(remainder) / vec2(denominator);
#endif
    uvec2 low = max(next, 1u) - 1u;
    uvec2 high = min(next, crop_size - 1u);
    vec4 upper = mix(load_from_crop(low.x, low.y), load_from_crop(high.x, low.y), weight.x);
    vec4 lower = mix(load_from_crop(low.x, high.y), load_from_crop(high.x, high.y), weight.x);
    return mix(upper, lower, weight.y);
}

#else

// For an area's mean, an axis is measured in units that make a source pixel `scaled_size` long and
// a scaled pixel `crop_size` long. This is how much of scaled pixel `at` source pixel `index` covers.
uint overlap(uint at, uint index, uint crop_len, uint scaled_len) {
    uint end = min((at + 1u) * crop_len, (index + 1u) * scaled_len);
    return end - max(at * crop_len, index * scaled_len);
}

#if ROW_MEANS_ARE_STORED

layout(std430) readonly buffer RowMeans { vec4 row_means[]; };

vec4 row_mean(uint at, uint row) {
    return row_means[row * scaled_size.x + at];
}

#else

// The mean of the part of one row that lies under column `at`. In fixed point it is in 256ths.
vec4 row_mean(uint at, uint row) {
    vec4 sum = vec4(0.0);
    uint end = (at + 1u) * crop_size.x;
    for (uint x = at * crop_size.x / scaled_size.x; x * scaled_size.x < end; x++) {
        sum += float(overlap(at, x, crop_size.x, scaled_size.x)) * load_from_crop(x, row);
    }
#if FIXED_POINT
    return vec4((uvec4(sum) * 256u + crop_size.x / 2u) / crop_size.x);
#else
    return sum / float(crop_size.x);
#endif
}

#endif

#if FIXED_POINT
#define Sum uvec4
#else
#define Sum vec4
#endif

vec4 resample(uvec2 at) {
    Sum sum = Sum(0);
    uint end = (at.y + 1u) * crop_size.y;
    for (uint y = at.y * crop_size.y / scaled_size.y; y * scaled_size.y < end; y++) {
        sum += Sum(overlap(at.y, y, crop_size.y, scaled_size.y)) * Sum(row_mean(at.x, y));
    }
#if FIXED_POINT
    return vec4((sum + 128u * crop_size.y) / (256u * crop_size.y));
#else
    return sum / float(crop_size.y);
#endif
}

#endif
