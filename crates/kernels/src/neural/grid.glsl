// Which tile of the output an invocation makes.
//
// A group makes LOCAL_SIZE_X by LOCAL_SIZE_Y tiles, but is declared as one row. A GPU fills its
// lanes either way, while llvmpipe computes one row at a time and idles the lanes past its end.
#pragma once

layout(local_size_x = GROUP_SIZE) in;

ivec3 tile_id() {
    int local = int(gl_LocalInvocationID.x);
    ivec3 corner = ivec3(gl_WorkGroupID) * ivec3(LOCAL_SIZE_X, LOCAL_SIZE_Y, 1);
    return corner + ivec3(local % LOCAL_SIZE_X, local / LOCAL_SIZE_X, 0);
}
