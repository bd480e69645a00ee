#include "rig/bone_set.h"

#include "rig/groups.h"

static sinew_result fill(sinew_bone_set *set, const sinew_mesh_bone *bones, uint32_t bone_count,
                         sinew_error *error) {
    const sinew_mesh *mesh = set->mesh;
    sn_arena *arena = &set->asset.arena;
    ALLOCATE(set->wanted, arena, sn_channel_bits_size(sn_mesh_group_count(mesh)), error);
    ALLOCATE(set->lanes, arena, sn_mesh_group_count(mesh), error);
    ALLOCATE(set->to_mesh, arena, mesh->bones.count, error);
    ALLOCATE(set->from_mesh, arena, mesh->bones.count, error);

    int32_t *required = set->from_mesh; /* Flags first, indices afterwards. */
    required[0] = true;
    for (uint32_t i = 0; i < bone_count; i++) {
        if (!sn_index_below(bones[i].index, mesh->bones.count))
            return FAIL(error, NOT_FOUND, "bones[%u]: the mesh has no bone %d", i, bones[i].index);
        required[bones[i].index] = true;
    }
    for (uint32_t i = 0; i < mesh->socket_count; i++) required[mesh->sockets[i].bone.index] = true;
    for (uint32_t i = mesh->bones.count - 1; i > 0; i--)
        required[mesh->bones.items[i].parent] |= required[i];

    for (int32_t i = 0; i < (int32_t)mesh->bones.count; i++) {
        if (!required[i]) {
            set->from_mesh[i] = SINEW_NONE;
            continue;
        }
        set->from_mesh[i] = (int32_t)set->count;
        set->to_mesh[set->count++] = i;
        uint32_t slot = sn_mesh_slot(mesh, (sinew_mesh_bone){i});
        set->wanted[slot / SN_LANES] = SN_ALL_CHANNELS;
        set->lanes[slot / SN_LANES] |= sn_lane_bit(slot);
    }
    return SINEW_OK;
}

sinew_result sinew_bone_set_create(const sinew_mesh *mesh, const sinew_mesh_bone *bones,
                                   uint32_t bone_count, sinew_bone_set **out, sinew_error *error) {
    REQUIRE_OUT(out, error);
    REQUIRE(mesh, error);
    REQUIRE_ARRAY(bones, bone_count, error);
    sinew_bone_set *set = sn_asset_create(sn_asset_allocator(mesh), sizeof *set);
    if (!set) return FAIL_MEMORY(error);
    set->mesh = sinew_mesh_retain(mesh);
    sinew_result result = fill(set, bones, bone_count, error);
    if (result) sinew_bone_set_release(set);
    *out = result ? NULL : set;
    return result;
}

sinew_bone_set *sinew_bone_set_retain(const sinew_bone_set *set) {
    return sn_asset_retain(set);
}

void sinew_bone_set_release(const sinew_bone_set *set) {
    if (!sn_asset_drop(set)) return;
    sinew_mesh_release(set->mesh);
    sn_asset_free(set);
}

uint32_t sinew_bone_set_count(const sinew_bone_set *set) {
    return set->count;
}

sinew_mesh_bone sinew_compact_to_mesh(const sinew_bone_set *set, sinew_compact_bone bone) {
    return (sinew_mesh_bone){sn_map_index(set->to_mesh, set->count, bone.index)};
}

sinew_compact_bone sinew_compact_from_mesh(const sinew_bone_set *set, sinew_mesh_bone bone) {
    return (sinew_compact_bone){sn_map_index(set->from_mesh, set->mesh->bones.count, bone.index)};
}

sinew_skeleton_bone sinew_compact_to_skeleton(const sinew_bone_set *set, sinew_compact_bone bone) {
    return sinew_mesh_to_skeleton(set->mesh, sinew_compact_to_mesh(set, bone));
}

sinew_compact_bone sinew_compact_from_skeleton(const sinew_bone_set *set,
                                               sinew_skeleton_bone bone) {
    return sinew_compact_from_mesh(set, sinew_mesh_from_skeleton(set->mesh, bone));
}
