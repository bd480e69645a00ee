/* How sinew borrows a host's threads, in place of starting its own. */
#ifndef SINEW_JOBS_H
#define SINEW_JOBS_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

#define SINEW_MAX_WORKERS 256

typedef void (*sinew_task_fn)(void *context, uint32_t index);

typedef struct sinew_job_system {
    /* Arranges for task(context, i) to run once for each i below `count`, on any threads and in any
     * order. Tasks share out the work among themselves and never wait for each other, so running
     * them one after another, even inside this call, is fine. The result goes to `wait`. */
    void *(*start)(sinew_task_fn task, void *context, uint32_t count, void *user);

    /* Returns once they have all run. Called on the thread that called `start`. */
    void (*wait)(void *ticket, void *user);

    void *user;
    uint32_t worker_count; /* The most tasks to start at once. */
    uint64_t reserved[4];
} sinew_job_system;

/* The number of processors that this process may use. */
SINEW_API uint32_t sinew_processor_count(void);

#ifdef __cplusplus
}
#endif
#endif
