/* One thread's share of sinew_evaluate. */
#ifndef SN_POSE_WORKER_H
#define SN_POSE_WORKER_H

#include "pose/posing.h"
#include "pose/scratch.h"

#include <sinew/evaluate.h>

typedef struct sn_worker {
    const sn_kernels *kernels;
    const sinew_allocator *allocator;
    sn_scratch scratch;
    bool clips_are_few; /* They stay in the cache, so fetching ahead would only cost. */
    bool trusts;        /* Its plans have been checked, and its scratch reserved. */

    /* Characters of one mesh whose poses are ready, waiting to go to model space together. */
    sn_batch batch;
    const sinew_evaluation *waiting[SN_LARGEST_BATCH];
    uint32_t batch_count;

    const sinew_evaluation *end;           /* Of the present run. */
    const sinew_evaluation *first_refused; /* Or NULL. */
    sinew_error error;                     /* Why. */

    /* Those of the batch whose plans wait for the host's answers, and the operations that asked. */
    sn_ground ground;
    uint32_t paused, query_count; /* The first has a bit for each. */
    const sinew_op *askers[SN_LARGEST_BATCH];
    sn_asking askings[SN_LARGEST_BATCH];
    sinew_ground_query queries[SN_LARGEST_BATCH * SINEW_MAX_GROUND_QUERIES];
} sn_worker;

/* Successive runs must move forward through the caller's array. */
void sn_worker_run(sn_worker *worker, const sinew_evaluation *evaluations, size_t count);

#endif
