/* Each joint turns about the body's up and then tips, so a head stays level where the shortest turn
 * would roll it. Whatever one joint's limit leaves falls to those after it. */
#include "ik/solvers.h"

typedef struct angles {
    double yaw, pitch;
} angles;

static double or_unlimited(float limit) {
    return limit > 0 ? limit : 2 * SINEW_PI;
}

sinew_result sn_prepare_look_at(const sinew_mesh *mesh, sinew_look_at_desc *desc,
                                sinew_error *error) {
    sn_rig rig = sn_resting_rig(mesh);
    if (!desc->joints || !desc->joint_count)
        return FAIL(error, INVALID_ARGUMENT, "there are no joints");
    TRY(sn_check_bone_count(desc->joint_count, error));
    TRY(sn_check_finite(&desc->target, 12, "the target, an axis or the offset", error));
    TRY(sn_check_range(desc->max_yaw, 0, SINEW_PI, "max_yaw", error));
    TRY(sn_check_range(desc->max_pitch, 0, SINEW_PI, "max_pitch", error));
    double sum = 0;
    for (uint32_t i = 0; i < desc->joint_count; i++) {
        const sinew_look_joint *joint = &desc->joints[i];
        TRY(sn_check_bone(mesh, joint->bone, error));
        if (i) TRY(sn_check_above(rig, joint[-1].bone.index, joint->bone.index, error));
        TRY(sn_check_range(joint->share, 0, 1e6, "a share", error));
        TRY(sn_check_range(joint->limit, 0, SINEW_PI, "a limit", error));
        sum += or_unlimited(joint->limit);
    }
    if (desc->max_yaw == 0 && sum < SINEW_PI) desc->max_yaw = (float)sum;
    sinew_transform body = sn_model_frame(rig, sn_parent_in(rig, desc->joints->bone.index)),
                    head = sn_model_frame(rig, desc->joints[desc->joint_count - 1].bone.index);
    desc->forward =
        sn_offset_into(&head, sn_is_zero(desc->forward) ? (sinew_vec3){0, 0, 1} : desc->forward);
    desc->up = sn_offset_into(&body, sn_is_zero(desc->up) ? SN_UP : desc->up);
    desc->offset = sn_offset_into(&head, desc->offset);
    return SINEW_OK;
}

/* From a pivot to the point on the line of sight that is as far from it as the target is. */
static sinew_vec3 sight_from(sinew_vec3 to_eye, sinew_vec3 forward, double distance) {
    double along = sn_dot(to_eye, forward),
           square = along * along - sn_dot(to_eye, to_eye) + distance * distance;
    return sn_add(to_eye, sn_scale(forward, sn_max(0, sqrt(sn_max(0, square)) - along)));
}

static double pitch_of(sinew_vec3 v, sinew_vec3 up) {
    return sn_atan2(sn_dot(v, up), sn_norm(sn_across(v, up)));
}

static double limited(double angle, double limit) {
    return sn_clamp(angle, -limit, limit);
}

/* A target that passes behind the back would throw the head from one limit to the other, so the
 * limits close as it gets there. */
static angles limits_for(const sinew_look_at_desc *desc, angles wanted) {
    angles most = {or_unlimited(desc->max_yaw), or_unlimited(desc->max_pitch)};
    double open =
        most.yaw < SINEW_PI - 1e-3 ? 2 * (SINEW_PI - fabs(wanted.yaw)) / (SINEW_PI - most.yaw) : 1;
    if (open >= 1) return most;
    return (angles){most.yaw * open, sn_min(most.pitch, fabs(wanted.pitch)) * open};
}

static float share_of(const sinew_look_joint *joint) {
    return joint->share > 0 ? joint->share : 1;
}

void sn_look_at(sinew_posing *posing, const sinew_look_at_desc *desc) {
    sn_rig rig = sn_posed_rig(posing);
    const sinew_look_joint *last = desc->joints + desc->joint_count - 1;
    int32_t above = sn_parent_in(rig, desc->joints->bone.index);
    sinew_transform frame = sn_model_frame(rig, above),
                    head = sn_model_frame(rig, last->bone.index);
    sinew_vec3 up = sn_direction(sn_offset_from(&frame, desc->up), SN_UP),
               forward = sn_unit(sn_offset_from(&head, desc->forward)),
               eye = sn_point_in(&head, desc->offset);
    angles most = {0, 0}, done = {0, 0};
    for (const sinew_look_joint *joint = desc->joints; joint <= last; joint++) {
        frame = sn_frame_under(&frame, sn_frame_within(rig, above, joint->bone.index));
        above = joint->bone.index;
        sinew_vec3 to_eye = sn_subtract(eye, frame.translation),
                   to = sn_subtract(desc->target, frame.translation),
                   from = sight_from(to_eye, forward, sn_norm(to));
        sinew_vec3 level = sn_unit(sn_across(from, up)), level_to = sn_unit(sn_across(to, up));
        if (sn_is_zero(to) || sn_is_zero(from)) continue;
        angles wanted = {sn_atan2(sn_dot(sn_cross(level, level_to), up), sn_dot(level, level_to)),
                         pitch_of(to, up) - pitch_of(from, up)};
        if (done.yaw == 0 && done.pitch == 0) most = limits_for(desc, wanted);

        double left = 0, limit = or_unlimited(joint->limit);
        for (const sinew_look_joint *later = joint; later <= last; later++) left += share_of(later);
        double share = share_of(joint) / left;
        angles own = {
            limited((limited(done.yaw + wanted.yaw, most.yaw) - done.yaw) * share, limit),
            limited((limited(done.pitch + wanted.pitch, most.pitch) - done.pitch) * share, limit)};
        done = (angles){done.yaw + own.yaw, done.pitch + own.pitch};

        sinew_vec3 side = sn_direction(sn_cross(sn_is_zero(level) ? level_to : level, up),
                                       sn_unit(sn_perpendicular(up)));
        sinew_quat turn = sn_product(sinew_quat_from_axis_angle(up, own.yaw),
                                     sinew_quat_from_axis_angle(side, own.pitch));
        sinew_transform local = sn_local_in(rig, above);
        sn_put_rotation(posing, above, sn_turned(&local, &frame, turn));
        frame.rotation = sn_product(turn, frame.rotation);
        eye = sn_add(frame.translation, sn_rotate(turn, to_eye));
        forward = sn_rotate(turn, forward);
    }
}

static sinew_result solve(sinew_posing *posing, const void *given, sinew_error *error) {
    sinew_look_at_desc desc = *(const sinew_look_at_desc *)given;
    TRY(sn_prepare_look_at(posing->blender->mesh, &desc, error));
    if (posing->weight > 0) sn_look_at(posing, &desc);
    return SINEW_OK;
}

sinew_result sinew_pose_look_at(sinew_pose *pose, const sinew_look_at_desc *desc, float weight,
                                sinew_error *error) {
    REQUIRE_DESC(desc, error);
    return sn_solve_pose(pose, solve, desc, weight, error);
}
