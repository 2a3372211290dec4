// Quads: four neighbouring elements, which is what these kernels load, compute and store.
//
// A buffer is "aligned" when its slice and each of its rows start at a multiple of four elements.
// A quad is then one vector load. Otherwise it is four loads, and a row's last quad may be short,
// so every load and store is told `count`, the elements that are left in the row (at least 1).
#pragma once

// Kernels that only move elements define these as uint and uvec4, which keep every bit.
#ifndef QUAD
#define SCALAR float
#define QUAD vec4
#endif

bvec4 is_among_first(int count) {
    return lessThan(ivec4(0, 1, 2, 3), ivec4(count));
}

// A short quad repeats its last index, so that nothing past the row is read.
ivec4 quad_indices(int index, int count) {
    return index + min(ivec4(0, 1, 2, 3), count - 1);
}

// What lies past the row becomes 0.
#define LOAD_SCALARS(array, at, count) \
    mix(QUAD(0), QUAD(array[at.x], array[at.y], array[at.z], array[at.w]), is_among_first(count))
