/* A worker's memory, in one block that only ever grows. */
#ifndef SN_POSE_SCRATCH_H
#define SN_POSE_SCRATCH_H

#include "pose/interpreter.h"
#include "pose/pose.h"

typedef struct sn_scratch_size {
    uint32_t groups, places, curves; /* Of the mesh. */
    uint32_t bones;                  /* For model matrices that are needed but not wanted. */
    uint32_t ops, poses;             /* Of the plan. */
} sn_scratch_size;

typedef struct sn_scratch {
    void *block;
    sn_scratch_size size;
    sn_locals *batch_poses; /* SN_LANES of them; the plan's poses follow. */
    sn_plan_memory plan;
    sinew_matrix *models; /* size.bones for each character of a batch. */
    sn_place *places;
    sn_values curves;
} sn_scratch;

static inline bool sn_scratch_holds(const sn_scratch *scratch, const sn_scratch_size *size) {
    const sn_scratch_size *own = &scratch->size;
    return size->groups <= own->groups && size->places <= own->places &&
           size->curves <= own->curves && size->bones <= own->bones && size->ops <= own->ops &&
           size->poses <= own->poses;
}

/* Growing loses the contents. On failure the scratch is as it was. */
sinew_result sn_scratch_reserve(sn_scratch *scratch, const sn_scratch_size *size,
                                const sinew_allocator *allocator, sinew_error *error);

/* Forgets what the poses hold: their mesh may be gone, and another may have its address. */
void sn_scratch_forget(sn_scratch *scratch);

#endif
