/* The evaluator's workers, for the layers that have more for them to do. */
#ifndef SN_POSE_EVALUATOR_H
#define SN_POSE_EVALUATOR_H

#include "pose/worker.h"

/* Its `start` is NULL if there is just the caller's thread. */
const sinew_job_system *sn_evaluator_jobs(const sinew_evaluator *evaluator);

sn_worker *sn_evaluator_worker(const sinew_evaluator *evaluator, uint32_t index);

/* Gives every worker this much room, and takes back what it has beyond that. */
sinew_result sn_evaluator_fit(sinew_evaluator *evaluator, const sn_scratch_size *size,
                              sinew_error *error);

#endif
