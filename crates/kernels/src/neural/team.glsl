// Teams: TEAM_SIZE invocations of a group that share the steps of one job, such as a row's sum.
//
// Neighbouring invocations should read neighbouring memory. So a team's members are neighbours when
// the steps of a job are (STEPS_ARE_ADJACENT), and otherwise the teams are interleaved. Results are
// combined in a fixed tree, so they are the same on every run.
#pragma once

layout(local_size_x = GROUP_SIZE) in;

#define TEAMS (GROUP_SIZE / TEAM_SIZE)
#if STEPS_ARE_ADJACENT
#define MEMBER_STRIDE 1
#define TEAM_STRIDE TEAM_SIZE
#else
#define MEMBER_STRIDE TEAMS
#define TEAM_STRIDE 1
#endif

uniform int jobs;

struct Member {
    // From 0 to TEAM_SIZE - 1.
    int rank;
    int job;
    // The last group's spare teams repeat the last job, since they must reach every barrier.
    bool is_spare;
};

Member this_member() {
    int local = int(gl_LocalInvocationID.x);
    int job = int(gl_WorkGroupID.x) * TEAMS + local / TEAM_STRIDE % TEAMS;
    return Member(local / MEMBER_STRIDE % TEAM_SIZE, min(job, jobs - 1), job >= jobs);
}

// team_sum and team_max give their result to every member. The whole group must call them.
#if TEAM_SIZE == 1

vec4 team_sum(Member member, vec4 values) {
    return values;
}

uvec4 team_max(Member member, uvec4 values) {
    return values;
}

#else

shared uvec4 partials[GROUP_SIZE];

uvec4 team_combine(Member member, uvec4 bits, bool is_sum) {
    int local = int(gl_LocalInvocationID.x);
    partials[local] = bits;
    for (int reach = TEAM_SIZE / 2; reach > 0; reach /= 2) {
        memoryBarrierShared();
        barrier();
        if (member.rank < reach) {
            uvec4 other = partials[local + reach * MEMBER_STRIDE];
            if (is_sum) bits = floatBitsToUint(uintBitsToFloat(bits) + uintBitsToFloat(other));
            else bits = max(bits, other);
            partials[local] = bits;
        }
    }
    memoryBarrierShared();
    barrier();
    uvec4 result = partials[local - member.rank * MEMBER_STRIDE];
    // The next call overwrites what this one has just read.
    memoryBarrierShared();
    barrier();
    return result;
}

vec4 team_sum(Member member, vec4 values) {
    return uintBitsToFloat(team_combine(member, floatBitsToUint(values), true));
}

uvec4 team_max(Member member, uvec4 values) {
    return team_combine(member, values, false);
}

#endif

// The same, and over the four components too.
float team_total(Member member, vec4 values) {
    vec4 totals = team_sum(member, values);
    return (totals.x + totals.y) + (totals.z + totals.w);
}

uint team_greatest(Member member, uvec4 values) {
    uvec4 greatest = team_max(member, values);
    return max(max(greatest.x, greatest.y), max(greatest.z, greatest.w));
}
