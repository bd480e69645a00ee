/* Sampling and blending, one pose at a time. Curves go through the plan that says the same. */
#include "pose/blend.h"
#include "pose/check.h"
#include "pose/curves.h"

static sn_blender blender_of(const sinew_pose *pose) {
    return (sn_blender){pose->kernels, pose->mesh, pose->mesh->binding.wanted, NULL, NULL};
}

sinew_result sinew_pose_sample(sinew_pose *pose, const sinew_clip *clip, double time,
                               sinew_error *error) {
    REQUIRE(pose, error);
    sinew_op op = sinew_op_clip(clip, time, 1);
    sn_pose_kind kind;
    TRY(sn_check_op(pose->mesh, &op, &kind, error));
    uint64_t mode = sinew_float_mode_enter();
    sn_blender blender = blender_of(pose);
    sn_sample(&blender, clip, time, &pose->locals);
    if (pose->mesh->curve_count) sn_plan_curves(pose->mesh, &op, 1, pose->curves);
    sinew_float_mode_leave(mode);
    return SINEW_OK;
}

sinew_result sinew_pose_blend(sinew_pose *pose, const sinew_pose *const *inputs,
                              const float *weights, uint32_t count, sinew_error *error) {
    REQUIRE(pose, error);
    REQUIRE_ARRAY(inputs, count, error);
    REQUIRE_ARRAY(weights, count, error);
    if (count > SINEW_MAX_BLEND_POSES) {
        return FAIL(error, LIMIT, "%u poses are over the limit of %d for one call; a plan has none",
                    count, SINEW_MAX_BLEND_POSES);
    }
    sinew_op ops[SINEW_MAX_BLEND_POSES];
    sn_input weighted[SINEW_MAX_BLEND_POSES];
    uint32_t used = 0;
    sn_pose_kind kind = SN_EITHER;
    for (uint32_t i = 0; i < count; i++) {
        sn_pose_kind own;
        ops[i] = sinew_op_pose(inputs[i], weights[i]);
        TRY_AT(sn_check_op(pose->mesh, &ops[i], &own, error), error, "inputs[%u]", i);
        TRY_AT(sn_check_kinds(SINEW_OP_POSE, &kind, own, error), error, "inputs[%u]", i);
        if (weights[i] > SN_WEIGHT_EPSILON)
            weighted[used++] = (sn_input){.pose = &inputs[i]->locals, .weight = weights[i]};
    }

    uint64_t mode = sinew_float_mode_enter();
    sn_term terms[SINEW_MAX_BLEND_POSES];
    sn_blender blender = blender_of(pose);
    const sn_group *rest = sn_rest_pose(pose->mesh, kind == SN_ADDITIVE);
    const sn_locals *result = sn_blend(&blender, weighted, used, rest, terms, NULL, &pose->locals);
    sn_locals_copy(&pose->locals, result, sn_mesh_group_count(pose->mesh));
    if (pose->mesh->curve_count) sn_plan_curves(pose->mesh, ops, count, pose->curves);
    sinew_float_mode_leave(mode);
    return SINEW_OK;
}

static sinew_result combine(sinew_pose *pose, const sinew_pose *other, sinew_op op,
                            sinew_error *error) {
    REQUIRE(pose, error);
    const sinew_op ops[] = {sinew_op_pose(pose, 1), sinew_op_begin(), sinew_op_pose(other, 1), op};
    sn_pose_kind kind = sn_kind_of(sn_pose_is_additive(pose)), other_kind, none;
    TRY(sn_check_op(pose->mesh, &ops[2], &other_kind, error));
    TRY(sn_check_op(pose->mesh, &op, &none, error));
    TRY(sn_check_kinds(op.kind, &kind, other_kind, error));

    uint64_t mode = sinew_float_mode_enter();
    sn_blender blender = blender_of(pose);
    sn_combine(&blender, &op, &pose->locals, &other->locals);
    sn_plan_curves(pose->mesh, ops, sizeof ops / sizeof *ops, pose->curves);
    sinew_float_mode_leave(mode);
    return SINEW_OK;
}

sinew_result sinew_pose_layer(sinew_pose *pose, const sinew_pose *layer, const sinew_mask *mask,
                              float weight, sinew_error *error) {
    return combine(pose, layer, sinew_op_layer(mask, weight), error);
}

sinew_result sinew_pose_subtract(sinew_pose *pose, const sinew_pose *base, sinew_error *error) {
    return combine(pose, base, sinew_op_subtract(), error);
}

sinew_result sinew_pose_add(sinew_pose *pose, const sinew_pose *additive, const sinew_mask *mask,
                            float weight, sinew_error *error) {
    return combine(pose, additive, sinew_op_add(mask, weight), error);
}

void sinew_pose_to_model(const sinew_pose *pose, sinew_matrix *model) {
    uint64_t mode = sinew_float_mode_enter();
    pose->kernels->to_model(&pose->mesh->binding.hierarchy, &pose->locals, model);
    sinew_float_mode_leave(mode);
}
