/* The built-in job system. The thread that waits runs tasks too. */
#ifndef SN_BASE_THREAD_POOL_H
#define SN_BASE_THREAD_POOL_H

#include "base/threads.h"

#include <sinew/jobs.h>

typedef struct sn_thread_pool sn_thread_pool;

/* Starts worker_count - 1 threads. The pool's memory belongs to the arena. */
sinew_result sn_thread_pool_start(uint32_t worker_count, sn_arena *arena, sn_thread_pool **out,
                                  sinew_error *error);

/* Joins the threads. `pool` may be NULL. */
void sn_thread_pool_stop(sn_thread_pool *pool);

/* It runs one set of tasks at a time. */
sinew_job_system sn_thread_pool_jobs(sn_thread_pool *pool);

#endif
