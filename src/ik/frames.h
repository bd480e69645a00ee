/* What all solvers do with a pose: find where bones are, and turn them. Bones are the skeleton's.
 *
 * A *frame* is a bone's transform in model space. Unlike sinew_transform_compose, these functions
 * are exact under a mirroring scale, which some rigs use for one side of the body. */
#ifndef SN_IK_FRAMES_H
#define SN_IK_FRAMES_H

#include "base/motion_maths.h"
#include "pose/pose.h"
#include "pose/posing.h"
#include "rig/groups.h"

#include <sinew/ik.h>

#define SN_UP ((sinew_vec3){0, 1, 0})
#define SN_ZERO ((sinew_vec3){0, 0, 0})
#define SN_NO_TURN ((sinew_quat){0, 0, 0, 1})

/* The local transforms of a pose, or of the reference pose. */
typedef struct sn_rig {
    const sinew_skeleton *skeleton;
    const sn_group *groups;
} sn_rig;

static inline sn_rig sn_posed_rig(const sinew_posing *posing) {
    return (sn_rig){posing->blender->mesh->skeleton, posing->pose->groups};
}

static inline sn_rig sn_resting_rig(const sinew_mesh *mesh) {
    return (sn_rig){mesh->skeleton, sn_rest_pose(mesh, false)};
}

/* As sinew_posing_has. */
static inline bool sn_is_posed(const sinew_posing *posing, sinew_skeleton_bone bone) {
    const sinew_mesh *mesh = posing->blender->mesh;
    sinew_mesh_bone own = {
        sn_map_index(mesh->binding.from_skeleton, mesh->skeleton->bones.count, bone.index)};
    return own.index != SINEW_NONE && sn_is_animated(posing, own);
}

static inline int32_t sn_parent_in(sn_rig rig, int32_t bone) {
    return rig.skeleton->bones.items[bone].parent;
}

static inline const char *sn_name_in(sn_rig rig, int32_t bone) {
    return rig.skeleton->bones.items[bone].name;
}

SN_INLINE sinew_transform sn_local_in(sn_rig rig, int32_t bone) {
    uint32_t slot = rig.skeleton->slots[bone];
    const float(*rows)[SN_LANES] = rig.groups[slot / SN_LANES].rows;
    uint32_t i = slot % SN_LANES;
    return (sinew_transform){{rows[0][i], rows[1][i], rows[2][i]},
                             {rows[3][i], rows[4][i], rows[5][i], rows[6][i]},
                             {rows[7][i], rows[8][i], rows[9][i]}};
}

static inline bool sn_is_zero(sinew_vec3 v) {
    return v.x == 0 && v.y == 0 && v.z == 0;
}

static inline bool sn_is_one(sinew_vec3 scale) {
    return sn_are_ones((const float[]){scale.x, scale.y, scale.z}, 1);
}

static inline sinew_vec3 sn_by(sinew_vec3 v, float factor) {
    return (sinew_vec3){v.x * factor, v.y * factor, v.z * factor};
}

static inline sinew_vec3 sn_axis_of(sinew_quat q) {
    return (sinew_vec3){q.x, q.y, q.z};
}

static inline sinew_quat sn_quat_of(sinew_vec3 axis, float w) {
    return (sinew_quat){axis.x, axis.y, axis.z, w};
}

/* In floats, for one that is far from zero. */
SN_INLINE sinew_quat sn_normalized(sinew_quat q) {
    float scale = 1 / sqrtf((q.x * q.x + q.y * q.y) + (q.z * q.z + q.w * q.w));
    return (sinew_quat){q.x * scale, q.y * scale, q.z * scale, q.w * scale};
}

/* The part of `v` at right angles to a unit vector. */
static inline sinew_vec3 sn_across(sinew_vec3 v, sinew_vec3 unit) {
    return sn_moved(v, unit, -sn_dot_float(v, unit));
}

/* As sn_unit, in floats. What is too short to have a direction gives `otherwise`. */
static inline sinew_vec3 sn_direction(sinew_vec3 v, sinew_vec3 otherwise) {
    float square = sn_dot_float(v, v);
    return square > 1e-24f ? sn_by(v, 1 / sqrtf(square)) : otherwise;
}

/* An axis of rotation as it is seen from the other side of a scale. */
SN_INLINE sinew_vec3 sn_axis_past(sinew_vec3 axis, sinew_vec3 scale) {
    if (scale.x > 0 && scale.y > 0 && scale.z > 0) return axis;
    bool x = scale.x < 0, y = scale.y < 0, z = scale.z < 0;
    return (sinew_vec3){y != z ? -axis.x : axis.x, x != z ? -axis.y : axis.y,
                        x != y ? -axis.z : axis.z};
}

/* A rotation as it is seen from the other side of a scale. */
SN_INLINE sinew_quat sn_turn_past(sinew_quat turn, sinew_vec3 scale) {
    return sn_quat_of(sn_axis_past(sn_axis_of(turn), scale), turn.w);
}

SN_INLINE sinew_transform sn_frame_under(const sinew_transform *parent, sinew_transform local) {
    if (sn_is_one(parent->scale))
        return (sinew_transform){
            sn_add(parent->translation, sn_rotate(parent->rotation, local.translation)),
            sn_product(parent->rotation, local.rotation), local.scale};
    local.rotation = sn_turn_past(local.rotation, parent->scale);
    return sn_compose(parent, &local);
}

