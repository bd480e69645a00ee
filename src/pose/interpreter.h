/* Runs a plan for its bones. */
#ifndef SN_POSE_INTERPRETER_H
#define SN_POSE_INTERPRETER_H

#include "pose/blend.h"

/* An input and a term for each operation, and the poses that sn_check_plan asked for. */
typedef struct sn_plan_memory {
    sn_input *inputs;
    sn_term *terms;
    sn_locals *poses;
    /* For what is being added. A pose that changes kind has to be cleared, and this one never does.
     */
    sn_locals *additive;
} sn_plan_memory;

/* The plan must have been checked. The result is `out`, or a pose that the plan only passes on. */
const sn_locals *sn_run_plan(const sn_blender *blender, const sinew_op *ops, uint32_t op_count,
                             const sn_plan_memory *memory, sn_locals *out);

#endif
