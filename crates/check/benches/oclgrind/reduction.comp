layout(local_size_x = 128) in;
layout(std430) readonly buffer X { float x[]; };
layout(std430) writeonly buffer Y { float y[]; };
shared float sums[128];

void main() {
    uint t = gl_LocalInvocationID.x;
    sums[t] = x[gl_GlobalInvocationID.x];
    barrier();
    for (uint stride = 64u; stride > 0u; stride >>= 1u) {
        if (t < stride) sums[t] += sums[t + stride];
        barrier();
    }
    if (t == 0u) y[gl_WorkGroupID.x] = sums[0];
}
