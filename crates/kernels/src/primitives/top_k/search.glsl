// The search for the threshold, which is the key of the last score that is taken. It is found one
// byte at a time, from the top. A uniform block leaves all four storage blocks free.
layout(std140, binding = 0) uniform Search {
    // The bytes that are known so far.
    uint threshold;
    // How many of the keys that start with those bytes are taken.
    uint wanted;
};

// Where the byte that is being found lies in a key.
uniform uint shift;

const uint BINS = 256u;

uint known_bits() {
    return 0xffffff00u << shift;
}
