// The plain copy that sum and scan are measured against: one ELEMENT to an invocation.
layout(local_size_x = 128) in;

layout(std430, binding = 0) readonly buffer From { ELEMENT from[]; };
layout(std430, binding = 1) writeonly buffer To { ELEMENT to[]; };
uniform uint count;

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i < count) to[i] = from[i];
}
