/* One walk for many speeds and directions. */
#include "ik/legs.h"

void sn_warp_stride(sinew_posing *posing, const sn_legs *legs, sinew_vec3 direction, float scale) {
    sn_standing standing;
    if (scale == 1 || !sn_read_legs(posing, legs, &standing)) return;
    direction = sn_direction(sn_across(sn_unit(direction), SN_UP), legs->forward);
    for (struct sn_standing_leg *leg = standing.legs; leg < standing.legs + legs->count; leg++) {
        sinew_vec3 way = sn_subtract(leg->target, leg->posed.frames[SN_ROOT].translation);
        leg->target = sn_moved(leg->target, direction, sn_dot_float(way, direction) * (scale - 1));
    }
    sn_stand(
        posing, legs, &standing,
        (float)sn_clamp(sn_highest_pelvis(legs, &standing), -SN_DEEPEST_CROUCH * legs->length, 0));
}

static void turn_about_y(sinew_posing *posing, int32_t bone, const sinew_transform *frame,
                         double radians) {
    sinew_transform local = sn_local_in(sn_posed_rig(posing), bone);
    sn_put_rotation(posing, bone,
                    sn_turned(&local, frame, sinew_quat_from_axis_angle(SN_UP, radians)));
}

/* A turn about Y leaves Y where it is in every frame, so the input's frames serve throughout. */
void sn_warp_orientation(sinew_posing *posing, const sn_legs *legs, double radians) {
    if (radians == 0 || !sinew_posing_has(posing, (sinew_skeleton_bone){legs->pelvis})) return;
    radians = sn_wrap_angle(radians);
    uint32_t count = 0;
    while (count < legs->spine_count && sinew_posing_has(posing, legs->spine[count])) count++;
    sn_rig rig = sn_posed_rig(posing);
    sinew_transform frame = sn_model_frame(rig, legs->pelvis);
    turn_about_y(posing, legs->pelvis, &frame, radians);
    for (uint32_t i = 0; i < count; i++) {
        int32_t above = i ? legs->spine[i - 1].index : legs->pelvis, bone = legs->spine[i].index;
        frame = sn_frame_under(&frame, sn_frame_within(rig, above, bone));
        turn_about_y(posing, bone, &frame, -radians / count);
    }
}

typedef struct warping {
    const sn_legs *legs;
    sinew_vec3 direction;
    float amount;
} warping;

static sinew_result solve_stride(sinew_posing *posing, const void *given, sinew_error *error) {
    const warping *w = given;
    TRY(sn_check_finite(&w->direction, 3, "the direction", error));
    TRY(sn_check_range(w->amount, 0, 100, "the scale", error));
    if (posing->weight > 0) sn_warp_stride(posing, w->legs, w->direction, w->amount);
    return SINEW_OK;
}

sinew_result sinew_pose_warp_stride(sinew_pose *pose, const sinew_legs *legs, sinew_vec3 direction,
                                    float scale, float weight, sinew_error *error) {
    TRY(sn_check_legs(legs, pose, error));
    return sn_solve_pose(pose, solve_stride, &(warping){&legs->own, direction, scale}, weight,
                         error);
}

static sinew_result solve_orientation(sinew_posing *posing, const void *given, sinew_error *error) {
    const warping *w = given;
    TRY(sn_check_range(w->amount, -1e9, 1e9, "the angle", error));
    if (posing->weight > 0) sn_warp_orientation(posing, w->legs, w->amount);
    return SINEW_OK;
}

sinew_result sinew_pose_warp_orientation(sinew_pose *pose, const sinew_legs *legs, float radians,
                                         float weight, sinew_error *error) {
    TRY(sn_check_legs(legs, pose, error));
    return sn_solve_pose(pose, solve_orientation, &(warping){&legs->own, .amount = radians}, weight,
                         error);
}
