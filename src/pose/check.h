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

/* Checks an operation's own fields, and gives the kind of pose that it adds to its sum. */
sinew_result sn_check_op(const sinew_mesh *mesh, const sinew_op *op, sn_pose_kind *kind,
                         sinew_error *error);

/* Checks that an operation may join `top` to `*below`, and updates that to the result's kind. */
sinew_result sn_check_kinds(uint32_t op_kind, sn_pose_kind *below, sn_pose_kind top,
                            sinew_error *error);

sinew_result sn_check_plan(const sinew_mesh *mesh, const sinew_op *ops, uint32_t op_count,
                           sn_plan_needs *needs, sinew_error *error);

#endif
