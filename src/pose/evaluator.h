/* The evaluator's workers, for the layers that have more for them to do. */
#ifndef SN_POSE_EVALUATOR_H
#define SN_POSE_EVALUATOR_H

#include "pose/worker.h"

/* Its `start` is NULL if there is just the caller's thread. */
const sinew_job_system *sn_evaluator_jobs(const sinew_evaluator *evaluator);

sn_worker *sn_evaluator_worker(const sinew_evaluator *evaluator, uint32_t index);

/* Makes room in every worker for plans up to this size. */
sinew_result sn_evaluator_reserve(sinew_evaluator *evaluator, const sinew_mesh *mesh, uint32_t ops,
                                  uint32_t poses, sinew_error *error);

#endif
