#include "ik/frames.h"

sinew_transform sn_model_frame(sn_rig rig, int32_t bone) {
    return sn_frame_within(rig, SINEW_NONE, bone);
}

sinew_vec3 sn_pivot_axis(const sinew_mesh *mesh, int32_t bone, sinew_vec3 axis) {
    sn_rig rig = sn_resting_rig(mesh);
    sinew_transform frame = sn_model_frame(rig, bone);
    return sn_axis_past(sn_rotate(sn_inverse(frame.rotation), sn_unit(axis)),
                        sn_times(frame.scale, sn_local_in(rig, bone).scale));
}

void sn_put_translation(sinew_posing *posing, int32_t bone, sinew_vec3 t) {
    if (!isfinite(t.x + t.y + t.z)) return;
    sn_rig rig = sn_posed_rig(posing);
    if (posing->weight < 1) t = sn_lerp(sn_local_in(rig, bone).translation, t, posing->weight);
    uint32_t slot = rig.skeleton->slots[bone];
    sn_write_channel(posing->pose->groups, slot, SN_TRANSLATION, (float[]){t.x, t.y, t.z});
    posing->pose->live[slot / SN_LANES] |= SN_TRANSLATION_BIT;
}

bool sn_is_above(sn_rig rig, int32_t above, int32_t bone) {
    if (bone == above) return false;
    while (bone > above) bone = sn_parent_in(rig, bone);
    return bone == above;
}

sinew_result sn_check_bone(const sinew_mesh *mesh, sinew_skeleton_bone bone, sinew_error *error) {
    const sn_bones *bones = &mesh->skeleton->bones;
    if (!sn_index_below(bone.index, bones->count))
        return FAIL(error, NOT_FOUND, "the skeleton has no bone %d", bone.index);
    if (mesh->binding.from_skeleton[bone.index] == SINEW_NONE)
        return FAIL(error, NOT_FOUND, "the mesh lacks bone \"%s\"", bones->items[bone.index].name);
    return SINEW_OK;
}

sinew_result sn_check_above(sn_rig rig, int32_t above, int32_t bone, sinew_error *error) {
    if (sn_is_above(rig, above, bone)) return SINEW_OK;
    return FAIL(error, MISMATCH, "bone \"%s\" does not hang below \"%s\"", sn_name_in(rig, bone),
                sn_name_in(rig, above));
}

sinew_result sn_check_bone_count(uint32_t count, sinew_error *error) {
    if (count <= SINEW_MAX_IK_BONES) return SINEW_OK;
    return FAIL(error, LIMIT, "%u bones are over the limit of %d", count, SINEW_MAX_IK_BONES);
}

sinew_result sn_check_range(float value, double min, double max, const char *what,
                            sinew_error *error) {
    if (value >= (float)min && value <= (float)max) return SINEW_OK;
    return FAIL(error, INVALID_ARGUMENT, "%s is %g, but must be from %g to %g", what, (double)value,
                min, max);
}

sinew_result sn_check_finite(const void *floats, size_t count, const char *what,
                             sinew_error *error) {
    return sn_all_finite(floats, count) ? SINEW_OK
                                        : FAIL(error, INVALID_ARGUMENT, "%s is not finite", what);
}
