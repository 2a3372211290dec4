// The user's expression as a function. Include this first, so that the expression can name nothing
// of the kernel's: only its elements, their index and its own parameters.
#if PARAMETER_COUNT > 0
uniform uint parameter_bits[PARAMETER_COUNT];
#endif
#if BUFFER_QUADS > 0
layout(std140) uniform BufferParameters { uvec4 buffer_bits[BUFFER_QUADS]; };
#endif

RESULT evaluate_one(uint x_bits, uint y_bits, uint i) {
    ELEMENTS
    PARAMETERS
    return RESULT(EXPRESSION);
}
