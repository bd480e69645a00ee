/* The evaluator's workers, for the layers that have more for them to do. */
#ifndef SN_POSE_EVALUATOR_H
#define SN_POSE_EVALUATOR_H

#include "pose/worker.h"

/* Does the items from `first` on, in the default floating-point mode. Each worker's runs go
 * forward.
 */
typedef void (*sn_run_fn)(void *context, uint32_t worker, uint32_t first, uint32_t count);

/* Shares `count` items out among the workers, and returns when all are done. */
void sn_evaluator_share(sinew_evaluator *evaluator, uint32_t count, sn_run_fn run, void *context);

uint32_t sn_evaluator_worker_count(const sinew_evaluator *evaluator);
sn_worker *sn_evaluator_worker(const sinew_evaluator *evaluator, uint32_t index);

/* Makes room in every worker for plans up to this size. */
sinew_result sn_evaluator_reserve(sinew_evaluator *evaluator, const sinew_mesh *mesh, uint32_t ops,
                                  uint32_t poses, sinew_error *error);

#endif
