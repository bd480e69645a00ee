/* Shares pieces of work among threads, with no effect on what any piece gives. */
#ifndef SN_CLIP_COMPRESS_CREW_H
#define SN_CLIP_COMPRESS_CREW_H

#include "base/thread_pool.h"

#ifdef __wasm__
enum { SN_HAS_CREWS = 0 };
#else
enum { SN_HAS_CREWS = 1 };
#endif

/* Worker 0 is the calling thread. */
typedef sinew_result (*sn_crew_fn)(void *context, uint32_t piece, uint32_t worker,
                                   sinew_error *error);

/* NULL is the calling thread alone. */
static inline uint32_t sn_crew_size(const sinew_job_system *crew) {
    return SN_HAS_CREWS && crew ? crew->worker_count : 1;
}

/* Pieces start in order, and none starts after one has failed. */
sinew_result sn_crew_run(const sinew_job_system *crew, uint32_t count, sn_crew_fn work,
                         void *context, sinew_error *error);

#endif
