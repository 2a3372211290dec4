// Squares a matrix with as many rows and columns as the launch.
layout(local_size_x = 8, local_size_y = 8) in;
layout(std430) readonly buffer X { float x[]; };
layout(std430) writeonly buffer Y { float y[]; };
shared float left[8][8], right[8][8];

void main() {
    uint size = gl_NumWorkGroups.x * 8u;
    uint column = gl_GlobalInvocationID.x, row = gl_GlobalInvocationID.y;
    uint tx = gl_LocalInvocationID.x, ty = gl_LocalInvocationID.y;
    float sum = 0.0;
    for (uint start = 0u; start < size; start += 8u) {
        left[ty][tx] = x[row * size + start + tx];
        right[ty][tx] = x[(start + ty) * size + column];
        barrier();
        for (uint k = 0u; k < 8u; k++) sum += left[ty][k] * right[k][tx];
        barrier();
    }
    y[row * size + column] = sum;
}
