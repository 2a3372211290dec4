// Divides `count` elements among invocations, which take TILE_X each, in quads of four.
//
// With IN_QUADS, the arrays start and end on a quad, and each quad is one 16-byte access. Without
// it they may start and end anywhere, and the last quad may be short.
layout(local_size_x = LOCAL_SIZE_X) in;

uniform uint count;

const uint GROUP_SIZE = uint(LOCAL_SIZE_X);
const uint TILE_QUADS = uint(TILE_X) / 4u;
const uint GROUP_QUADS = GROUP_SIZE * TILE_QUADS;

uint quad_count() {
    return (count + 3u) / 4u;
}

uvec4 indices_of(uint quad) {
    return 4u * quad + uvec4(0u, 1u, 2u, 3u);
}

// Where order does not matter, neighbouring invocations take neighbouring quads, as memory likes:
// for (uint quad = strided_start(); quad < strided_end(); quad += GROUP_SIZE)
uint strided_start() {
    return gl_WorkGroupID.x * GROUP_QUADS + gl_LocalInvocationID.x;
}

uint strided_end() {
    return min((gl_WorkGroupID.x + 1u) * GROUP_QUADS, quad_count());
}

// Where it does, each invocation takes one run of quads:
// for (uint quad = run_start(); quad < run_end(); quad++)
uint run_start() {
    return gl_GlobalInvocationID.x * TILE_QUADS;
}

uint run_end() {
    return min(run_start() + TILE_QUADS, quad_count());
}

// Declare an array as `WORDS name[]`, and its offset as a uniform.
#if IN_QUADS

#define WORDS uvec4
#define LOAD_QUAD(words, offset, quad) words[offset + quad]
#define STORE_QUAD(words, offset, quad, value) words[offset + quad] = value

bvec4 is_present(uint quad) {
    return bvec4(true);
}

#else

#define WORDS uint
// A short quad repeats its last element.
#define LOAD_WORD(words, offset, quad, lane) words[offset + min(4u * quad + lane, count - 1u)]
#define LOAD_QUAD(words, offset, quad) uvec4( \
    LOAD_WORD(words, offset, quad, 0u), LOAD_WORD(words, offset, quad, 1u), \
    LOAD_WORD(words, offset, quad, 2u), LOAD_WORD(words, offset, quad, 3u))
#define STORE_QUAD(words, offset, quad, value) \
    for (uint lane = 0u; lane < 4u; lane++) \
        if (4u * quad + lane < count) words[offset + 4u * quad + lane] = value[lane]

// Which elements of a quad exist.
bvec4 is_present(uint quad) {
    return lessThan(indices_of(quad), uvec4(count));
}

#endif
