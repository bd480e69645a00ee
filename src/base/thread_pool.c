#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* For the affinity mask. */
#endif
#include "base/thread_pool.h"

#include "base/platform.h"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

struct sn_thread_pool {
    pthread_mutex_t lock;
    pthread_cond_t work_ready, work_done;
    pthread_t *threads;
    uint32_t thread_count;

    /* Guarded by the lock. */
    sinew_task_fn task;
    void *context;
    uint32_t task_count;
    bool stopping;

    /* Changed under the lock, and also polled without it. */
    int32_t unstarted, unfinished;
};

uint32_t sinew_processor_count(void) {
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return (uint32_t)CPU_COUNT(&allowed);
#endif
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (uint32_t)count : 1;
}

void sn_thread_yield(void) {
    sched_yield();
}

/* Called, and returns, with the lock held. */
static void run_waiting_tasks(sn_thread_pool *pool) {
    while (sn_atomic_load(&pool->unstarted) > 0) {
        uint32_t index = pool->task_count - (uint32_t)sn_atomic_add(&pool->unstarted, -1);
        pthread_mutex_unlock(&pool->lock);
        pool->task(pool->context, index);
        pthread_mutex_lock(&pool->lock);
        if (sn_atomic_add(&pool->unfinished, -1) == 1) pthread_cond_signal(&pool->work_done);
    }
}

/* Waking a sleeping core can take a tenth of a millisecond, and what a thread waits for is often
 * nearer than that. So it polls for about as long before it sleeps. Lets go of the lock meanwhile.
 */
static void linger(sn_thread_pool *pool, int32_t *count, bool until_zero) {
    enum { POLLS = 400 };
    pthread_mutex_unlock(&pool->lock);
    for (int i = 0; i < POLLS && (sn_atomic_load(count) == 0) != until_zero; i++) sched_yield();
    pthread_mutex_lock(&pool->lock);
}

static void *serve(void *argument) {
    sn_thread_pool *pool = argument;
    pthread_mutex_lock(&pool->lock);
    while (!pool->stopping) {
        run_waiting_tasks(pool);
        linger(pool, &pool->unstarted, false);
        if (sn_atomic_load(&pool->unstarted) == 0 && !pool->stopping)
            pthread_cond_wait(&pool->work_ready, &pool->lock);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

static void *start_tasks(sinew_task_fn task, void *context, uint32_t count, void *user) {
    sn_thread_pool *pool = user;
    pthread_mutex_lock(&pool->lock);
    pool->task = task;
    pool->context = context;
    pool->task_count = count;
    sn_atomic_add(&pool->unfinished, (int32_t)count);
    sn_atomic_add(&pool->unstarted, (int32_t)count);
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_broadcast(&pool->work_ready);
    return NULL;
}

static void wait_for_tasks(void *ticket, void *user) {
    (void)ticket;
    sn_thread_pool *pool = user;
    pthread_mutex_lock(&pool->lock);
    run_waiting_tasks(pool);
    linger(pool, &pool->unfinished, true);
    while (sn_atomic_load(&pool->unfinished) > 0) pthread_cond_wait(&pool->work_done, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

sinew_result sn_thread_pool_start(uint32_t worker_count, sn_arena *arena, sn_thread_pool **out,
                                  sinew_error *error) {
    sn_thread_pool *pool;
    ALLOCATE(pool, arena, 1, error);
    *pool = (sn_thread_pool){.lock = PTHREAD_MUTEX_INITIALIZER,
                             .work_ready = PTHREAD_COND_INITIALIZER,
                             .work_done = PTHREAD_COND_INITIALIZER};
    ALLOCATE(pool->threads, arena, worker_count, error);
    for (; pool->thread_count + 1 < worker_count; pool->thread_count++) {
        if (pthread_create(&pool->threads[pool->thread_count], NULL, serve, pool) == 0) continue;
        sn_thread_pool_stop(pool);
        return FAIL(error, LIMIT, "the system refused to start thread %u of %u",
                    pool->thread_count + 2, worker_count);
    }
    *out = pool;
    return SINEW_OK;
}

void sn_thread_pool_stop(sn_thread_pool *pool) {
    if (!pool) return;
    pthread_mutex_lock(&pool->lock);
    pool->stopping = true;
    pthread_cond_broadcast(&pool->work_ready);
    pthread_mutex_unlock(&pool->lock);
    for (uint32_t i = 0; i < pool->thread_count; i++) pthread_join(pool->threads[i], NULL);
    pthread_cond_destroy(&pool->work_done);
    pthread_cond_destroy(&pool->work_ready);
    pthread_mutex_destroy(&pool->lock);
}

sinew_job_system sn_thread_pool_jobs(sn_thread_pool *pool) {
    return (sinew_job_system){.start = start_tasks,
                              .wait = wait_for_tasks,
                              .user = pool,
                              .worker_count = pool->thread_count + 1};
}
