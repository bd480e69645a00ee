/* What makes an operation or a plan acceptable. After these checks, running it cannot fail. */
#ifndef SN_POSE_CHECK_H
#define SN_POSE_CHECK_H

#include "pose/pose.h"

#include <sinew/plan.h>

/* A sum of nothing but the reference pose serves as either kind. */
typedef enum sn_pose_kind { SN_EITHER, SN_FULL, SN_ADDITIVE } sn_pose_kind;

static inline sn_pose_kind sn_kind_of(bool additive) {
    return additive ? SN_ADDITIVE : SN_FULL;
}

typedef struct sn_plan_needs {
    uint32_t poses; /* At least as many scratch poses as running it takes. */
    sn_pose_kind result;
} sn_plan_needs;

/* Whether the kind is known, and the flags are among those that it takes. */
static inline bool sn_op_is_known(const sinew_op *op) {
    if (op->kind < SINEW_OP_CLIP || op->kind > SINEW_OP_LOAD) return false;
    if (!op->flags) return true;
    unsigned curves = op->flags & ~(unsigned)SINEW_OP_MODEL_SPACE;
    switch (op->kind) {
    case SINEW_OP_LAYER:
        return curves <= SINEW_OP_CURVES_BASE && !(curves & (curves - 1));
    case SINEW_OP_ADD:
    case SINEW_OP_SUBTRACT:
        return !curves;
    case SINEW_OP_MERGE:
    case SINEW_OP_MODIFY:
        return op->flags == SINEW_OP_ON_ADDITIVES;
    default:
        return op->kind >= SINEW_OP_STORE && op->flags < SINEW_MAX_STORED_POSES;
    }
}

static inline bool sn_op_is_call(const sinew_op *op) {
    return op->kind == SINEW_OP_MERGE || op->kind == SINEW_OP_MODIFY;
}

/* Checks an operation's own fields, and gives the kind of pose that it adds to its sum. */
sinew_result sn_check_op(const sinew_mesh *mesh, const sinew_op *op, sn_pose_kind *kind,
                         sinew_error *error);

/* Checks that an operation may join `top` to `*below`, and updates that to the result's kind. */
sinew_result sn_check_kinds(uint32_t op_kind, sn_pose_kind *below, sn_pose_kind top,
                            sinew_error *error);

sinew_result sn_check_plan(const sinew_mesh *mesh, const sinew_op *ops, uint32_t op_count,
                           sn_plan_needs *needs, sinew_error *error);

#endif
