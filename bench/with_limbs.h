/* The two-bone workload as a user of sinew writes it. */
#ifndef BENCH_WITH_LIMBS_H
#define BENCH_WITH_LIMBS_H

#include "workload.h"

typedef struct limb_job limb_job;

limb_job *limb_job_start(const workload *w);
void limb_job_finish(limb_job *j);

/* Samples the frame's poses. */
void limb_job_seek(limb_job *j);
/* Solves each limb of each. */
void limb_job_run(limb_job *j);

const sinew_pose *limb_job_pose(const limb_job *j, uint32_t item);

#endif
