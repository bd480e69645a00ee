#include "base/motion_maths.h"
#include "humanoid/humanoid.h"

#define DEGREES (180 / SINEW_PI)

static double mapped(sinew_gaze_range range, double degrees) {
    double most = sn_max(range.input, 0.001);
    return sn_clamp(degrees, -most, most) / most * range.output;
}

static sinew_quat eye_rotation(const sn_limb *eye, double yaw, double pitch) {
    sinew_quat turn =
        sn_product(sinew_quat_from_axis_angle((sinew_vec3){0, 1, 0}, yaw / DEGREES),
                   sinew_quat_from_axis_angle((sinew_vec3){1, 0, 0}, pitch / DEGREES));
    return sn_product(sn_product(eye->before, turn), eye->after);
}

sn_look sn_look_along(const sinew_humanoid *h, sinew_vec3 direction) {
    const sinew_gaze *gaze = &h->gaze;
    double yaw = sn_atan2(direction.x, direction.z) * DEGREES,
           pitch = sn_atan2(-direction.y, sn_length(direction.x, 0, direction.z)) * DEGREES;
    double down = mapped(pitch > 0 ? gaze->down : gaze->up, pitch),
           outer = mapped(gaze->outer, yaw), inner = mapped(gaze->inner, yaw);
    return (sn_look){{eye_rotation(&h->limbs[SINEW_HUMAN_EYE], yaw > 0 ? outer : inner, down),
                      eye_rotation(&h->limbs[SINEW_HUMAN_EYE + SINEW_HUMAN_RIGHT],
                                   yaw > 0 ? inner : outer, down)},
                     {(float)sn_max(0, -down), (float)sn_max(0, down), (float)sn_max(0, outer),
                      (float)sn_max(0, -outer)}};
}

sinew_vec3 sn_direction_to(const sinew_humanoid *h, sinew_transform head, sinew_vec3 point) {
    return sn_rotate(sn_product(h->limbs[SINEW_HUMAN_HEAD].after, sn_inverse(head.rotation)),
                     sn_subtract(point, sn_point_in(&head, h->gaze.offset)));
}

void sn_apply_look(const sinew_humanoid *h, sinew_vec3 direction, sinew_pose *pose) {
    sn_look look = sn_look_along(h, direction);
    for (int i = 0; i < SN_GAZE_CURVES; i++) {
        if (h->gaze_curves[i] != SINEW_NONE)
            sinew_pose_set_curve(pose, h->gaze_curves[i], look.curves[i], NULL);
    }
    for (int i = 0; i < 2 && h->gaze.kind == SINEW_GAZE_BONES; i++) {
        sinew_mesh_bone eye = {h->limbs[SINEW_HUMAN_EYE + i * SINEW_HUMAN_RIGHT].bone};
        sinew_transform local = sinew_pose_get_local(pose, eye);
        local.rotation = look.eyes[i];
        if (eye.index != SINEW_NONE) sinew_pose_set_local(pose, eye, local, NULL);
    }
}

static sinew_result look(const sinew_humanoid *h, sinew_pose *pose, sinew_vec3 way, bool is_point,
                         sinew_error *error) {
    TRY(sn_check_pose(h, pose, error));
    if (!sn_all_finite(&way, 3)) return FAIL(error, INVALID_ARGUMENT, "the gaze is not finite");
    uint64_t mode = sinew_float_mode_enter();
    if (is_point)
        way = sn_direction_to(
            h, sinew_pose_get_model(pose, sinew_humanoid_bone(h, SINEW_HUMAN_HEAD)), way);
    sn_apply_look(h, way, pose);
    sinew_float_mode_leave(mode);
    return SINEW_OK;
}

sinew_result sinew_humanoid_look(const sinew_humanoid *humanoid, sinew_pose *pose,
                                 sinew_vec3 direction, sinew_error *error) {
    return look(humanoid, pose, direction, false, error);
}

sinew_result sinew_humanoid_look_at(const sinew_humanoid *humanoid, sinew_pose *pose,
                                    sinew_vec3 point, sinew_error *error) {
    return look(humanoid, pose, point, true, error);
}
