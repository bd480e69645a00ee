/* Shares a call's evaluations out among workers. */
#include "pose/evaluator.h"

#include "base/thread_pool.h"

/* Waking a thread takes about as long as evaluating this many characters. */
enum { LEAST_PER_TASK = 2 * SN_LANES };

#define MOST_EVALUATIONS (1 << 29) /* Leaves the counter room to run past the end. */

struct sinew_evaluator {
    sn_arena arena;
    sinew_job_system jobs;
    sn_thread_pool *pool;
    sn_worker **workers; /* Each on its own cache lines. */

    /* The call in progress. */
    const sinew_evaluation *evaluations;
    uint32_t count, task_count;
    int32_t taken; /* The evaluations that workers have claimed. */
};

static sinew_result start(sinew_evaluator *evaluator, const sinew_evaluator_desc *desc,
                          sinew_error *error) {
    const sn_kernels *kernels;
    TRY(sn_kernels_select(desc->isa, &kernels, error));
    uint32_t count = sn_max_u32(desc->jobs ? desc->jobs->worker_count : desc->threads, 1);
    if (count > SINEW_MAX_WORKERS)
        return FAIL(error, LIMIT, "%u workers are over the limit of %d", count, SINEW_MAX_WORKERS);
    if (desc->jobs) {
        REQUIRE_DESC(desc->jobs, error);
        REQUIRE(desc->jobs->start, error);
        REQUIRE(desc->jobs->wait, error);
        evaluator->jobs = *desc->jobs;
    } else if (count > 1) {
        TRY(sn_thread_pool_start(count, &evaluator->arena, &evaluator->pool, error));
        evaluator->jobs = sn_thread_pool_jobs(evaluator->pool);
    }

    uint32_t *ready = &evaluator->jobs.worker_count;
    *ready = 0;
    ALLOCATE(evaluator->workers, &evaluator->arena, count, error);
    for (; *ready < count; ++*ready) {
        ALLOCATE(evaluator->workers[*ready], &evaluator->arena, 1, error);
        evaluator->workers[*ready]->kernels = kernels;
        evaluator->workers[*ready]->ground = (sn_ground){desc->ground, desc->user};
        evaluator->workers[*ready]->allocator = &evaluator->arena.allocator;
    }
    return SINEW_OK;
}

sinew_result sinew_evaluator_create(const sinew_evaluator_desc *desc, sinew_evaluator **out,
                                    sinew_error *error) {
    static const sinew_evaluator_desc defaults;
    REQUIRE_OUT(out, error);
    if (!desc) desc = &defaults;
    REQUIRE_DESC(desc, error);
    sn_arena arena = sn_arena_make(desc->allocator);
    sinew_evaluator *evaluator;
    ALLOCATE(evaluator, &arena, 1, error);
    evaluator->arena = arena;
    sinew_result result = start(evaluator, desc, error);
    if (result) sinew_evaluator_destroy(evaluator);
    *out = result ? NULL : evaluator;
    return result;
}

void sinew_evaluator_destroy(sinew_evaluator *evaluator) {
    if (!evaluator) return;
    sn_thread_pool_stop(evaluator->pool);
    for (uint32_t i = 0; i < evaluator->jobs.worker_count; i++)
        sinew_free(&evaluator->arena.allocator, evaluator->workers[i]->scratch.block);
    sn_arena_free(&evaluator->arena);
}

/* Long runs at first, which prefetch well, and single batches at the end, to finish together. */
static uint32_t claim_run(sinew_evaluator *evaluator, uint32_t *first) {
    uint32_t count = evaluator->count, size = count;
    if (evaluator->task_count > 1) {
        uint32_t left = count - sn_min_u32((uint32_t)sn_atomic_load(&evaluator->taken), count);
        size = (left / (3 * evaluator->task_count) / SN_LARGEST_BATCH + 1) * SN_LARGEST_BATCH;
    }
    *first = sn_min_u32((uint32_t)sn_atomic_add(&evaluator->taken, (int32_t)size), count);
    return sn_min_u32(size, count - *first);
}

static void work(void *context, uint32_t index) {
    sinew_evaluator *evaluator = context;
    sn_worker *worker = evaluator->workers[index];
    uint64_t mode = sinew_float_mode_enter();
    worker->first_refused = NULL;
    for (uint32_t first, size; (size = claim_run(evaluator, &first)) > 0;)
        sn_worker_run(worker, evaluator->evaluations + first, size);
    sinew_float_mode_leave(mode);
}

const sinew_job_system *sn_evaluator_jobs(const sinew_evaluator *evaluator) {
    return &evaluator->jobs;
}

sn_worker *sn_evaluator_worker(const sinew_evaluator *evaluator, uint32_t index) {
    return evaluator->workers[index];
}

sinew_result sn_evaluator_fit(sinew_evaluator *evaluator, const sn_scratch_size *size,
                              sinew_error *error) {
    for (uint32_t i = 0; i < evaluator->jobs.worker_count; i++)
        TRY(sn_scratch_fit(&evaluator->workers[i]->scratch, size, &evaluator->arena.allocator,
                           error));
    return SINEW_OK;
}

/* Any worker may get any evaluation next time, and a steady frame must not allocate. Failing here
 * is harmless: the worker tries again when it needs the room. */
static void even_out_scratch(sinew_evaluator *evaluator) {
    sn_worker **workers = evaluator->workers;
    uint32_t count = evaluator->jobs.worker_count;
    for (uint32_t i = 1; i < count; i++)
        sn_scratch_reserve(&workers[0]->scratch, &workers[i]->scratch.size, workers[0]->allocator,
                           NULL);
    for (uint32_t i = 1; i < count; i++)
        sn_scratch_reserve(&workers[i]->scratch, &workers[0]->scratch.size, workers[i]->allocator,
                           NULL);
}

static sinew_result first_refusal(const sinew_evaluator *evaluator, sinew_error *error) {
    const sn_worker *first = NULL;
    for (uint32_t i = 0; i < evaluator->task_count; i++) {
        const sn_worker *worker = evaluator->workers[i];
        if (worker->first_refused && (!first || worker->first_refused < first->first_refused))
            first = worker;
    }
    if (!first) return SINEW_OK;
    return sinew_error_set(error, first->error.code, "evaluations[%u]: %s",
                           (uint32_t)(first->first_refused - evaluator->evaluations),
                           first->error.message);
}

sinew_result sinew_evaluate(sinew_evaluator *evaluator, const sinew_evaluation *evaluations,
                            size_t count, sinew_error *error) {
    REQUIRE(evaluator, error);
    REQUIRE_ARRAY(evaluations, count, error);
    if (count > MOST_EVALUATIONS)
        return FAIL(error, LIMIT, "over %d evaluations in a call", MOST_EVALUATIONS);
    if (count == 0) return SINEW_OK;

    const sinew_job_system *jobs = &evaluator->jobs;
    evaluator->evaluations = evaluations;
    evaluator->count = (uint32_t)count;
    evaluator->task_count =
        sn_min_u32(jobs->worker_count, (uint32_t)(count - 1) / LEAST_PER_TASK + 1);
    evaluator->taken = 0;
    if (evaluator->task_count == 1) {
        work(evaluator, 0);
    } else {
        jobs->wait(jobs->start(work, evaluator, evaluator->task_count, jobs->user), jobs->user);
    }
    even_out_scratch(evaluator);
    return first_refusal(evaluator, error);
}
