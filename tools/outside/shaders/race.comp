// Wrong on purpose: every invocation adds to one word, with no atomic.
layout(local_size_x = 64) in;
layout(std430) buffer Total { uint total; };

void main() {
    total += gl_GlobalInvocationID.x;
}
