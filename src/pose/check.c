#include "pose/check.h"

#include "pose/posing.h"

static sinew_result check_clip(const sinew_mesh *mesh, const sinew_clip *clip, double time,
                               sinew_error *error) {
    REQUIRE(clip, error);
    if (!isfinite(time))
        return FAIL(error, INVALID_ARGUMENT, "clip \"%s\": the time is not finite", clip->name);
    if (sn_skeletons_fit(clip->skeleton, mesh->skeleton)) return SINEW_OK;
    return sn_clip_mismatch(clip, mesh->skeleton, error);
}

SN_INLINE sinew_result check_op(const sinew_mesh *mesh, const sinew_op *op, sn_pose_kind *kind,
                                sinew_error *error) {
    *kind = SN_EITHER;
    if (!isfinite(op->weight)) return FAIL(error, INVALID_ARGUMENT, "the weight is not finite");
    if (!sn_op_is_known(op))
        return FAIL(error, INVALID_ARGUMENT, "its kind %u or flags %u are unknown", op->kind,
                    op->flags);

    if (op->kind == SINEW_OP_CLIP) {
        TRY(check_clip(mesh, op->source, op->time, error));
        *kind = sn_kind_of(sn_clip_is_additive(op->source));
    } else if (op->kind == SINEW_OP_POSE) {
        const sinew_pose *pose = op->source;
        REQUIRE(pose, error);
        if (pose->mesh != mesh) return FAIL(error, MISMATCH, "the pose is of another mesh");
        *kind = sn_kind_of(sn_pose_is_additive(pose));
    } else if (op->kind == SINEW_OP_LAYER || op->kind == SINEW_OP_ADD) {
        const sinew_mask *mask = op->source;
        if (mask && !sn_skeletons_fit(mask->skeleton, mesh->skeleton))
            return sn_skeleton_mismatch(mask->skeleton, mesh->skeleton, "mask", error);
    } else if (sn_op_is_call(op)) {
        const sinew_call *call = op->source;
        REQUIRE(call, error);
        REQUIRE_DESC(call->operation, error);
    }
    return SINEW_OK;
}

SN_INLINE sinew_result check_kinds(uint32_t op_kind, sn_pose_kind *below, sn_pose_kind top,
                                   sinew_error *error) {
    if (op_kind == SINEW_OP_ADD || op_kind == SINEW_OP_SUBTRACT) {
        if (*below == SN_ADDITIVE || (op_kind == SINEW_OP_SUBTRACT && top == SN_ADDITIVE))
            return FAIL(error, MISMATCH, "a full pose is needed here, but this one is additive");
        if (op_kind == SINEW_OP_ADD && top == SN_FULL) {
            return FAIL(error, MISMATCH,
                        "only an additive pose can be added; subtract a base from it first");
        }
        *below = sn_kind_of(op_kind == SINEW_OP_SUBTRACT);
    } else if (*below == SN_EITHER) {
        *below = top;
    } else if (top != SN_EITHER && top != *below) {
        return FAIL(error, MISMATCH, "an additive pose cannot be blended with a full one");
    }
    return SINEW_OK;
}

sinew_result sn_check_op(const sinew_mesh *mesh, const sinew_op *op, sn_pose_kind *kind,
                         sinew_error *error) {
    return check_op(mesh, op, kind, error);
}

sinew_result sn_check_kinds(uint32_t op_kind, sn_pose_kind *below, sn_pose_kind top,
                            sinew_error *error) {
    return check_kinds(op_kind, below, top, error);
}

typedef struct plan_checker {
    sn_pose_kind kinds[SINEW_MAX_PLAN_DEPTH];
    uint32_t depth; /* Of the top sum, from 0. */
    uint32_t poses;
    bool needs_spares;
    uint64_t stored; /* A bit for each number. */
    sn_pose_kind stored_kinds[SINEW_MAX_STORED_POSES];
} plan_checker;

