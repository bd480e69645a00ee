/* With no threads, the caller runs every task of the pool when it comes to wait for them. */
#include "base/threads.h"

#include <sinew/jobs.h>

#if SN_THREADS_NONE
uint32_t sinew_processor_count(void) {
    return 1;
}

sinew_result sn_threads_create(uint32_t capacity, void (*run)(void *context), void *context,
                               sn_arena *arena, sn_threads **out, sinew_error *error) {
    (void)capacity, (void)run, (void)context, (void)arena, (void)error;
    *out = NULL;
    return SINEW_OK;
}

bool sn_threads_add(sn_threads *threads) {
    (void)threads;
    return true;
}

void sn_threads_join(sn_threads *threads) {
    (void)threads;
}

void sn_threads_lock(sn_threads *threads) {
    (void)threads;
}

void sn_threads_unlock(sn_threads *threads) {
    (void)threads;
}

void sn_threads_sleep(sn_threads *threads, sn_condition condition) {
    (void)threads, (void)condition;
}

void sn_threads_wake(sn_threads *threads, sn_condition condition) {
    (void)threads, (void)condition;
}

void sn_thread_yield(void) {
}
#endif
