/* Resolves a caller's descriptor. */
#include "clip/format.h"
#include "rig/groups.h"
#include "rig/mesh.h"

static sinew_result find_ground(const sinew_mesh *mesh, sn_clip_parts *parts, sn_arena *scratch,
                                sinew_error *error) {
    if (!mesh || mesh->binding.plain) return SINEW_OK;
    sinew_transform *ground;
    ALLOCATE(ground, scratch, mesh->skeleton->bones.count, error);
    for (uint32_t i = 0; i < mesh->skeleton->bones.count; i++)
        ground[i] = sn_read_transform(mesh->binding.hierarchy.rest, mesh->skeleton->slots[i]);
    parts->ground = ground;
    return SINEW_OK;
}

static sinew_result find_lengths(const float *given, sn_clip_parts *parts, sn_arena *scratch,
                                 sinew_error *error) {
    const sinew_skeleton *skeleton = parts->skeleton;
    float *lengths;
    ALLOCATE(lengths, scratch, skeleton->group_count * SN_LANES, error);
    for (uint32_t i = 0; i < skeleton->bones.count; i++) {
        sinew_bone bone = skeleton->bones.items[i];
        if (parts->ground) bone.reference = parts->ground[i];
        float length = lengths[skeleton->slots[i]] = given ? given[i] : sn_bone_length(&bone);
        if (!isfinite(length) || length < 0)
            return FAIL(error, BAD_DATA, "bone_lengths[%u] is not a length", i);
    }
    parts->lengths = lengths;
    return SINEW_OK;
}

static sinew_result create(const sinew_clip_desc *desc, const sinew_skeleton *skeleton,
                           sn_arena *scratch, sinew_clip **out, sinew_error *error) {
    sn_clip_parts parts = {.skeleton = skeleton,
                           .name = desc->name,
                           .tracks = desc->tracks,
                           .track_count = desc->track_count,
                           .additive = desc->additive,
                           .duration = desc->duration};
    TRY(find_ground(desc->mesh, &parts, scratch, error));
    TRY(find_lengths(desc->bone_lengths, &parts, scratch, error));
    return sn_clip_build(&parts, out, error);
}

sinew_result sinew_clip_create(const sinew_clip_desc *desc, sinew_clip **out, sinew_error *error) {
    REQUIRE_OUT(out, error);
    REQUIRE_DESC(desc, error);
    REQUIRE_ARRAY(desc->tracks, desc->track_count, error);
    if (!desc->mesh == !desc->skeleton)
        return FAIL(error, INVALID_ARGUMENT, "a clip needs either a mesh or a skeleton");
    const sinew_skeleton *skeleton = desc->mesh ? desc->mesh->skeleton : desc->skeleton;
    sn_work work = sn_work_begin(sn_asset_allocator(skeleton));
    TRY_AT(sn_work_end(&work, create(desc, skeleton, &work.scratch, out, error)), error,
           "clip \"%s\"", desc->name ? desc->name : "");
    return SINEW_OK;
}
