// Morphs and skins. A thread is one vertex of one character.
#version 450
#extension GL_GOOGLE_include_directive : require

#include "common.glsl"

layout(local_size_x = SKIN_GROUP_SIZE) in;

layout(binding = BINDING_PLANS, std430) readonly buffer Plans { float plan_floats[]; };
layout(binding = BINDING_OUTPUTS + 1, std430) readonly buffer Skin { vec4 skin_rows[]; };
layout(binding = BINDING_OUTPUTS + 2, std430) writeonly buffer Positions { float positions[]; };
layout(binding = BINDING_OUTPUTS + 3, std430) writeonly buffer Normals { float normals[]; };

void main() {
    uint character = gl_WorkGroupID.y;
    uint vertex = gl_GlobalInvocationID.x;
    if (vertex >= push.vertex_count) return;

    // As sgpu_vertex. A vertex's lists end where the next one's start.
    uint at = push.vertices + 2u * vertex;
    uvec4 first = table_quads[at], second = table_quads[at + 1u];
    vec3 position = uintBitsToFloat(first.xyz), normal = uintBitsToFloat(second.xyz);

    uint weights = 4u * push.count + character * push.morph_count;
    for (uint i = second.w, end = table_quads[at + 3u].w; i < end; i++) {
        uvec4 offset = table_quads[push.offsets + 2u * i];
        float weight = plan_floats[weights + offset.w];
        if (abs(weight) <= WEIGHT_EPSILON) continue;
        position += uintBitsToFloat(offset.xyz) * weight;
        normal += uintBitsToFloat(table_quads[push.offsets + 2u * i + 1u].xyz) * weight;
    }

    mat3x4 m = mat3x4(0);
    for (uint i = first.w, end = table_quads[at + 2u].w; i < end; i++) {
        uvec2 influence = table_pairs[push.influences + i];
        uint row = 3u * (character * JOINTS + influence.x);
        m += mat3x4(skin_rows[row], skin_rows[row + 1u], skin_rows[row + 2u]) *
             uintBitsToFloat(influence.y);
    }

    position = vec4(position, 1) * m;
    normal = vec4(normal, 0) * m;
    uint out_at = 3u * (character * push.vertex_count + vertex);
    for (uint i = 0u; i < 3u; i++) {
        if (writes(2u)) positions[out_at + i] = position[i];
        if (writes(3u)) normals[out_at + i] = normal[i];
    }
}