static sinew_result pop_sum(plan_checker *plan, sn_pose_kind *kind, sinew_error *error) {
    if (plan->depth == 0) return FAIL(error, INVALID_ARGUMENT, "it has no sinew_op_begin");
    *kind = plan->kinds[plan->depth--];
    return SINEW_OK;
}

static sinew_result check_store(plan_checker *plan, const sinew_op *op, sinew_error *error) {
    if (plan->depth > 1) return FAIL(error, INVALID_ARGUMENT, "a stored sum must lie on the first");
    plan->stored |= UINT64_C(1) << op->flags;
    return pop_sum(plan, &plan->stored_kinds[op->flags], error);
}

/* What follows BEGIN among the kinds. */
static sinew_result check_joining(plan_checker *plan, const sinew_op *op, sinew_error *error) {
    if (op->kind == SINEW_OP_STORE) return check_store(plan, op, error);
    sn_pose_kind kind = SN_EITHER;
    if (op->kind == SINEW_OP_LOAD) {
        if (!(plan->stored >> op->flags & 1))
            return FAIL(error, INVALID_ARGUMENT, "no pose is stored under %u", op->flags);
        return check_kinds(op->kind, &plan->kinds[plan->depth], plan->stored_kinds[op->flags],
                           error);
    }
    if (op->kind != SINEW_OP_MODIFY) TRY(pop_sum(plan, &kind, error));
    sn_pose_kind *below = &plan->kinds[plan->depth];
    if (sn_op_is_call(op) || (op->flags & SINEW_OP_MODEL_SPACE)) {
        plan->needs_spares = true;
        TRY(check_kinds(SINEW_OP_END, below, sn_kind_of(op->flags & SINEW_OP_ON_ADDITIVES), error));
    }
    return check_kinds(op->kind, below, kind, error);
}

SN_INLINE sinew_result check_step(plan_checker *plan, const sinew_mesh *mesh, const sinew_op *op,
                                  sinew_error *error) {
    sn_pose_kind kind;
    TRY(check_op(mesh, op, &kind, error));
    if (op->kind == SINEW_OP_BEGIN) {
        if (plan->depth + 1 == SINEW_MAX_PLAN_DEPTH)
            return FAIL(error, LIMIT, "over %d sums are open at once", SINEW_MAX_PLAN_DEPTH);
        plan->kinds[++plan->depth] = SN_EITHER;
        plan->poses++;
        return SINEW_OK;
    }
    if (op->kind > SINEW_OP_BEGIN) return check_joining(plan, op, error);
    plan->poses += op->kind == SINEW_OP_CLIP && !sn_clip_is_direct(op->source);
    return check_kinds(op->kind, &plan->kinds[plan->depth], kind, error);
}

sinew_result sn_check_plan(const sinew_mesh *mesh, const sinew_op *ops, uint32_t op_count,
                           sn_plan_needs *needs, sinew_error *error) {
    REQUIRE(mesh, error);
    REQUIRE_ARRAY(ops, op_count, error);
    plan_checker plan;
    plan.kinds[0] = SN_EITHER;
    plan.depth = plan.poses = 0;
    plan.needs_spares = false;
    plan.stored = 0;
    for (uint32_t i = 0; i < op_count; i++)
        TRY_AT(check_step(&plan, mesh, &ops[i], error), error, "ops[%u]", i);
    if (plan.depth > 0)
        return FAIL(error, INVALID_ARGUMENT, "the plan ends before a sinew_op_begin is closed");
    *needs = (sn_plan_needs){plan.poses + (plan.needs_spares ? SN_SPARE_POSES : 0), plan.kinds[0]};
    return SINEW_OK;
}

sinew_result sinew_plan_check(const sinew_mesh *mesh, const sinew_op *ops, uint32_t op_count,
                              sinew_error *error) {
    sn_plan_needs needs;
    return sn_check_plan(mesh, ops, op_count, &needs, error);
}
