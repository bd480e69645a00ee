// From plans to matrices. A thread is one bone of one character, and a workgroup holds a few whole
// characters, so that their matrices stay in shared memory until they leave in one unbroken run.
#version 450
#extension GL_GOOGLE_include_directive : require

#include "common.glsl"
#include "keys.glsl"
#include "plan.glsl"

layout(local_size_x_id = 0) in;

layout(binding = BINDING_GIVEN, std430) readonly buffer Given { vec4 given_rows[]; };
layout(binding = BINDING_OUTPUTS, std430) writeonly buffer Model { vec4 model_rows[]; };
layout(binding = BINDING_OUTPUTS + 1, std430) writeonly buffer Skin { vec4 skin_rows[]; };

const uint NO_BONE = 0xffffffffu;
const uint SHARED_ROWS = 3u * GROUP_CHARACTERS * BONES * POSES + 1u - POSES;
shared vec4 rows[SHARED_ROWS];

// A matrix's rows are GLSL's columns here.
mat3x4 matrix_of(Local local) {
    vec4 q = local.rotation, s = vec4(local.scale, 1);
    vec3 t = local.translation, twice = q.xyz + q.xyz, square = q.xyz * twice, w = q.w * twice;
    float xy = q.x * twice.y, xz = q.x * twice.z, yz = q.y * twice.z;
    return mat3x4(vec4(1.0 - square.y - square.z, xy - w.z, xz + w.y, t.x) * s,
                  vec4(xy + w.z, 1.0 - square.x - square.z, yz - w.x, t.y) * s,
                  vec4(xz - w.y, yz + w.x, 1.0 - square.x - square.y, t.z) * s);
}

vec4 row_times(vec4 row, mat3x4 m) {
    return m * row.xyz + vec4(0, 0, 0, row.w);
}

void share(uint thread, mat3x4 m) {
    for (uint row = 0u; row < 3u; row++) rows[3u * thread + row] = m[row];
}

// Each round doubles the run of ancestors in a bone's product, so 16 levels take four.
void pose_group(uint first, uint count) {
    uint thread = gl_LocalInvocationID.x, member = thread / BONES, bone = thread % BONES;
    bool chains = false;
    mat3x4 m = mat3x4(0);
    if (member < count) {
        uvec4 header = plans[first + member];
        chains = header.y != GIVEN;
        if (chains) {
            m = matrix_of(run_plan(header, bone));
        } else {
            uint at = 3u * (header.x * BONES + bone);
            m = mat3x4(given_rows[at], given_rows[at + 1u], given_rows[at + 2u]);
        }
        share(thread, m);
    }
    barrier();
    for (uint round = 0u; round < ROUNDS; round++) {
        uint ancestor = chains ? table_words[push.ancestors + round * BONES + bone] : NO_BONE;
        chains = ancestor != NO_BONE;
        if (chains) {
            uint at = 3u * (member * BONES + ancestor);
            m = mat3x4(row_times(rows[at], m), row_times(rows[at + 1u], m),
                       row_times(rows[at + 2u], m));
        }
        barrier();
        if (chains) share(thread, m);
        barrier();
    }
}

// Counted from the workgroup's first. A mesh too large to pose has one character to a workgroup.
vec4 model_row(uint first, uint row) {
    return POSES != 0u ? rows[row] : given_rows[3u * BONES * plans[first].x + row];
}

void main() {
    uint first = gl_WorkGroupID.x * GROUP_CHARACTERS;
    uint count = min(GROUP_CHARACTERS, push.count - first);
    if (POSES != 0u) pose_group(first, count);

    uint thread = gl_LocalInvocationID.x, threads = gl_WorkGroupSize.x;
    for (uint i = thread; writes(0u) && i < 3u * BONES * count; i += threads)
        model_rows[3u * BONES * first + i] = model_row(first, i);
    for (uint i = thread; writes(1u) && i < 3u * JOINTS * count; i += threads) {
        uint joint = i / 3u % JOINTS, at = push.inverse_binds + 3u * joint;
        uint bone = i / 3u / JOINTS * BONES + table_words[push.joint_bones + joint];
        mat3x4 bind = mat3x4(uintBitsToFloat(table_quads[at]), uintBitsToFloat(table_quads[at + 1u]),
                             uintBitsToFloat(table_quads[at + 2u]));
        skin_rows[3u * JOINTS * first + i] = row_times(model_row(first, 3u * bone + i % 3u), bind);
    }
}
