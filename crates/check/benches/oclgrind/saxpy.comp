layout(local_size_x = 64) in;
layout(std430) readonly buffer X { float x[]; };
layout(std430) buffer Y { float y[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    y[i] = 2.0 * x[i] + y[i];
}
