#ifndef SINEW_COMMON_WORKERS_H
#define SINEW_COMMON_WORKERS_H

#include <sinew/jobs.h>

/* One for each processor, up to the most that the library accepts. */
static inline uint32_t most_workers(void) {
    uint32_t processors = sinew_processor_count();
    return processors < SINEW_MAX_WORKERS ? processors : SINEW_MAX_WORKERS;
}

#endif