/* A bone in the frame of one that is above it, or with SINEW_NONE, in model space. */
SN_INLINE sinew_transform sn_frame_within(sn_rig rig, int32_t above, int32_t bone) {
    if (bone == above) return (sinew_transform){{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    sinew_transform span = sn_local_in(rig, bone);
    while ((bone = sn_parent_in(rig, bone)) != above) {
        sinew_transform parent = sn_local_in(rig, bone);
        span = sn_frame_under(&parent, span);
    }
    return span;
}

sinew_transform sn_model_frame(sn_rig rig, int32_t bone);

/* Between a bone's frame and model space. */
SN_INLINE sinew_vec3 sn_offset_into(const sinew_transform *frame, sinew_vec3 offset) {
    offset = sn_rotate(sn_inverse(frame->rotation), offset);
    return sn_is_one(frame->scale) ? offset : sn_unscaled(offset, frame->scale);
}

/* An axis of the reference pose, in the frame that the bone's rotation gives before its own scale.
 */
sinew_vec3 sn_pivot_axis(const sinew_mesh *mesh, int32_t bone, sinew_vec3 axis);

static inline sinew_vec3 sn_offset_from(const sinew_transform *frame, sinew_vec3 offset) {
    return sn_rotate(frame->rotation, sn_times(frame->scale, offset));
}

static inline sinew_vec3 sn_axis_from(const sinew_transform *frame, sinew_vec3 axis) {
    return sn_rotate(frame->rotation, sn_axis_past(axis, frame->scale));
}

/* The local rotation after a turn about the frame's own axes. */
SN_INLINE sinew_quat sn_turned_within(const sinew_transform *local, const sinew_transform *frame,
                                      sinew_vec3 axis, float w) {
    axis = sn_axis_past(axis, sn_times(frame->scale, local->scale));
    return sn_renormalized(sn_product(local->rotation, sn_quat_of(axis, w)));
}

/* The same after a turn in model space. */
SN_INLINE sinew_quat sn_turned(const sinew_transform *local, const sinew_transform *frame,
                               sinew_quat turn) {
    return sn_turned_within(local, frame, sn_rotate(sn_inverse(frame->rotation), sn_axis_of(turn)),
                            turn.w);
}

/* The local rotation that gives the frame this rotation. */
SN_INLINE sinew_quat sn_turned_to(const sinew_transform *local, const sinew_transform *frame,
                                  sinew_quat rotation) {
    sinew_quat turn = sn_product(sn_inverse(frame->rotation), rotation);
    return sn_turned_within(local, frame, sn_axis_of(turn), turn.w);
}

/* These blend by the weight at once, which spares a solver's caller a copy of the pose. A rotation
 * that is not unit, or a translation that is not finite, is ignored. */
SN_INLINE void sn_put_rotation(sinew_posing *posing, int32_t bone, sinew_quat q) {
    if (!(fabsf(sn_dot_float(sn_axis_of(q), sn_axis_of(q)) + q.w * q.w - 1) < 1e-4f)) return;
    sn_rig rig = sn_posed_rig(posing);
    if (posing->weight < 1) q = sn_nlerp(sn_local_in(rig, bone).rotation, q, posing->weight);
    uint32_t slot = rig.skeleton->slots[bone];
    sn_write_channel(posing->pose->groups, slot, SN_ROTATION, (float[]){q.x, q.y, q.z, q.w});
    posing->pose->live[slot / SN_LANES] |= SN_ROTATION_BIT;
}

void sn_put_translation(sinew_posing *posing, int32_t bone, sinew_vec3 translation);

/* Whether `above` is an ancestor of `bone`. */
bool sn_is_above(sn_rig rig, int32_t above, int32_t bone);

/* For descriptors. */
sinew_result sn_check_bone(const sinew_mesh *mesh, sinew_skeleton_bone bone, sinew_error *error);
sinew_result sn_check_above(sn_rig rig, int32_t above, int32_t bone, sinew_error *error);
sinew_result sn_check_bone_count(uint32_t count, sinew_error *error);
sinew_result sn_check_range(float value, double min, double max, const char *what,
                            sinew_error *error);
sinew_result sn_check_finite(const void *floats, size_t count, const char *what,
                             sinew_error *error);

/* Runs `solve` on a caller's pose, in the default floating-point mode. */
typedef sinew_result (*sn_solve_fn)(sinew_posing *posing, const void *desc, sinew_error *error);

SN_INLINE sinew_result sn_solve_pose(sinew_pose *pose, sn_solve_fn solve, const void *desc,
                                     float weight, sinew_error *error) {
    REQUIRE(pose, error);
    if (sn_pose_is_additive(pose))
        return FAIL(error, MISMATCH, "the pose is additive, so its bones are in no place");
    if (isnan(weight)) return FAIL(error, INVALID_ARGUMENT, "the weight is not a number");
    uint64_t mode = sinew_float_mode_enter();
    sn_blender blender = {pose->kernels, .mesh = pose->mesh};
    sinew_result result = solve(
        &(sinew_posing){&blender, &pose->locals, .weight = sn_snap_weight(weight)}, desc, error);
    sinew_float_mode_leave(mode);
    return result;
}

#endif
