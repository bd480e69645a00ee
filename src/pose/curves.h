/* Runs a plan for its curves alone. It needs no bones and no scratch memory. */
#ifndef SN_POSE_CURVES_H
#define SN_POSE_CURVES_H

#include "pose/pose.h"

#include <sinew/plan.h>

/* Computes each of the mesh's curves for a checked plan, which may read `out` as a pose. */
void sn_plan_curves(const sinew_mesh *mesh, const sinew_op *ops, uint32_t op_count, sn_values out);

/* As sinew_plan_curve. With a mesh that has the curve, calls see it as they do in a pose. */
bool sn_plan_curve(const sinew_op *ops, uint32_t op_count, const sinew_mesh *mesh, const char *name,
                   float *value);

#endif
