#include "base/thread_pool.h"

#include "base/platform.h"

struct sn_thread_pool {
    sn_threads *threads;
    uint32_t thread_count;

    /* Guarded by the lock. */
    sinew_task_fn task;
    void *context;
    uint32_t task_count;
    bool stopping;

    /* Changed under the lock, and also polled without it. */
    int32_t unstarted, unfinished;
};

/* Called, and returns, with the lock held. */
static void run_waiting_tasks(sn_thread_pool *pool) {
    while (sn_atomic_load(&pool->unstarted) > 0) {
        uint32_t index = pool->task_count - (uint32_t)sn_atomic_add(&pool->unstarted, -1);
        sn_threads_unlock(pool->threads);
        pool->task(pool->context, index);
        sn_threads_lock(pool->threads);
        if (sn_atomic_add(&pool->unfinished, -1) == 1) sn_threads_wake(pool->threads, SN_WORK_DONE);
    }
}

/* Waking a sleeping core can take a tenth of a millisecond, and what a thread waits for is often
 * nearer than that. So it polls for about as long before it sleeps. Lets go of the lock meanwhile.
 */
static void linger(sn_thread_pool *pool, int32_t *count, bool until_zero) {
    enum { POLLS = 400 };
    sn_threads_unlock(pool->threads);
    for (int i = 0; i < POLLS && (sn_atomic_load(count) == 0) != until_zero; i++) sn_thread_yield();
    sn_threads_lock(pool->threads);
}

static void serve(void *argument) {
    sn_thread_pool *pool = argument;
    sn_threads_lock(pool->threads);
    while (!pool->stopping) {
        run_waiting_tasks(pool);
        linger(pool, &pool->unstarted, false);
        if (sn_atomic_load(&pool->unstarted) == 0 && !pool->stopping)
            sn_threads_sleep(pool->threads, SN_WORK_READY);
    }
    sn_threads_unlock(pool->threads);
}

static void *start_tasks(sinew_task_fn task, void *context, uint32_t count, void *user) {
    sn_thread_pool *pool = user;
    sn_threads_lock(pool->threads);
    pool->task = task;
    pool->context = context;
    pool->task_count = count;
    sn_atomic_add(&pool->unfinished, (int32_t)count);
    sn_atomic_add(&pool->unstarted, (int32_t)count);
    sn_threads_unlock(pool->threads);
    sn_threads_wake(pool->threads, SN_WORK_READY);
    return NULL;
}

static void wait_for_tasks(void *ticket, void *user) {
    (void)ticket;
    sn_thread_pool *pool = user;
    sn_threads_lock(pool->threads);
    run_waiting_tasks(pool);
    linger(pool, &pool->unfinished, true);
    while (sn_atomic_load(&pool->unfinished) > 0) sn_threads_sleep(pool->threads, SN_WORK_DONE);
    sn_threads_unlock(pool->threads);
}

sinew_result sn_thread_pool_start(uint32_t worker_count, sn_arena *arena, sn_thread_pool **out,
                                  sinew_error *error) {
    sn_thread_pool *pool;
    ALLOCATE(pool, arena, 1, error);
    TRY(sn_threads_create(worker_count - 1, serve, pool, arena, &pool->threads, error));
    for (; pool->thread_count + 1 < worker_count; pool->thread_count++) {
        if (sn_threads_add(pool->threads)) continue;
        sn_thread_pool_stop(pool);
        return FAIL(error, LIMIT, "the system refused to start thread %u of %u",
                    pool->thread_count + 2, worker_count);
    }
    *out = pool;
    return SINEW_OK;
}

void sn_thread_pool_stop(sn_thread_pool *pool) {
    if (!pool) return;
    sn_threads_lock(pool->threads);
    pool->stopping = true;
    sn_threads_wake(pool->threads, SN_WORK_READY);
    sn_threads_unlock(pool->threads);
    sn_threads_join(pool->threads);
}

sinew_job_system sn_thread_pool_jobs(sn_thread_pool *pool) {
    return (sinew_job_system){.start = start_tasks,
                              .wait = wait_for_tasks,
                              .user = pool,
                              .worker_count = pool->thread_count + 1};
}
