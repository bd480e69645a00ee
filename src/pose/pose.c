/* A pose's memory, and access to single bones and curves. */
#include "pose/pose.h"

#include "base/maths.h"
#include "pose/blend.h"
#include "rig/groups.h"

static size_t float_count(const sinew_mesh *mesh) {
    return (size_t)mesh->curve_count + mesh->morph_count;
}

size_t sinew_pose_bytes(const sinew_mesh *mesh) {
    return SN_CACHE_LINE + sn_round_up(sizeof(sinew_pose), SN_CACHE_LINE) +
           sn_mesh_group_count(mesh) * sizeof(sn_group) +
           sn_channel_bits_size(sn_mesh_group_count(mesh)) +
           float_count(mesh) * (sizeof(float) + sizeof(bool));
}

sinew_pose *sinew_pose_init(const sinew_mesh *mesh, void *memory, size_t size) {
    if (!mesh || !memory || size < sinew_pose_bytes(mesh)) return NULL;
    memset(memory, 0, sinew_pose_bytes(mesh));
    char *start = (char *)memory + (0 - (uintptr_t)memory) % SN_CACHE_LINE;
    sn_group *groups = (sn_group *)(start + sn_round_up(sizeof(sinew_pose), SN_CACHE_LINE));
    float *floats = (float *)(groups + sn_mesh_group_count(mesh));
    bool *flags = (bool *)(floats + float_count(mesh));

    sinew_pose *pose = (sinew_pose *)start;
    *pose = (sinew_pose){.mesh = mesh,
                         .kernels = sn_kernels_best(),
                         .locals = {groups, (uint8_t *)(flags + float_count(mesh)), NULL},
                         .curves = {floats, flags},
                         .overrides = {floats + mesh->curve_count, flags + mesh->curve_count}};
    sinew_pose_reset(pose);
    return pose;
}

sinew_result sinew_pose_create(const sinew_mesh *mesh, sinew_pose **out, sinew_error *error) {
    REQUIRE_OUT(out, error);
    REQUIRE(mesh, error);
    size_t size = sinew_pose_bytes(mesh);
    /* The memory is aligned already, so the pose lies at its start. */
    *out = sinew_pose_init(mesh, sinew_allocate(sn_asset_allocator(mesh), size, 1), size);
    if (!*out) return FAIL_MEMORY(error);
    (*out)->owned = true;
    sinew_mesh_retain(mesh);
    return SINEW_OK;
}

void sinew_pose_destroy(sinew_pose *pose) {
    if (!pose || !pose->owned) return;
    const sinew_mesh *mesh = pose->mesh;
    sinew_free(sn_asset_allocator(mesh), pose);
    sinew_mesh_release(mesh);
}

sinew_result sinew_pose_set_isa(sinew_pose *pose, sinew_isa isa, sinew_error *error) {
    REQUIRE(pose, error);
    return sn_kernels_select(isa, &pose->kernels, error);
}

const sinew_mesh *sinew_pose_mesh(const sinew_pose *pose) {
    return pose->mesh;
}

bool sinew_pose_is_additive(const sinew_pose *pose) {
    return sn_pose_is_additive(pose);
}

void sinew_pose_reset(sinew_pose *pose) {
    sn_locals_reset(&pose->locals, sn_rest_pose(pose->mesh, false),
                    sn_mesh_group_count(pose->mesh));
    memset(pose->curves.values, 0, pose->mesh->curve_count * sizeof(float));
    memset(pose->curves.present, 0, pose->mesh->curve_count * sizeof(bool));
}

void sn_pose_copy(sinew_pose *to, const sinew_pose *from) {
    sn_locals own = {from->locals.groups, from->locals.live, sn_rest_pose(to->mesh, false)};
    sn_locals_copy(&to->locals, &own, sn_mesh_group_count(to->mesh));
    memmove(to->curves.values, from->curves.values, to->mesh->curve_count * sizeof(float));
    memmove(to->curves.present, from->curves.present, to->mesh->curve_count * sizeof(bool));
}

void sn_copy_overrides(sinew_pose *to, const sinew_pose *from) {
    memcpy(to->overrides.values, from->overrides.values, to->mesh->morph_count * sizeof(float));
    memcpy(to->overrides.present, from->overrides.present, to->mesh->morph_count * sizeof(bool));
}

sinew_transform sn_local_of(const sinew_mesh *mesh, const sn_locals *pose, sinew_mesh_bone bone) {
    if (!sn_index_below(bone.index, mesh->bones.count)) return sinew_transform_identity();
    return sn_read_transform(pose->groups, sn_mesh_slot(mesh, bone));
}

