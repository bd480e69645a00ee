/* For running plans somewhere else than in this library, as libsinew_gpu does. */
#ifndef SINEW_OFFLOAD_H
#define SINEW_OFFLOAD_H

#include "character.h"
#include "evaluate.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The clip as docs/pack-format.md specifies it, checked, aligned to 8, and alive as long as it. */
SINEW_API const void *sinew_clip_blob(const sinew_clip *clip, size_t *size);

/* Where clips store the bone; SINEW_NONE for an absent one. */
SINEW_API int32_t sinew_skeleton_slot(const sinew_skeleton *skeleton, sinew_skeleton_bone bone);

SINEW_API const sinew_mesh *sinew_bone_set_mesh(const sinew_bone_set *set);

/* The evaluator's workers, to use between its calls. `start` is NULL if it has only the caller's
 * thread. */
SINEW_API const sinew_job_system *sinew_evaluator_jobs(const sinew_evaluator *evaluator);

/* Gives the mesh, plan and bone set of its last update, with no outputs. They last until it next
 * updates or changes. As its published pose will be out of date, nothing is later eased from that.
 *
 * `ops` is NULL if a plan does not say all that it shows: it follows a leader, or keeps a local
 * pose, for interpolation, physics, an overridden morph or another's pose source. */
SINEW_API sinew_result sinew_character_take_plan(sinew_character character, sinew_evaluation *out,
                                                 sinew_error *error);

/* As sinew_world_evaluate, for these characters and their leaders alone. */
SINEW_API sinew_result sinew_world_evaluate_only(sinew_world *world,
                                                 const sinew_character *characters, size_t count,
                                                 sinew_error *error);

#ifdef __cplusplus
}
#endif
#endif
