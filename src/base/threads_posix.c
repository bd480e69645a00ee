#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* For the affinity mask. */
#endif
#include "base/threads.h"

#include <sinew/jobs.h>

#if SN_THREADS_POSIX
#include <pthread.h>
#include <sched.h>
#include <unistd.h>

struct sn_threads {
    pthread_mutex_t lock;
    pthread_cond_t conditions[SN_CONDITION_COUNT];
    void (*run)(void *context);
    void *context;
    pthread_t *started;
    uint32_t count;
};

uint32_t sinew_processor_count(void) {
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return (uint32_t)CPU_COUNT(&allowed);
#endif
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (uint32_t)count : 1;
}

sinew_result sn_threads_create(uint32_t capacity, void (*run)(void *context), void *context,
                               sn_arena *arena, sn_threads **out, sinew_error *error) {
    ALLOCATE(*out, arena, 1, error);
    **out = (sn_threads){.lock = PTHREAD_MUTEX_INITIALIZER,
                         .conditions = {PTHREAD_COND_INITIALIZER, PTHREAD_COND_INITIALIZER},
                         .run = run,
                         .context = context};
    ALLOCATE((*out)->started, arena, capacity, error);
    return SINEW_OK;
}

static void *enter(void *argument) {
    sn_threads *threads = argument;
    threads->run(threads->context);
    return NULL;
}

bool sn_threads_add(sn_threads *threads) {
    if (pthread_create(&threads->started[threads->count], NULL, enter, threads)) return false;
    threads->count++;
    return true;
}

void sn_threads_join(sn_threads *threads) {
    for (uint32_t i = 0; i < threads->count; i++) pthread_join(threads->started[i], NULL);
    for (int i = 0; i < SN_CONDITION_COUNT; i++) pthread_cond_destroy(&threads->conditions[i]);
    pthread_mutex_destroy(&threads->lock);
}

void sn_threads_lock(sn_threads *threads) {
    pthread_mutex_lock(&threads->lock);
}

void sn_threads_unlock(sn_threads *threads) {
    pthread_mutex_unlock(&threads->lock);
}

void sn_threads_sleep(sn_threads *threads, sn_condition condition) {
    pthread_cond_wait(&threads->conditions[condition], &threads->lock);
}

void sn_threads_wake(sn_threads *threads, sn_condition condition) {
    pthread_cond_broadcast(&threads->conditions[condition]);
}

void sn_thread_yield(void) {
    sched_yield();
}
#endif
