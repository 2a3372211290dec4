// The kernels of the .comp files, line for line in OpenCL C.

kernel void saxpy(global const float *x, global float *y) {
    uint i = get_global_id(0);
    y[i] = 2.0f * x[i] + y[i];
}

kernel void reduction(global const float *x, global float *y) {
    local float sums[128];
    uint t = get_local_id(0);
    sums[t] = x[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint stride = 64; stride > 0; stride >>= 1) {
        if (t < stride) sums[t] += sums[t + stride];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (t == 0) y[get_group_id(0)] = sums[0];
}

kernel void matmul(global const float *x, global float *y) {
    local float left[8][8], right[8][8];
    uint size = get_num_groups(0) * 8;
    uint column = get_global_id(0), row = get_global_id(1);
    uint tx = get_local_id(0), ty = get_local_id(1);
    float sum = 0.0f;
    for (uint start = 0; start < size; start += 8) {
        left[ty][tx] = x[row * size + start + tx];
        right[ty][tx] = x[(start + ty) * size + column];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint k = 0; k < 8; k++) sum += left[ty][k] * right[k][tx];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    y[row * size + column] = sum;
}
