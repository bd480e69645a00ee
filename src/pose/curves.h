/* Runs a plan for its curves alone. It needs no bones and no scratch memory. */
#ifndef SN_POSE_CURVES_H
#define SN_POSE_CURVES_H

#include "pose/pose.h"

#include <sinew/plan.h>

/* Computes each of the mesh's curves for a checked plan, which may read `out` as a pose. */
void sn_plan_curves(const sinew_mesh *mesh, const sinew_op *ops, uint32_t op_count, sn_values out);

#endif
