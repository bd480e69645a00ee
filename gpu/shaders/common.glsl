// What both shaders see. layout.h describes the buffers.
#include "layout.h"

// As sgpu_constants.
layout(constant_id = 1) const uint BONES = 1u;
layout(constant_id = 2) const uint JOINTS = 1u;
layout(constant_id = 3) const uint GROUP_CHARACTERS = 1u;
layout(constant_id = 4) const uint ROUNDS = 0u;
layout(constant_id = 5) const uint OUTPUTS = 0u;
layout(constant_id = 6) const uint POSES = 0u;

// As sgpu_push.
layout(push_constant) uniform Push {
    uint count;
    uint ancestors, joint_bones, inverse_binds;
    uint vertices, vertex_count, influences, offsets, morph_count;
} push;

layout(binding = BINDING_TABLES, std430) readonly buffer TableQuads { uvec4 table_quads[]; };
layout(binding = BINDING_TABLES, std430) readonly buffer TablePairs { uvec2 table_pairs[]; };
layout(binding = BINDING_TABLES, std430) readonly buffer TableWords { uint table_words[]; };

bool writes(uint output_number) {
    return (OUTPUTS >> output_number & 1u) != 0u;
}
