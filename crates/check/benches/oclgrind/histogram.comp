// Touches the same 1 KiB however many invocations there are.
layout(local_size_x = 64) in;
layout(std430) buffer Y { uint y[]; };

void main() {
    atomicAdd(y[gl_GlobalInvocationID.x & 255u], 1u);
}
