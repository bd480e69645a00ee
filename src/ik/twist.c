/* Shares a joint's twist out along its limb, so that the skin does not pinch at the joint. */
#include "ik/solvers.h"

/* Along the bone that ends at the source, or for bones below it, along the one that starts there.
 */
static sinew_vec3 limb_axis(const sinew_mesh *mesh, int32_t source, int32_t first) {
    sn_rig rig = sn_resting_rig(mesh);
    sinew_vec3 place = sn_model_frame(rig, source).translation, axis = SN_ZERO;
    if (!sn_is_above(rig, source, first)) {
        for (int32_t bone = source; bone != SINEW_NONE && sn_is_zero(axis);) {
            bone = sn_parent_in(rig, bone);
            axis = sn_subtract(place, sn_model_frame(rig, bone).translation);
        }
        return axis;
    }
    for (uint32_t i = 0; i < mesh->bones.count; i++) {
        int32_t bone = mesh->binding.to_skeleton[i];
        if (sn_parent_in(rig, bone) != source) continue;
        sinew_vec3 way = sn_subtract(sn_model_frame(rig, bone).translation, place);
        if (sn_norm(way) > sn_norm(axis)) axis = way;
    }
    return axis;
}

sinew_result sn_prepare_twist(const sinew_mesh *mesh, const sinew_twist_desc *desc, sn_twist *twist,
                              sinew_error *error) {
    sn_rig rig = sn_resting_rig(mesh);
    int32_t source = desc->source.index;
    TRY(sn_check_bone(mesh, desc->source, error));
    if (!desc->bones || !desc->bone_count)
        return FAIL(error, INVALID_ARGUMENT, "there are no bones");
    TRY(sn_check_bone_count(desc->bone_count, error));
    TRY(sn_check_finite(&desc->axis, 3, "the axis", error));
    for (uint32_t i = 0; i < desc->bone_count; i++) {
        TRY(sn_check_bone(mesh, desc->bones[i].bone, error));
        TRY(sn_check_range(desc->bones[i].share, -2, 2, "a share", error));
        if (desc->bones[i].bone.index == source)
            return FAIL(error, MISMATCH, "\"%s\" is the source, so it takes no share",
                        sn_name_in(rig, source));
    }
    sinew_vec3 axis =
        sn_is_zero(desc->axis) ? limb_axis(mesh, source, desc->bones->bone.index) : desc->axis;
    if (sn_is_zero(axis))
        return FAIL(error, MISMATCH, "the limb at \"%s\" has no length, so give its axis",
                    sn_name_in(rig, source));
    twist->source = desc->source;
    twist->axis = sn_pivot_axis(mesh, source, axis);
    twist->count = desc->bone_count;
    for (uint32_t i = 0; i < desc->bone_count; i++) {
        int32_t bone = desc->bones[i].bone.index, next = source;
        while (next != SINEW_NONE && sn_parent_in(rig, next) != bone)
            next = sn_parent_in(rig, next);
        twist->bones[i] =
            (sn_twist_bone){{bone}, next, sn_pivot_axis(mesh, bone, axis), desc->bones[i].share};
    }
    return SINEW_OK;
}

/* Keeps a child where it is while its parent turns. */
static void hold_still(sinew_posing *posing, int32_t child, sinew_quat turn, sinew_vec3 scale) {
    sinew_transform local = sn_local_in(sn_posed_rig(posing), child);
    sinew_quat back = sn_inverse(sn_turn_past(turn, scale));
    sn_put_translation(posing, child, sn_rotate(back, local.translation));
    sn_put_rotation(posing, child, sn_renormalized(sn_product(back, local.rotation)));
}

void sn_spread_twist(sinew_posing *posing, const sn_twist *twist) {
    sn_rig rig = sn_posed_rig(posing), resting = sn_resting_rig(posing->blender->mesh);
    sinew_quat turn = sn_product(sn_inverse(sn_local_in(resting, twist->source.index).rotation),
                                 sn_local_in(rig, twist->source.index).rotation);
    double angle = sn_wrap_angle(2 * sn_atan2(sn_dot(sn_axis_of(turn), twist->axis), turn.w));
    for (const sn_twist_bone *own = twist->bones; own < twist->bones + twist->count; own++) {
        if (!sinew_posing_has(posing, own->bone)) continue;
        bool in_line = own->next != SINEW_NONE;
        sinew_transform local = sn_local_in(in_line ? rig : resting, own->bone.index);
        turn = sinew_quat_from_axis_angle(own->axis, angle * own->share);
        sn_put_rotation(posing, own->bone.index, sn_renormalized(sn_product(local.rotation, turn)));
        if (in_line) hold_still(posing, own->next, turn, local.scale);
    }
}

static sinew_result solve(sinew_posing *posing, const void *desc, sinew_error *error) {
    sn_twist twist;
    TRY(sn_prepare_twist(posing->blender->mesh, desc, &twist, error));
    if (posing->weight > 0) sn_spread_twist(posing, &twist);
    return SINEW_OK;
}

sinew_result sinew_pose_spread_twist(sinew_pose *pose, const sinew_twist_desc *desc, float weight,
                                     sinew_error *error) {
    REQUIRE_DESC(desc, error);
    return sn_solve_pose(pose, solve, desc, weight, error);
}