sinew_transform sinew_pose_get_local(const sinew_pose *pose, sinew_mesh_bone bone) {
    return sn_local_of(pose->mesh, &pose->locals, bone);
}

/* Composing is not associative under non-uniform scale, so it has to run from the root down. With
 * no room for the whole chain, this finds a stretch of it at a time. */
sinew_transform sn_model_of(const sinew_mesh *mesh, const sn_locals *pose, sinew_mesh_bone bone) {
    enum { STRETCH = 256 };
    sinew_transform model = sinew_transform_identity();
    if (!sn_index_below(bone.index, mesh->bones.count)) return model;
    for (int32_t done = SINEW_NONE; done != bone.index;) {
        int32_t chain[STRETCH];
        uint32_t length = 0;
        for (int32_t at = bone.index; at != done; at = mesh->bones.items[at].parent)
            chain[length++ % STRETCH] = at;
        for (uint32_t i = 0; i < sn_min_u32(length, STRETCH); i++) {
            done = chain[(length - 1 - i) % STRETCH];
            model =
                sinew_transform_compose(model, sn_local_of(mesh, pose, (sinew_mesh_bone){done}));
        }
    }
    return model;
}

sinew_transform sinew_pose_get_model(const sinew_pose *pose, sinew_mesh_bone bone) {
    uint64_t mode = sinew_float_mode_enter();
    sinew_transform model = sn_model_of(pose->mesh, &pose->locals, bone);
    sinew_float_mode_leave(mode);
    return model;
}

sinew_result sinew_pose_set_local(sinew_pose *pose, sinew_mesh_bone bone, sinew_transform local,
                                  sinew_error *error) {
    REQUIRE(pose, error);
    if (!sn_index_below(bone.index, pose->mesh->bones.count))
        return FAIL(error, NOT_FOUND, "the mesh has no bone %d", bone.index);
    TRY_AT(sn_transform_check(&local, error), error, "bone \"%s\"",
           pose->mesh->bones.items[bone.index].name);
    uint64_t mode = sinew_float_mode_enter();
    local.rotation = sn_quat_make_unit(local.rotation);
    sinew_float_mode_leave(mode);
    uint32_t slot = sn_mesh_slot(pose->mesh, bone);
    sn_write_transform(pose->locals.groups, slot, local);
    pose->locals.live[slot / SN_LANES] = SN_ALL_CHANNELS;
    return SINEW_OK;
}

static sinew_result set_value(sn_values values, uint32_t count, const char *what, int32_t index,
                              float value, sinew_error *error) {
    if (!sn_index_below(index, count))
        return FAIL(error, NOT_FOUND, "the mesh has no %s %d", what, index);
    if (!isfinite(value))
        return FAIL(error, INVALID_ARGUMENT, "the value for %s %d is not finite", what, index);
    values.values[index] = value;
    values.present[index] = true;
    return SINEW_OK;
}

bool sinew_pose_get_curve(const sinew_pose *pose, int32_t curve, float *value) {
    bool known = sn_index_below(curve, pose->mesh->curve_count);
    *value = known ? pose->curves.values[curve] : 0;
    return known && pose->curves.present[curve];
}

sinew_result sinew_pose_set_curve(sinew_pose *pose, int32_t curve, float value,
                                  sinew_error *error) {
    REQUIRE(pose, error);
    return set_value(pose->curves, pose->mesh->curve_count, "curve", curve, value, error);
}

void sn_morph_weights(const sinew_mesh *mesh, sn_values curves, const sn_values *overrides,
                      float *weights) {
    for (uint32_t i = 0; i < mesh->morph_count; i++) {
        uint32_t curve = mesh->morph_curves[i];
        weights[i] = curves.present[curve] ? curves.values[curve] : mesh->morphs[i].default_weight;
    }
    if (mesh->avatar) sn_add_expressions(mesh, curves.values, curves.present, weights);
    for (uint32_t i = 0; overrides && i < mesh->morph_count; i++) {
        if (overrides->present[i]) weights[i] = overrides->values[i];
    }
}

void sinew_pose_morph_weights(const sinew_pose *pose, float *weights) {
    uint64_t mode = sinew_float_mode_enter();
    sn_morph_weights(pose->mesh, pose->curves, &pose->overrides, weights);
    sinew_float_mode_leave(mode);
}

sinew_result sinew_pose_override_morph(sinew_pose *pose, int32_t morph, float weight,
                                       sinew_error *error) {
    REQUIRE(pose, error);
    return set_value(pose->overrides, pose->mesh->morph_count, "morph", morph, weight, error);
}

void sinew_pose_clear_morph_override(sinew_pose *pose, int32_t morph) {
    if (sn_index_below(morph, pose->mesh->morph_count)) pose->overrides.present[morph] = false;
}
