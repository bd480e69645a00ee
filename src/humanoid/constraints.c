#include "base/motion_maths.h"
#include "humanoid/secondary.h"
#include "pose/pose.h"

/* It works in the frame of the nearest bone above both, as those further up change nothing. */
static sinew_quat aimed(const sinew_posing *posing, const sinew_constraint *constraint,
                        sinew_quat rest) {
    const sinew_mesh *mesh = posing->blender->mesh;
    sinew_quat parent = {0, 0, 0, 1};
    sinew_vec3 own = sn_local_of(mesh, posing->pose, constraint->bone).translation,
               source = {0, 0, 0};
    int32_t mine = mesh->bones.items[constraint->bone.index].parent,
            theirs = constraint->source.index;
    while (mine != theirs) {
        sinew_transform local =
            sn_local_of(mesh, posing->pose, (sinew_mesh_bone){mine > theirs ? mine : theirs});
        if (mine > theirs) {
            own = sn_point_in(&local, own);
            parent = sn_product(local.rotation, parent);
            mine = mesh->bones.items[mine].parent;
        } else {
            source = sn_point_in(&local, source);
            theirs = mesh->bones.items[theirs].parent;
        }
    }
    return sn_product(sn_arc(sn_unit(sn_rotate(rest, constraint->axis)),
                             sn_unit(sn_rotate(sn_inverse(parent), sn_subtract(source, own)))),
                      rest);
}

static sinew_quat goal_of(const sinew_posing *posing, const sinew_constraint *constraint,
                          sinew_quat rest) {
    if (constraint->kind == SINEW_CONSTRAINT_AIM) return aimed(posing, constraint, rest);
    const sinew_mesh *mesh = posing->blender->mesh;
    sinew_quat now = sn_local_of(mesh, posing->pose, constraint->source).rotation,
               back = sn_inverse(mesh->bones.items[constraint->source.index].reference.rotation);
    if (constraint->kind == SINEW_CONSTRAINT_ROTATION)
        return sn_product(rest, sn_product(back, now));
    sinew_quat change = sn_product(sn_product(sn_inverse(rest), sn_product(now, back)), rest);
    sinew_vec3 axis = sn_unit(constraint->axis);
    return sn_product(rest, sn_product(sn_arc(sn_rotate(change, axis), axis), change));
}

void sn_run_constraints(sinew_posing *posing) {
    const sinew_mesh *mesh = posing->blender->mesh;
    for (uint32_t i = 0; mesh->avatar && i < mesh->avatar->own.constraint_count; i++) {
        const sinew_constraint *constraint = mesh->avatar->ordered_constraints[i];
        if (!sn_is_animated(posing, constraint->bone) ||
            !sn_is_animated(posing, constraint->source))
            continue;
        sinew_quat rest = mesh->bones.items[constraint->bone.index].reference.rotation,
                   goal = goal_of(posing, constraint, rest);
        sn_set_rotation(posing, constraint->bone,
                        constraint->weight == 1 ? sinew_quat_normalize(goal)
                                                : sinew_quat_slerp(rest, goal, constraint->weight));
    }
}

void sinew_pose_apply_constraints(sinew_pose *pose) {
    if (!pose || sn_pose_is_additive(pose)) return;
    sn_blender blender = {.mesh = pose->mesh};
    uint64_t mode = sinew_float_mode_enter();
    sn_run_constraints(&(sinew_posing){&blender, &pose->locals, .weight = 1});
    sinew_float_mode_leave(mode);
}
