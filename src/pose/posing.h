/* Running a plan's calls. */
#ifndef SN_POSE_POSING_H
#define SN_POSE_POSING_H

#include "pose/blend.h"

/* The spare poses that a call or a model-space operation may use. */
enum { SN_SPARE_POSES = 3 };

struct sinew_posing {
    const sn_blender *blender;
    sn_locals *pose;
    const sn_locals *other; /* NULL in a modify. */
    sn_locals *spares;
    float weight;
    float *touched; /* Per slot, once a bone has been set at a weight below 1. */
};

void sn_run_call(const sn_blender *blender, const sinew_op *op, sn_locals *pose,
                 const sn_locals *other, sn_locals *spares);

/* A spare pose as plain memory, with SN_ROWS floats for each slot. */
static inline void *sn_spare_memory(sn_locals *spare) {
    spare->rest = NULL;
    return spare->groups;
}

#endif
